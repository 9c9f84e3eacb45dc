"""Telling new rows from repeated ones."""

import math

import numpy as np
from numpy.typing import NDArray

from rulelearn.core import memory
from rulelearn.core.bitmap import Bitmap
from rulelearn.core.dictionary import LARGEST_CODE, NO_CODE, Codes
from rulelearn.core.kernel import kernel
from rulelearn.core.partitions import Partitions
from rulelearn.core.rows import BATCH, Rows, batches, concatenate, flagged, hash_rows


class TupleSet:
    """A growing set of rows, kept in the order in which they first came."""

    def __init__(self, arity: int) -> None:
        self.arity = arity
        self._size = 0
        self._taken: list[Rows] = []
        self._new: list[Rows] = []
        self._members: Bitmap | Partitions | None = None
        self._next_review = 0
        self._lows = np.full(arity, LARGEST_CODE, np.int64)
        self._highs = np.full(arity, NO_CODE, np.int64)

    def __len__(self) -> int:
        return self._size

    def add(self, rows: Rows) -> Rows:
        """Adds the rows, and returns those that were new."""
        if not 0 < rows.shape[1] <= BATCH:
            return concatenate([self.add(batch) for batch in batches(rows)], self.arity)
        if isinstance(self._members, Partitions) and self._size > self._next_review and self._is_dense(rows):
            self._members = None
        fresh = np.empty(rows.shape[1], np.bool_)
        while self._members is None or not self._members.insert(rows, fresh):
            self._start_afresh(rows)
        return self._keep(flagged(rows, fresh))

    def add_distinct(self, rows: Rows) -> Rows:
        """Adds rows that the caller knows to be new and distinct, without looking at them."""
        self._members = None
        return self._keep(rows)

    def _keep(self, new: Rows) -> Rows:
        if new.shape[1]:
            memory.require(new.nbytes)
            self._new.append(new)
            self._size += new.shape[1]
        return new

    def take_new(self) -> Rows:
        """The rows added since this was last called."""
        new, self._new = concatenate(self._new, self.arity), []
        if new.shape[1]:
            self._taken.append(new)
        return new

    def finish(self) -> Rows:
        """All the rows in one array. Frees the rest, which a later `add` would have to build again."""
        self._members = None
        self._taken, self._new = [concatenate([*self._taken, *self._new], self.arity)], []
        return self._taken[0]

    def _start_afresh(self, coming: Rows) -> None:
        """Builds whichever structure suits the rows' density."""
        self._members = None
        is_dense = self._is_dense(coming)
        extents = self._highs - self._lows + 1
        count = self._size + coming.shape[1]
        members = Bitmap(self._lows, extents) if is_dense else Partitions(self.arity, self._lows, extents, count)
        for part in (*self._taken, *self._new):
            for batch in batches(part):
                members.insert(batch, np.empty(batch.shape[1], np.bool_))
        self._members = members

    def _is_dense(self, coming: Rows) -> bool:
        """Widens the box to hold every row, and says whether a bitmap of it is worth its size."""
        parts = [part for part in (*self._taken, *self._new, coming) if part.shape[1]]
        lows = np.min([part.min(axis=1) for part in parts], axis=0).astype(np.int64)
        highs = np.max([part.max(axis=1) for part in parts], axis=0).astype(np.int64)
        slack = (highs - lows + 1) // 2 if self._size else 0  # a side that has moved will move again
        self._lows = np.where(lows < self._lows, lows - slack, self._lows)
        self._highs = np.where(highs > self._highs, highs + slack, self._highs)
        count = self._size + coming.shape[1]
        self._next_review = 2 * count
        return math.prod((self._highs - self._lows + 1).tolist()) <= _bits_worth_spending(count)


def _bits_worth_spending(rows: int) -> int:
    """As much as a hash table would take, and while that is little, more: sets start sparse and fill up."""
    return max(256 * rows, min(4096 * rows, 1 << 28), 1 << 16)


def number_rows(rows: Rows) -> tuple[Codes, int]:
    """Gives equal rows equal numbers, in the order of their first appearance, and says how many differ."""
    rows = np.ascontiguousarray(rows)
    numbers = memory.allocate((rows.shape[1],))
    firsts = memory.allocate((1 << (2 * rows.shape[1]).bit_length(),))
    firsts.fill(-1)
    count = 0
    for start in range(0, len(numbers), BATCH):
        homes = hash_rows(np.ascontiguousarray(rows[:, start : start + BATCH])) * (len(firsts) >> 1) >> 31
        count = _number.sized(len(rows) * len(homes))(rows, start, homes, firsts, numbers, count)
    return numbers, count


@kernel
def _number(rows: Rows, start: int, homes: NDArray[np.int64], firsts: Codes, numbers: Codes, count: int) -> int:
    mask = len(firsts) - 1
    for row in range(start, start + len(homes)):
        slot, column = homes[row - start], 0
        while column < len(rows) and firsts[slot] >= 0:
            if rows[column, firsts[slot]] == rows[column, row]:
                column += 1
            else:
                slot, column = (slot + 1) & mask, 0
        if firsts[slot] < 0:
            firsts[slot], numbers[row] = row, count
            count += 1
        else:
            numbers[row] = numbers[firsts[slot]]
    return count
