"""Sets of rows: fixed ones with their indexes, and ones that grow round by round."""

from __future__ import annotations

import threading

import numpy as np

from rulelearn.core.dictionary import Codes
from rulelearn.core.index import Index
from rulelearn.core.rows import BATCH, Rows, batches, concatenate, no_rows
from rulelearn.core.tuple_set import TupleSet

_FEW = 1000
_BUILDING = threading.Lock()
"""Threads that probe one relation at the same time wait for one index."""


class Relation:
    """Distinct rows that never change, so indexes and statistics are made once, when first asked for."""

    def __init__(self, columns: Rows) -> None:
        self.columns = np.ascontiguousarray(columns, np.int32)
        self._indexes: dict[tuple[int, ...], Index] = {}
        self._distinct_counts: dict[int, int] = {}

    @classmethod
    def distinct(cls, columns: Rows) -> Relation:
        columns = np.asarray(columns, np.int32)
        if len(columns) and _is_monotonic(columns[0, :_FEW]) and _is_monotonic(columns[0]):  # as a table's rows are
            return cls(columns)
        seen = TupleSet(len(columns))
        is_large = columns.shape[1] > BATCH and len(columns) > 1
        for batch in batches(Index(columns, (0,)).columns if is_large else columns):  # grouped, to stay in cache
            seen.add(batch)
        return cls(seen.finish())

    @classmethod
    def empty(cls, arity: int) -> Relation:
        return cls(no_rows(arity))

    @property
    def arity(self) -> int:
        return len(self.columns)

    def __len__(self) -> int:
        return int(self.columns.shape[1])

    def index(self, key_columns: tuple[int, ...]) -> Index:
        if key_columns not in self._indexes:
            with _BUILDING:
                self._indexes[key_columns] = self._indexes.get(key_columns) or Index(self.columns, key_columns)
        return self._indexes[key_columns]

    def has_index(self, key_columns: tuple[int, ...]) -> bool:
        return key_columns in self._indexes

    def distinct_count(self, column: int) -> int:
        if column not in self._distinct_counts:
            codes = self.columns[column : column + 1]
            distinct = set(codes[0].tolist()) if len(self) < _FEW else Relation.distinct(codes)
            self._distinct_counts[column] = len(distinct)
        return self._distinct_counts[column]


def _is_monotonic(codes: Codes) -> bool:
    """Strictly, so that no code comes twice."""
    return bool((codes[1:] > codes[:-1]).all() or (codes[1:] < codes[:-1]).all())


class GrowingRelation:
    """Rows that arrive in rounds. Those added are pending, then for one round recent, and old from then on."""

    def __init__(self, arity: int) -> None:
        self.arity = arity
        self.recent = Relation.empty(arity)
        self._seen = TupleSet(arity)
        self._runs: list[Relation] = []
        self._retired: list[Relation] = []

    def __len__(self) -> int:
        return len(self._seen)

    def add(self, rows: Rows) -> Rows:
        """Returns the rows that were new."""
        return self._seen.add(rows)

    def add_distinct(self, rows: Rows) -> Rows:
        return self._seen.add_distinct(rows)

    def advance(self) -> bool:
        """Ends a round, and says whether it found anything."""
        if len(self.recent):
            self._retired.append(self.recent)
        self.recent = Relation(self._seen.take_new())
        return len(self.recent) > 0

    def old(self) -> list[Relation]:
        """The old rows, in runs of falling size.

        A run is merged with those after it once they reach half its size. So there are few runs to probe,
        and each row is indexed a logarithmic number of times.
        """
        if self._retired:
            merged, size = self._retired, sum(map(len, self._retired))
            while self._runs and len(self._runs[-1]) <= 2 * size:
                size += len(self._runs[-1])
                merged.insert(0, self._runs.pop())
            columns = [run.columns for run in merged]
            self._runs.append(merged[0] if len(merged) == 1 else Relation(concatenate(columns, self.arity)))
            self._retired = []
        return list(self._runs)

    def latest(self) -> list[Relation]:
        return [self.recent]

    def known(self) -> list[Relation]:
        return [*self.old(), self.recent] if len(self.recent) else self.old()

    def settled(self) -> list[Relation]:
        """The rows that hold, when no more are pending."""
        return self.known()

    def finish(self) -> Relation:
        self._runs, self._retired = [], []
        return Relation(self._seen.finish())
