"""The tables and views of a PostgreSQL schema, with the keys and foreign keys that it declares. It is only read."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

from rulelearn import progress
from rulelearn.errors import Origin, SourceError, did_you_mean, warn
from rulelearn.sources.address import Address
from rulelearn.sources.databases import quoted, table_names
from rulelearn.sources.postgres_connection import Connection, connected, reading
from rulelearn.sources.postgres_types import SESSION, Gatherer, formula
from rulelearn.sources.table import Reference, Table
from rulelearn.sources.typed import TypedTable, typed_table

_BATCH = 20_000
_SETTINGS = {**SESSION, "synchronize_seqscans": "off"}
"""Otherwise a scan joins one that is under way, and the rows of a table with no key change their numbers."""
_SCHEMAS = "SELECT nspname FROM pg_namespace WHERE nspname !~ '^pg_' AND nspname <> 'information_schema'"
_RELATIONS = """
    SELECT c.oid, nspname, relname, relkind IN ('r', 'p'), relispartition,
           relispopulated AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')
    FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
    WHERE nspname = ANY(%s) AND relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT EXISTS (
        SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
    ORDER BY relname, nspname
"""
"""An extension's tables, such as PostGIS's, are not the user's data."""
_CONSTRAINTS = """
    SELECT contype = 'p', confrelid,
           ARRAY(SELECT attname::text FROM unnest(conkey) WITH ORDINALITY k(attnum, place)
                 JOIN pg_attribute USING (attnum) WHERE attrelid = conrelid ORDER BY place),
           ARRAY(SELECT attname::text FROM unnest(confkey) WITH ORDINALITY k(attnum, place)
                 JOIN pg_attribute USING (attnum) WHERE attrelid = confrelid ORDER BY place)
    FROM pg_constraint WHERE conrelid = %s AND contype IN ('p', 'f') ORDER BY conkey, conname
"""


@dataclass(frozen=True, eq=False, kw_only=True)
class PostgresTable(TypedTable):
    """With what a query needs to read the same cells."""

    schema: str | None
    """None if the URL names none."""
    formulas: tuple[str, ...]


class _Relation(NamedTuple):
    oid: int
    schema: str
    title: str
    is_table: bool
    is_partition: bool
    is_readable: bool

    @property
    def sql(self) -> str:
        return f"{quoted(self.schema)}.{quoted(self.title)}"


def open_postgres(address: Address) -> list[Table]:
    parameters, origin = address.parameters, Origin(address.place)
    schemas, titles = (parameters[each].split(",") if each in parameters else [] for each in ("schema", "table"))
    progress.status.info("connecting to %s", address.place)
    with connected(parameters, origin) as connection:
        relations = _chosen(connection, schemas, titles, origin)
        names = table_names([each.title for each in relations], origin)
        _begin_snapshot(connection, relations)
        sources = {
            each.oid: f"{address.place}[{f'{each.schema}.' if schemas else ''}{each.title}]" for each in relations
        }
        tables = [_read(connection, each, name, sources) for name, each in zip(names, relations, strict=True)]
    return [each if schemas else replace(each, schema=None) for each in tables]


def _chosen(connection: Connection, schemas: list[str], titles: list[str], origin: Origin) -> list[_Relation]:
    known = sorted(name for (name,) in connection.execute(_SCHEMAS))
    choice = f"choose one by ending the URL in ?schema=NAME; there are: {', '.join(known[:10])}"
    for each in schemas:
        if each not in known:
            raise SourceError(f"there is no schema {each}", origin, did_you_mean(each, known) or choice)
    schemas = schemas or [name for (name,) in connection.execute("SELECT current_schema()") if name]
    found = [_Relation(*row) for row in connection.execute(_RELATIONS, [schemas])]
    for title in titles:
        if title not in (present := [each.title for each in found]):
            raise SourceError(f"there is no table {title}", origin, did_you_mean(title, present))
    found = [each for each in found if (each.title in titles if titles else not each.is_partition)]
    if unreadable := [each.title for each in found if not each.is_readable]:
        message = f"this user may not read {', '.join(unreadable)}, or no rows were ever stored there"
        if titles or len(unreadable) == len(found):
            raise SourceError(message, origin)
        warn(f"{message}, so that is passed over", origin)
    if not found:
        raise SourceError(f"the schema {', '.join(schemas) or 'in use'} has no tables", origin, choice)
    return [each for each in found if each.is_readable]


def _begin_snapshot(connection: Connection, relations: Sequence[_Relation]) -> None:
    """The locks come first, since a snapshot does not outlast TRUNCATE. They hold up no reader or writer of rows."""
    connection.rollback()
    if tables := [each.sql for each in relations if each.is_table]:
        connection.execute(f"LOCK TABLE {', '.join(tables)} IN ACCESS SHARE MODE")
    for setting in _SETTINGS.items():
        connection.execute("SELECT set_config(%s, %s, true)", setting)


def _read(connection: Connection, relation: _Relation, name: str, sources: dict[int, str]) -> PostgresTable:
    source = sources[relation.oid]
    with reading(connection, "this table", Origin(source), "end the URL in ?table=A,B to read only those tables"):
        constraints = connection.execute(_CONSTRAINTS, [relation.oid]).fetchall()
        primary: list[str] = next((own for is_primary, _, own, _ in constraints if is_primary), [])
        kinds = _column_types(connection, relation)
        gathered = _fetch(connection, relation, kinds, primary) if kinds else {}
    read = typed_table(name, source, [(header, each.array) for header, each in gathered.items()])
    schema = {each.name: getattr(read, each.name) for each in fields(read)}
    table = PostgresTable(**schema, schema=relation.schema, formulas=tuple(map(formula, kinds.values())))
    headers = list(kinds)
    key = table.columns[headers.index(primary[0])] if len(primary) == 1 else None
    references = tuple(
        Reference(tuple(map(headers.index, own)), sources[parent], tuple(theirs))
        for _, parent, own, theirs in constraints
        if parent in sources
    )
    together = tuple(map(headers.index, primary)) if len(primary) > 1 else ()
    return replace(table, title=relation.title, declared_key=key, compound_key=together, references=references)


def _column_types(connection: Connection, relation: _Relation) -> dict[str, str]:
    """A result's description sees through domains. The types that users define have no name here."""
    columns = connection.execute(f"SELECT * FROM {relation.sql} LIMIT 0").description or ()
    types = {each.oid: each.name for each in connection.adapters.types}
    return {each.name: types.get(each.type_code, "") for each in columns}


def _fetch(
    connection: Connection, relation: _Relation, kinds: dict[str, str], key: Sequence[str]
) -> dict[str, Gatherer]:
    columns = {header: Gatherer(kind) for header, kind in kinds.items()}
    cells = ", ".join(each.selection(quoted(header)) for header, each in columns.items())
    order = f"ORDER BY {', '.join(f't.{quoted(each)}' for each in key)}" if key else ""
    with connection.cursor("rows", binary=True) as cursor:
        cursor.execute(f"SELECT {cells} FROM {relation.sql} t {order}")
        while rows := cursor.fetchmany(_BATCH):
            for column, batch in zip(columns.values(), zip(*rows, strict=True), strict=True):
                column.add(batch)
            progress.status.info("reading %s: %s rows", relation.title, f"{cursor.rownumber:,}")
    return columns
