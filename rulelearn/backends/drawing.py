"""Chooses examples and the rows linked to them inside an engine, and brings just those into memory."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from random import Random
from typing import Any

import numpy as np
from sqlglot import exp

from rulelearn.backends.answers import value as decoded
from rulelearn.backends.connection import Connection
from rulelearn.errors import TaskError
from rulelearn.features.database.schema import Path, Step
from rulelearn.sources.catalog import Catalog
from rulelearn.sources.cells import Cells, CodedCells
from rulelearn.sources.links import Link
from rulelearn.sources.table import Column, Reference, Table
from rulelearn.sources.text import Grid
from rulelearn.sql.operands import NUMBERS, Operand, Sql, cast, fill, labelled, tagged
from rulelearn.sql.tables import aliased, cell, row, title
from rulelearn.sql.tables import field as column_of
from rulelearn.values import Value, sort_key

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


@dataclass(frozen=True, eq=False, kw_only=True)
class DrawnTable(Table):
    """Some rows of an engine's table, under the keys or numbers that they have there."""

    names: Cells = field(repr=False)
    held: Sequence[Cells] = field(repr=False)
    drawn_from: Table = field(repr=False)

    total_line = None

    def cells(self, column: Column) -> Cells:
        return self.held[column.position]

    def counts_up(self, column: Column) -> bool:
        return self.drawn_from.counts_up(self.drawn_from.columns[column.position])

    @cached_property
    def key(self) -> Column | None:
        return self.declared_key

    @cached_property
    def keys(self) -> Cells:
        return self.names


class Drawing:
    """Gathers rows as temporary tables of their keys."""

    def __init__(self, connection: Connection, links: Sequence[Link]) -> None:
        self._connection, self._links = connection, links
        self._reached: dict[Table, list[str]] = defaultdict(list)
        self._stored: list[str] = []
        self._room = MOST_ROWS

    def __contains__(self, table: Table) -> bool:
        return table in self._reached

    def follow(self, table: Table, keys: exp.Query, paths: Iterable[Path]) -> str:
        """Takes these rows, and all that the paths lead to. Gives the name of the table of `keys`."""
        ends: dict[Path, str] = {(): self._take(table, keys)}
        for path in paths:
            for length, step in enumerate(path):
                if path[: length + 1] not in ends:
                    ends[path[: length + 1]] = self._take(step.end, self._after(step, ends[path[:length]]))
        return ends[()]

    def keep(self, query: exp.Query) -> str:
        """A temporary table that lasts until `close`."""
        self._stored.append(name := self._connection.store(query))
        return name

    def is_key(self, value: Operand, table: Table, stored: str) -> Sql:
        """Whether the value is among some stored keys of the table."""
        wanted, key = self._comparable(value, Operand(column_of("k", KEY), row(table, "t").kind))
        return wanted.isin(query=exp.select(key).from_(aliased(stored, "k")))

    def keys_among(self, table: Table, values: exp.Select, value: Operand) -> exp.Select:
        """Of the rows whose key is some `value` of the query."""
        key, wanted = self._comparable(row(table, "t"), value)
        return keys_of(table).where(key.isin(query=values.select(wanted, append=False)))

    def fetch(self, catalog: Catalog, labels: tuple[Table, Column, str] | None = None) -> Catalog:
        """Each table with the rows that were taken. The column of `labels` is left empty but for the keys named."""
        tables = (self._fetch(each, labels[1:] if labels and labels[0] is each else None) for each in catalog.tables)
        return Catalog(tuple(tables))

    def close(self) -> None:
        for name in self._stored:
            self._connection.drop(name)

    def _take(self, table: Table, keys: exp.Query) -> str:
        self._reached[table].append(name := self.keep(keys))
        return name

    def _after(self, step: Step, start: str) -> exp.Select:
        child, column = step.link.table, step.link.column
        if column is None:
            return keys_of(step.end).where(self._shares_cells(step, start))
        if not step.is_down:
            children = keys_of(child).where(_is_among(row(child, "t").sql, [start]))
            return self.keys_among(step.end, children, cell(child, column, "t"))
        return keys_of(child).where(self.is_key(cell(child, column, "t"), step.start, start))

    def _shares_cells(self, step: Step, start: str) -> Sql:
        """Whether a row at the end of the step is joined to one of the stored rows at its start."""
        link = step.link
        here, there = (link.parent_columns, link.columns) if step.is_down else (link.columns, link.parent_columns)
        pairs = (
            self._comparable(cell(step.start, one, "s"), cell(step.end, other, "t"))
            for one, other in zip(here, there, strict=True)
        )
        rows = exp.select("1").from_(aliased(title(step.start), "s"))
        conditions = [_is_among(row(step.start, "s").sql, [start]), *(one.eq(other) for one, other in pairs)]
        return exp.Exists(this=rows.where(*conditions))

    def _comparable(self, one: Operand, other: Operand) -> tuple[Sql, Sql]:
        if one.kind == other.kind or {one.kind, other.kind} <= NUMBERS:
            return one.sql, other.sql
        return tagged(one, self._connection.dialect), tagged(other, self._connection.dialect)

    def _fetch(self, table: Table, labels: tuple[Column, str] | None) -> Table:
        operands = [row(table, "t"), *(cell(table, each, "t") for each in table.columns)]
        selected = [each.sql for each in operands]
        query = exp.select().from_(aliased(title(table), "t"))
        if labels:
            column, examples = labels
            query = query.join(aliased(examples, "e"), on=column_of("e", KEY).eq(selected[0]), join_type="left")
            shown = selected[column.position + 1]
            selected[column.position + 1] = fill("CASE WHEN :e IS NOT NULL THEN :x END", e=column_of("e", KEY), x=shown)
        rows: list[tuple[Any, ...]] = []
        if table in self:
            query = query.select(*(labelled(each, f"c{place}") for place, each in enumerate(selected)))
            query = query.where(_is_among(selected[0], self._reached[table]))
            self._reserve(table, self._connection.count(query))
            rows += self._connection.rows(query)
        kinds = enumerate(each.kind for each in operands)
        values = [[None if each[at] is None else decoded(each[at], kind) for each in rows] for at, kind in kinds]
        return _local(table, values, self._links)

    def _reserve(self, table: Table, size: int) -> None:
        self._room -= size
        if self._room < 0:
            message = f"the sample needs {size:,} rows of {table.name}, and may hold {MOST_ROWS:,} rows in all"
            hint = "draw fewer examples with --sample, or --ignore a table through which they reach most other rows"
            raise TaskError(message, hint=hint)


def keys_of(table: Table) -> exp.Select:
    return exp.select(labelled(row(table, "t").sql, KEY)).from_(aliased(title(table), "t"))


def _is_among(key: Sql, stored: Collection[str]) -> Sql:
    first, *others = (exp.select(column_of("k", KEY)).from_(aliased(each, "k")) for each in stored)
    return key.isin(query=exp.union(first, *others, distinct=False) if others else first)


def _local(table: Table, values: Sequence[Sequence[Value | None]], links: Sequence[Link]) -> DrawnTable:
    """In the order of the keys, which come first in `values`. Kinds and links are those of the whole table."""
    keys = [each for each in values[0] if each is not None]
    order = np.array(sorted(range(len(keys)), key=lambda place: sort_key(keys[place])), np.int32)
    held = []
    for column, meanings in zip(table.columns, values[1:], strict=True):
        held.append(CodedCells(table.cells(column).notation, order, meanings))
    grid = Grid(b"x\n", np.repeat(np.array([[-1], [1]], np.int8), len(keys), axis=1), np.arange(1, len(keys) + 1))
    schema = {each.name: getattr(table, each.name) for each in fields(Table)}
    return replace(
        DrawnTable(**schema, names=CodedCells(table.keys.notation, order, keys), held=held, drawn_from=table),
        read_grid=lambda: grid,
        declared_key=table.key,
        references=tuple(_reference(each) for each in links if each.table is table),
        states_all_links=True,
    )


def _reference(link: Link) -> Reference:
    positions = tuple(each.position for each in link.columns)
    return Reference(positions, link.parent.source, tuple(each.name for each in link.parent_columns))
