"""Telling new rows from repeated ones."""

import math

import numpy as np
from numpy.typing import NDArray

from rulelearn.core import memory
from rulelearn.core.dictionary import LARGEST_CODE, NO_CODE, Codes
from rulelearn.core.kernel import kernel
from rulelearn.core.membership import Bitmap, HashTable
from rulelearn.core.rows import BATCH, Rows, batches, concatenate, hash_row


class TupleSet:
    """A growing set of rows, kept in the order in which they first came."""

    def __init__(self, arity: int, expected: int = 0) -> None:
        self.arity = arity
        self._expected = expected
        self._size = 0
        self._parts: list[Rows] = []
        self._members: Bitmap | HashTable | None = None
        self._lows = np.full(arity, LARGEST_CODE, np.int64)
        self._highs = np.full(arity, NO_CODE, np.int64)

    def __len__(self) -> int:
        return self._size

    def add(self, rows: Rows) -> Rows:
        """Adds the rows, and returns those that were new."""
        if not 0 < rows.shape[1] <= BATCH:
            return concatenate([self.add(batch) for batch in batches(rows)], self.arity)
        fresh = np.empty(rows.shape[1], np.bool_)
        while self._members is None or not self._members.insert(rows, fresh):
            self._make_room(rows)
        new = rows.compress(fresh, axis=1)
        if new.shape[1]:
            memory.require(new.nbytes)
            self._parts.append(new)
            self._size += new.shape[1]
        return new

    def finish(self) -> Rows:
        """All the rows in one array. Frees the rest, which a later `add` would have to build again."""
        self._members = None
        self._parts = [concatenate(self._parts, self.arity)]
        return self._parts[0]

    def _make_room(self, coming: Rows) -> None:
        """Starts afresh with whichever structure suits the rows' density, large enough that this is rare."""
        present, expected = self.finish(), self._size + coming.shape[1]
        self._widen_box(present, coming)
        extents = self._highs - self._lows + 1
        if math.prod(extents.tolist()) <= _bits_worth_spending(expected):
            members: Bitmap | HashTable = Bitmap(self._lows, extents)
        else:
            members = HashTable(self.arity, max(expected + 2 * self._size, self._expected))
        for batch in batches(present):
            members.insert(batch, np.empty(batch.shape[1], np.bool_))
        self._members = members

    def _widen_box(self, present: Rows, coming: Rows) -> None:
        lows = np.minimum(present.min(axis=1, initial=LARGEST_CODE), coming.min(axis=1)).astype(np.int64)
        highs = np.maximum(present.max(axis=1, initial=NO_CODE), coming.max(axis=1)).astype(np.int64)
        slack = (highs - lows + 1) // 2 if self._size else 0  # a side that has moved will move again
        self._lows = np.where(lows < self._lows, lows - slack, self._lows)
        self._highs = np.where(highs > self._highs, highs + slack, self._highs)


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
        stop = min(start + BATCH, len(numbers))
        count = _number.sized(2 * len(rows) * (stop - start))(rows, start, stop, firsts, numbers, count)
    return numbers, count


@kernel
def _number(rows: Rows, start: int, stop: int, firsts: NDArray[np.int32], numbers: Codes, count: int) -> int:
    mask = len(firsts) - 1
    for row in range(start, stop):
        slot, column = hash_row(rows, row) & mask, 0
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
