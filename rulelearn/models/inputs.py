"""What a model needs of the data, and reading new tables the way that its training tables were read."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from rulelearn.errors import Origin, TaskError, did_you_mean, warn
from rulelearn.language.chances import implied_by
from rulelearn.language.syntax import Facts, Predicate, Statement, atoms
from rulelearn.models.header import Header, TableRecord
from rulelearn.models.mentions import Mentions, column_names, rules_of
from rulelearn.models.reading import Reading
from rulelearn.sources.catalog import Catalog
from rulelearn.sources.notation import Notation
from rulelearn.sources.table import Column, Table
from rulelearn.values import Value


def inputs(statements: Sequence[Statement], reading: Reading | None = None) -> list[Predicate]:
    """The predicates that the statements, or their code, use and do not define, in order of first use."""
    rules = rules_of(statements)
    defined = {rule.head.predicate for rule in rules} | {s.predicate for s in statements if isinstance(s, Facts)}
    defined.update(each for rule in rules if rule.numbers for each in implied_by(rule.head.predicate))
    used = [atom.predicate for rule in rules for atom in atoms(*rule.body)] + (reading.predicates if reading else [])
    return [each for each in dict.fromkeys(used) if each not in defined]


def conform(catalog: Catalog, header: Header, statements: Sequence[Statement]) -> Catalog:
    """The catalog with each recorded table read by its record. Its focus is the table to predict for."""
    used, mentions = inputs(statements, header.reading), Mentions(header, statements)
    records = _other_tables(catalog, header)
    focus = _choose_table(catalog, header, used) if header.is_of_table else None
    if focus:
        records[focus] = header.table
    tables = {table: table for table in catalog.tables}
    for table, record in records.items():
        _require_columns(table, record, used)
        key = _key(table, record)
        if record.key and not table.declared_key and not table.column(record.key):
            instead = f"named by {key.header}" if key else "numbered"
            warn(f"the model's key {record.key} is not in this table, so its rows are {instead}", Origin(table.source))
        read = _read_as(table, record, mentions, header.target if table is focus else None)
        tables[table] = _named_as(read, record, used)
    return Catalog(tuple(tables.values()), tables[focus] if focus else None)


def conform_beside(header: Header, statements: Sequence[Statement], catalog: Catalog) -> Catalog:
    """As `conform`, for a model that is loaded beside tables: those that it does not read stay as they are."""
    used, mentions = inputs(statements, header.reading), Mentions(header, statements)
    records = _other_tables(catalog, header)
    with suppress(TaskError):
        records |= {_choose_table(catalog, header, used): header.table} if header.is_of_table else {}
    tables = {table: table for table in catalog.tables}
    lacking = set(used).difference(catalog.predicates())
    for table, record in records.items():
        if not _absent(table, record, used):
            _refuse_other_notations(table, record)
            tables[table] = read = _read_as(table, record, mentions, None)
            if not lacking.isdisjoint(Catalog((named := _named_as(read, record, used),)).predicates()):
                tables[table] = named
    return Catalog(tuple(tables.values()))


def value_tests(header: Header, used: Iterable[Predicate]) -> list[Predicate]:
    """The unary facts of recorded columns. New data need not have the value that one of them names."""
    records = (header.table, *header.other_tables)
    prefixes = tuple(
        f"{name}_" for record in records for text, _ in record.columns for name in column_names(record, text)
    )
    return [each for each in used if each.arity == 1 and each.name.startswith(prefixes)]


def _other_tables(catalog: Catalog, header: Header) -> dict[Table, TableRecord]:
    """Each is found by its name, unless it is the only table of both the model and the data."""
    tables = [table for table in catalog.tables if table.has_header]
    if not header.is_of_table and len(header.other_tables) == len(tables) == 1:
        return {tables[0]: header.other_tables[0]}
    named = {table.name: table for table in reversed(tables)}
    return {named[record.name]: record for record in header.other_tables if record.name in named}


def _choose_table(catalog: Catalog, header: Header, used: Collection[Predicate]) -> Table:
    taken = {record.name for record in header.other_tables}
    tables = [table for table in catalog.tables if table.has_header and table.name not in taken]
    if not tables:
        predicted = f"the column {header.target}" if header.target else header.defines
        hint = "add its tables after the model, as they were given to learn"
        raise TaskError(f"the model predicts {predicted}, but no table is loaded to predict it for", hint=hint)
    fitting = [table for table in tables if table.name == header.table.name]
    fitting = fitting or [table for table in tables if not _absent(table, header.table, used)] or tables
    fitting = [table for table in fitting if not table.derived_from] or fitting
    if len(fitting) > 1:
        sources = " and ".join(table.source for table in fitting)
        raise TaskError(f"cannot tell which table to predict for: {sources}", hint="load only one of them")
    return fitting[0]


def _require_columns(table: Table, record: TableRecord, used: Collection[Predicate]) -> None:
    if absent := _absent(table, record, used):
        message = (
            f"the model uses the column{'s' if len(absent) > 1 else ''} {', '.join(absent)}, which this table lacks"
        )
        headers = [column.header for column in table.columns]
        raise TaskError(message, Origin(table.source), did_you_mean(absent[0], headers))


def _refuse_other_notations(table: Table, record: TableRecord) -> None:
    for header, notation in record.columns:
        column = table.column(header)
        if column and column.trained and (column.trained.kind, column.trained.unit) != (notation.kind, notation.unit):
            message = f"two models read the column {header} in different ways"
            raise TaskError(message, Origin(table.source), "load them separately, or learn the older one again")


def _read_as(table: Table, record: TableRecord, mentions: Mentions, target: str | None) -> Table:
    columns = list(table.columns)
    recorded = {table.column(header) for header, _ in record.columns}
    for other in (each for each in table.columns if each not in recorded):  # an edit may bring it in
        columns[other.position] = replace(other, mentioned=other.mentioned | mentions.of(record, other.header))
    if target and (column := table.column(target)):
        columns[column.position] = replace(column, mentioned=mentions.classes)
    for header, notation in record.columns:
        if column := table.column(header):
            columns[column.position] = _with_notation(column, notation, mentions.of(record, header))
    key, missing = _key(table, record), tuple(sorted({*table.missing, *record.missing}))
    if (tuple(columns), missing) == (table.columns, table.missing) and key == table.key:
        return table
    key = columns[key.position] if key else None
    return replace(table, columns=tuple(columns), missing=missing, declared_key=key, found_key=None)


def _with_notation(column: Column, notation: Notation, mentioned: frozenset[Value]) -> Column:
    """What the column already has, from the table that it is part of or from another model, fills the gaps."""
    if (earlier := column.trained) and earlier.kind == notation.kind:
        notation = replace(
            notation,
            decimal=notation.decimal or earlier.decimal,
            date_formats=notation.date_formats or earlier.date_formats,
            values=tuple(dict.fromkeys(notation.values + earlier.values)),
            is_verbatim=notation.is_verbatim or earlier.is_verbatim,
        )
    return replace(column, trained=notation, mentioned=mentioned | column.mentioned)


def _key(table: Table, record: TableRecord) -> Column | None:
    """A key that the user names for the new table goes before the recorded one. Other tables have no say."""
    own = table.key if table.found_key is None else None
    return (not table.declared_key and record.key and table.column(record.key)) or own


def _named_as(table: Table, record: TableRecord, used: Collection[Predicate]) -> Table:
    """The table under the names that the rules use, whatever its file is called."""
    name = record.name or table.name
    if record.name is None and Predicate(name, len(table.columns)) in used:
        name += "_table"  # else the positional predicate would hide a column of the file's name
    short_names = ["row", *(column.name for column in table.columns)]
    is_short = table.has_short_names or any(_is_used(each, used) or Predicate(each, 1) in used for each in short_names)
    if (name, is_short) == (table.name, table.has_short_names):
        return table
    return replace(table, name=name, has_short_names=is_short, declared_key=table.key)


def _absent(table: Table, record: TableRecord, used: Collection[Predicate]) -> list[str]:
    """The recorded columns that the table lacks, but for those whose tests have been edited away."""
    is_positional = Predicate(record.name or "", len(record.columns)) in used
    return [
        header
        for header, _ in record.columns
        if not table.column(header) and (is_positional or any(_is_used(n, used) for n in column_names(record, header)))
    ]


def _is_used(name: str, used: Collection[Predicate]) -> bool:
    return Predicate(name, 2) in used or any(each.arity == 1 and each.name.startswith(f"{name}_") for each in used)
