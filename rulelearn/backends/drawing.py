"""Chooses examples and the rows linked to them inside an engine, and brings just those into memory."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from random import Random

from sqlglot import exp

from rulelearn.backends.connection import Connection
from rulelearn.backends.drawn_tables import drawn_table, key_and_cells
from rulelearn.errors import TaskError
from rulelearn.features.database.schema import Path, Step
from rulelearn.sources.catalog import Catalog
from rulelearn.sources.links import Link
from rulelearn.sources.table import Table
from rulelearn.sql.operands import NUMBERS, Operand, Sql, cast, fill, labelled, tagged
from rulelearn.sql.tables import aliased, cell, row, title
from rulelearn.sql.tables import field as column_of

MOST_ROWS = 3_000_000
KEY = "key"


def share(
    source: exp.Query, strata: Sequence[str], order: Sequence[str], size: int, total: int, seed: int
) -> exp.Select:
    """The same share of each stratum of `total` rows, evenly spread over `order`, and never none of a stratum.

    A hash of the row stands in for chance, so that every engine draws the same rows.
    """
    names = source.named_selects
    naming = (each for each in names if each not in (*strata, *order))  # engines spell large fractions differently
    text = [exp.Literal.string(str(seed)), *(cast(column_of("s", each), "TEXT") for each in naming)]
    chance = exp.MD5(this=exp.ConcatWs(expressions=[exp.Literal.string(" "), *text]))
    ordered = [exp.Ordered(this=each) for each in (*(column_of("s", each) for each in order), chance)]
    within = [column_of("s", each) for each in strata]
    place = exp.Window(this=exp.RowNumber(), partition_by=within, order=exp.Order(expressions=ordered), over="OVER")
    placed = exp.select("s.*", labelled(cast(place, "BIGINT"), "place in the draw")).from_(aliased(source, "s"))
    start = 0 if strata else Random(seed).randrange(total)
    is_drawn = fill(f"((:n - 1) * {size} + {start}) % {total} < {size}", n=column_of("p", "place in the draw"))
    return exp.select(*(column_of("p", each) for each in names)).from_(aliased(placed, "p")).where(is_drawn)


class Drawing:
    """Gathers rows as temporary tables of their keys."""

    def __init__(self, connection: Connection, links: Sequence[Link]) -> None:
        self._connection, self._links = connection, links
        self._reached: dict[Table, list[str]] = defaultdict(list)
        self._stored: list[str] = []
        self._whole: set[Table] = set()

    def __contains__(self, table: Table) -> bool:
        return table in self._reached or table in self._whole

    def follow(self, table: Table, keys: exp.Query, paths: Iterable[Path]) -> str:
        """Takes these rows, and all that the paths lead to. Gives the name of the table of `keys`."""
        ends: dict[Path, str] = {(): self._take(table, keys)}
        for path in paths:
            for length, step in enumerate(path):
                if path[: length + 1] not in ends:
                    ends[path[: length + 1]] = self._take(step.end, self.after(step, [ends[path[:length]]]))
        return ends[()]

    def has_whole(self, table: Table) -> bool:
        return table in self._whole

    def take_whole(self, table: Table) -> None:
        self._whole.add(table)

    def take_ancestors(self, tables: Iterable[Table]) -> None:
        """The rows that those taken of these tables point to, however far up. A circle of links is followed once."""
        seen: set[Table] = set()

        def visit(table: Table) -> None:
            seen.add(table)
            for link in self._links:
                if link.parent is table and link.table not in seen:
                    visit(link.table)
            for link in self._links:
                if link.table is table and table in self and link.parent not in self._whole:
                    rows = [self.keep(keys_of(table))] if table in self._whole else self._reached[table]
                    self._take(link.parent, self.after(Step(link, is_down=False), rows))

        for table in tables:
            if table not in seen:
                visit(table)

    def keep(self, query: exp.Query) -> str:
        """A temporary table that lasts until `close`."""
        self._stored.append(name := self._connection.store(query))
        return name

    def is_key(self, value: Operand, table: Table, stored: Collection[str]) -> Sql:
        """Whether the value is among some stored keys of the table."""
        wanted, key = self._comparable(value, Operand(column_of("k", KEY), row(table, "t").kind))
        return _is_among(wanted, stored, key)

    def keys_among(self, table: Table, values: exp.Select, value: Operand) -> exp.Select:
        """Of the rows whose key is some `value` of the query."""
        key, wanted = self._comparable(row(table, "t"), value)
        return keys_of(table).where(key.isin(query=values.select(wanted, append=False)))

    def fetch(self, catalog: Catalog) -> Catalog:
        """Each table with the rows that were taken."""
        queries = {each: self._rows_taken(each) for each in catalog.tables if each in self}
        sizes = {table: self._connection.count(query) for table, query in queries.items()}
        if sum(sizes.values()) > MOST_ROWS:
            table = max(sizes, key=sizes.__getitem__)
            message = f"the sample needs {sizes[table]:,} rows of {table.name}, and may hold {MOST_ROWS:,} rows in all"
            hint = "draw fewer examples with --sample, or --ignore a table through which they reach most other rows"
            raise TaskError(message, hint=hint)
        rows = {each: self._connection.rows(queries[each]) if each in queries else iter(()) for each in catalog.tables}
        return Catalog(tuple(drawn_table(each, rows[each], self._links) for each in catalog.tables))

    def close(self) -> None:
        for name in self._stored:
            self._connection.drop(name)

    def _take(self, table: Table, keys: exp.Query) -> str:
        self._reached[table].append(name := self.keep(keys))
        return name

    def after(self, step: Step, start: Collection[str]) -> exp.Select:
        """The keys of the rows that the step leads to from some stored ones."""
        child, column = step.link.table, step.link.column
        if column is None:
            return keys_of(step.end).where(self._shares_cells(step, start))
        if not step.is_down:
            children = keys_of(child).where(_is_among(row(child, "t").sql, start))
            return self.keys_among(step.end, children, cell(child, column, "t"))
        return keys_of(child).where(self.is_key(cell(child, column, "t"), step.start, start))

    def _shares_cells(self, step: Step, start: Collection[str]) -> Sql:
        """Whether a row at the end of the step is joined to one of the stored rows at its start."""
        link = step.link
        here, there = (link.parent_columns, link.columns) if step.is_down else (link.columns, link.parent_columns)
        pairs = (
            self._comparable(cell(step.start, one, "s"), cell(step.end, other, "t"))
            for one, other in zip(here, there, strict=True)
        )
        rows = exp.select("1").from_(aliased(title(step.start), "s"))
        conditions = [_is_among(row(step.start, "s").sql, start), *(one.eq(other) for one, other in pairs)]
        return exp.Exists(this=rows.where(*conditions))

    def _comparable(self, one: Operand, other: Operand) -> tuple[Sql, Sql]:
        if one.kind == other.kind or {one.kind, other.kind} <= NUMBERS:
            return one.sql, other.sql
        return tagged(one, self._connection.dialect), tagged(other, self._connection.dialect)

    def _rows_taken(self, table: Table) -> exp.Select:
        selected = (labelled(each.sql, f"c{place}") for place, each in enumerate(key_and_cells(table)))
        query = exp.select(*selected).from_(aliased(title(table), "t"))
        return query if table in self._whole else query.where(_is_among(row(table, "t").sql, self._reached[table]))


def keys_of(table: Table) -> exp.Select:
    return exp.select(labelled(row(table, "t").sql, KEY)).from_(aliased(title(table), "t"))


def _is_among(key: Sql, stored: Collection[str], spelt: Sql | None = None) -> Sql:
    first, *others = (exp.select((spelt or column_of("k", KEY)).copy()).from_(aliased(each, "k")) for each in stored)
    return key.isin(query=exp.union(first, *others, distinct=False) if others else first)
