"""Reading and changing a little of a large relation, with no index of it and no copy."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.core import memory
from rulelearn.core.changes import Change, applied, outside, without
from rulelearn.core.dictionary import Codes
from rulelearn.core.index import Index
from rulelearn.core.relation import Relation
from rulelearn.core.rows import BATCH, Rows, concatenate, flagged, no_rows

_MOST_SCANS = 8
"""An index costs about as much as so many scans with their slices."""
_FEW_VALUES = 4
_LARGEST_PATCH = 8
"""A change is kept beside its relation up to one part in so many."""


class _Slice(NamedTuple):
    column: int
    values: Relation
    rows: Relation
    """All that have one of the values in the column."""


class Slices:
    """The rows of a relation after a change, for the keys that are asked for: found by a scan, and remembered."""

    def __init__(self, base: Relation, change: Change, found: list[_Slice]) -> None:
        self._base, self._change, self._found = base, change, found
        self._remaining = cache(partial(without, others=change.removed))
        self._scanned: list[int] = []

    @staticmethod
    def of(relation: Relation) -> Slices:
        if isinstance(relation, _Patched) and isinstance(held := relation.held, Slices):
            return Slices(held._base, held._change, held._found)
        return Slices(relation, Change(Relation.empty(relation.arity), Relation.empty(relation.arity)), [])

    def supply(self, key_columns: tuple[int, ...], keys: Rows) -> Sequence[Relation]:
        """Disjoint relations that hold at least the rows with these keys."""
        return [*filter(len, [*map(self._remaining, self._parts(key_columns, keys)), self._change.added])]

    def after(self, later: Change) -> Slices:
        return Slices(self._base, self._change.then(later), self._found)

    def relation(self) -> Relation:
        """After a small change, its rows are put in one array only when they are all read."""
        most = len(self._base) // _LARGEST_PATCH
        if not 0 < self._change.size <= most:
            return applied(self._change, self._base)
        is_light = len(self._found) <= _MOST_SCANS and sum(len(each.rows) for each in self._found) <= most
        return _Patched(Slices(self._base, self._change, self._found if is_light else []))

    def _parts(self, key_columns: tuple[int, ...], keys: Rows) -> list[Relation]:
        if not key_columns or (self._base.has_index(key_columns) and not len(self._change.removed)):
            return [self._base]
        missing = {}
        for place, column in enumerate(key_columns):
            found = [each for each in self._found if each.column == column]
            missing[column] = outside(_without_runs(keys[place]), [each.values for each in found])
            if not missing[column].size:
                return [each.rows for each in found]
        if len(self._scanned) == _MOST_SCANS:
            return [self._base]
        values = {column: Relation.distinct(codes) for column, codes in missing.items()}
        # A column that needs scan after scan is one along which a recursion moves.
        column = min(values, key=lambda each: (self._scanned.count(each) // 2, len(values[each])))
        self._scanned.append(column)
        self._found.append(_Slice(column, values[column], _scan(self._base, column, values[column])))
        return [each.rows for each in self._found if each.column == column]


class _Patched(Relation):
    def __init__(self, slices: Slices) -> None:
        self._arity = slices._base.arity
        self._size = len(slices._base) + len(slices._change.added) - len(slices._change.removed)
        super().__init__(no_rows(self._arity))
        self.held: Slices | Rows = slices

    @property
    def columns(self) -> Rows:
        if isinstance(held := self.held, Slices):
            held = self.held = applied(held._change, held._base).columns
        return held

    @columns.setter
    def columns(self, rows: Rows) -> None:
        self.held = rows

    def index(self, key_columns: tuple[int, ...]) -> Index:
        self.held = self.columns  # now, since that builds an index too, and they are built one at a time
        return super().index(key_columns)

    @property
    def arity(self) -> int:
        return self._arity

    def __len__(self) -> int:
        return self._size


def _without_runs(codes: Codes) -> Rows:
    """As one column. A join gives equal values side by side."""
    differs = np.ones(len(codes), np.bool_)
    np.not_equal(codes[1:], codes[:-1], out=differs[1:])
    return flagged(codes[None], differs)


def _scan(relation: Relation, column: int, values: Relation) -> Relation:
    parts = []
    for start in range(0, len(relation), 4 * BATCH):
        rows = relation.columns[:, start : start + 4 * BATCH]
        near = _positions(rows[column], values)
        memory.require(4 * len(rows) * len(near))
        parts.append(np.stack([each.take(near) for each in rows]))
    return Relation(concatenate(parts, relation.arity))


def _positions(codes: Codes, values: Relation) -> NDArray[np.intp]:
    """Of the codes that are among the values. Most are turned down by the values' range alone."""
    if len(values) <= _FEW_VALUES:
        return np.flatnonzero(reduce(np.logical_or, (codes == each for each in values.columns[0])))
    low, high = int(values.columns.min()), int(values.columns.max())
    near = np.flatnonzero((codes >= low) & (codes <= high))
    return near if high - low < len(values) else near[values.index((0,)).contains(codes.take(near)[None])]
