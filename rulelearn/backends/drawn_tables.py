"""Rows of an engine's table, as a table in memory."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import count, islice
from typing import Any

import numpy as np

from rulelearn.backends.answers import value as decoded
from rulelearn.sources.cells import Cells, CodedCells
from rulelearn.sources.links import Link
from rulelearn.sources.table import Column, Reference, Table
from rulelearn.sources.text import Grid, Positions
from rulelearn.sql.operands import Operand
from rulelearn.sql.tables import cell, row
from rulelearn.values import Value

_BATCH = 10_000


@dataclass(frozen=True, eq=False, kw_only=True)
class DrawnTable(Table):
    """Some rows of an engine's table, under the keys or numbers that they have there."""

    names: Cells = field(repr=False)
    held: Sequence[Cells] = field(repr=False)
    drawn_from: Table = field(repr=False)

    total_line = None

    def cells(self, column: Column) -> Cells:
        return self.held[column.position]

    @property
    def entire(self) -> Table:
        return self.drawn_from

    def counts_up(self, column: Column) -> bool:
        return self.drawn_from.counts_up(self.drawn_from.columns[column.position])

    @cached_property
    def key(self) -> Column | None:
        return self.declared_key

    @cached_property
    def keys(self) -> Cells:
        return self.names


def key_and_cells(table: Table) -> list[Operand]:
    return [row(table, "t"), *(cell(table, each, "t") for each in table.columns)]


def drawn_table(table: Table, rows: Iterator[tuple[Any, ...]], links: Sequence[Link]) -> DrawnTable:
    """From rows of `key_and_cells`, in the order of their keys. Kinds and links are those of the whole table."""
    (choices, keys), *columns = _columns(key_and_cells(table), rows)
    order = np.argsort(CodedCells(table.keys.notation, choices, keys).codes)
    names = CodedCells(table.keys.notation, choices[order], keys)
    held = [
        CodedCells(table.cells(column).notation, places[order], meanings)
        for column, (places, meanings) in zip(table.columns, columns, strict=True)
    ]
    grid = Grid(b"x\n", np.repeat(np.array([[-1], [1]], np.int8), len(order), axis=1), np.arange(1, len(order) + 1))
    schema = {each.name: getattr(table, each.name) for each in fields(Table)}
    return replace(
        DrawnTable(**schema, names=names, held=held, drawn_from=table),
        read_grid=lambda: grid,
        declared_key=table.key,
        references=tuple(_reference(each) for each in links if each.table is table),
        states_all_links=True,
    )


def _columns(
    operands: Sequence[Operand], rows: Iterator[tuple[Any, ...]]
) -> list[tuple[Positions, list[Value | None]]]:
    """Each column's distinct values, and each row's place among them. No Python object is kept for each cell."""
    places: list[dict[Any, int]] = [defaultdict(count().__next__) for _ in operands]
    parts = [np.empty((len(operands), 0), np.int32)]
    while batch := list(islice(rows, _BATCH)):
        columns = zip(places, zip(*batch, strict=True), strict=True)
        parts.append(np.array([np.fromiter(map(seen.__getitem__, cells), np.int32) for seen, cells in columns]))
    return [
        (choices, [None if each is None else decoded(each, operand.kind) for each in seen])
        for choices, seen, operand in zip(np.concatenate(parts, axis=1), places, operands, strict=True)
    ]


def _reference(link: Link) -> Reference:
    positions = tuple(each.position for each in link.columns)
    return Reference(positions, link.parent.source, tuple(each.name for each in link.parent_columns))
