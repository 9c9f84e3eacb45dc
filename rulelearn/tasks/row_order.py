"""An order of rows that follows from what they hold, so that their order in a file decides no tie and no draw."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from rulelearn.errors import SourceError
from rulelearn.sources.row_numbers import numbers_the_rows
from rulelearn.sources.table import Column, Table
from rulelearn.tasks.attributes import Attribute, Flag, Nominal, RowNumbers
from rulelearn.tasks.quantities import column_quantity
from rulelearn.tasks.selection import is_linked
from rulelearn.tasks.tabular import RowsTask, TabularTask

_Task = TypeVar("_Task", TabularTask, RowsTask)

_ODD = np.uint64(0x9E3779B97F4A7C15)


def in_own_order(task: _Task) -> _Task:
    """Rows that agree in every attribute can still differ in their keys, and in what they are linked to."""
    knowledge, table, places = task.source
    attributes = [*task.view.attributes, *([task.classes] if isinstance(task, TabularTask) else [])]
    hashes = row_hashes(attributes, len(places))
    if table and (table.key or is_linked(knowledge, table)):
        return task.take(np.lexsort((row_ranks(table)[places], hashes)))
    return task.take(np.argsort(hashes, kind="stable"))


def row_ranks(table: Table, ignored: Collection[Column | None] = ()) -> RowNumbers:
    """The place of each row when they are ordered by their keys, or with none by their cells."""
    if table.key:
        return table.keys.codes.astype(np.intp)
    columns = (each for each in table.columns if each not in ignored)
    ranks = np.empty(len(table), np.intp)
    ranks[np.argsort(row_hashes(_readable(table, columns), len(table)), kind="stable")] = np.arange(len(table))
    return ranks


def _readable(table: Table, columns: Iterable[Column]) -> Iterator[Attribute]:
    for column in columns:
        with suppress(SourceError):  # whatever needs that column will report it
            cells = table.cells(column)
            if cells.kind == "nominal":
                yield Nominal(column.name, cells.values, cells.codes)
            elif not numbers_the_rows(table, column):
                yield column_quantity(column.name, cells)


def row_hashes(attributes: Iterable[Attribute], size: int) -> NDArray[np.uint64]:
    """To sort by a hash takes one sort however many columns there are, and leaves no class in a run."""
    hashes = np.ones(size, np.uint64)
    for attribute in attributes:
        hashes ^= _bits(attribute)
        for _ in range(2):
            hashes *= _ODD
            hashes ^= hashes >> np.uint64(32)
    return hashes


def _bits(attribute: Attribute) -> NDArray[np.uint64]:
    if isinstance(attribute, Flag):
        return attribute.truths.astype(np.uint64)
    if isinstance(attribute, Nominal):
        return attribute.codes.astype(np.uint64)
    bits = (attribute.order + 0.0).view(np.uint64)  # -0.0 becomes 0.0
    return bits ^ attribute.words.codes.astype(np.uint64) if attribute.words else bits
