"""Remembers which rows have been seen, where they are sparse: a small hash table for each first value.

A join gives its rows in groups with the same first value, so the table in use is in cache, however large the set.
"""

import numpy as np
from numpy.typing import NDArray

from rulelearn.core import memory
from rulelearn.core.bitmap import Bounds
from rulelearn.core.dictionary import NO_CODE, Codes
from rulelearn.core.kernel import inlined, kernel
from rulelearn.core.rows import BATCH, Flags, Rows, hash_rows, mix

Tables = NDArray[np.int64]
"""For each partition: where its table starts in the arena, its number of slots, and how many are filled."""

_START, _SLOTS, _FILLED = range(3)
_HASHED_BITS = 12
_READ_AHEAD = 128


class Partitions:
    """First values that lie close together get a partition each, and are not stored. Others share them by hash."""

    def __init__(self, arity: int, lows: Bounds, extents: Bounds, count: int) -> None:
        self._is_direct = arity > 1 and _is_compact(int(extents[0]), count)
        self._low, self._offered = int(lows[0]), count
        partitions = int(extents[0]) if self._is_direct else 1 << _HASHED_BITS
        memory.require(24 * partitions)
        self._tables: Tables = np.zeros((partitions, 3), np.int64)
        self._arena = np.zeros(64, np.int32)
        self._spare = np.zeros(64, np.int64)
        """The last entry is where the arena's unused part begins. Entry n is a freed table of 2**n slots, or 0."""
        self._spare[-1] = 1

    def insert(self, rows: Rows, fresh: Flags) -> bool:
        """Flags the rows that are new. If the first values no longer lie close, inserts none and returns false."""
        self._offered += rows.shape[1]
        if not self._is_direct:
            partitions = (rows[0].astype(np.int64) * 0x4F1BBCDD >> 20) & ((1 << _HASHED_BITS) - 1)
        elif self._reach(int(rows[0].min()), int(rows[0].max())):
            partitions, rows = rows[0].astype(np.int64) - self._low, rows[1:]
        else:
            return False
        hashes, insert, done = hash_rows(rows), _insert.sized(4 * rows.size), 0
        while done < len(fresh):
            done = insert(self._arena, self._tables, self._spare, partitions, rows, hashes, done, fresh)
            if done < len(fresh):
                slots = 4 * int(self._tables[partitions[done], _SLOTS]) + len(fresh) + 64
                more = len(self._arena) // 8 + slots * len(rows)
                memory.require(4 * more)
                self._arena.resize(len(self._arena) + more, refcheck=False)
        return True

    def _reach(self, lowest: int, highest: int) -> bool:
        """Adds partitions for these first values, if that keeps them compact."""
        below, above = max(0, self._low - lowest), max(0, highest - self._low - len(self._tables) + 1)
        if below or above:
            if not _is_compact(len(self._tables) + below + above, self._offered):
                return False
            below, above = (missing and missing + len(self._tables) // 2 for missing in (below, above))
            memory.require(24 * (len(self._tables) + below + above))
            self._tables, self._low = np.pad(self._tables, ((below, above), (0, 0))), self._low - below
        return True


def _is_compact(extent: int, count: int) -> bool:
    return extent <= count + min(16 * count, 16 * BATCH)


@inlined
def _grow(arena: Codes, width: int, table: NDArray[np.int64], spare: NDArray[np.int64], coming: int) -> bool:
    """Moves a partition to a larger table, unless the arena has no room for one. Many rows may be repeats."""
    old, old_slots = int(table[_START]), int(table[_SLOTS])
    size, old_size = 1, 0
    while 1 << size <= old_slots or (1 << size < 2 * (table[_FILLED] + coming) and 1 << size < max(64, 4 * old_slots)):
        old_size = size if 1 << size == old_slots else old_size
        size += 1
    slots, start = 1 << size, int(spare[size])
    if start:
        spare[size] = 0
    elif spare[-1] + slots * width <= len(arena):
        start = int(spare[-1])
        spare[-1] += slots * width
    else:
        return False
    for cell in range(start, start + slots * width):
        arena[np.uint64(cell)] = NO_CODE
    for moved in range(old, old + old_slots * width, width):
        if arena[np.uint64(moved)] != NO_CODE:
            mixed = 0
            for column in range(width):
                mixed = mix(mixed, int(arena[np.uint64(moved + column)]))
            slot = (mixed * (slots >> 1)) >> 31
            while arena[np.uint64(start + slot * width)] != NO_CODE:
                slot = (slot + 1) & (slots - 1)
            for column in range(width):
                arena[np.uint64(start + slot * width + column)] = arena[np.uint64(moved + column)]
    spare[old_size], table[_START], table[_SLOTS] = old, start, slots
    return True


@inlined
def _fill(
    arena: Codes, table: NDArray[np.int64], rows: Rows, hashes: NDArray[np.int64], row: int, stop: int, fresh: Flags
) -> int:
    """Inserts rows into one table until `stop`, or until it is two thirds full. Returns how far it came."""
    width, firsts = len(rows), rows[0]
    start, slots, filled = int(table[_START]), int(table[_SLOTS]), int(table[_FILLED])
    while row < stop and 3 * filled < 2 * slots - 1:
        slot, first = (int(hashes[np.uint64(row)]) * (slots >> 1)) >> 31, firsts[np.uint64(row)]
        while True:
            cell = start + slot * width
            held = arena[np.uint64(cell)]
            if held == NO_CODE or (held == first and (width == 1 or _same_rest(arena, cell, rows, row))):
                break
            slot = (slot + 1) & (slots - 1)
        arena[np.uint64(cell)], fresh[np.uint64(row)] = first, held == NO_CODE
        for column in range(1, width):
            arena[cell + column] = rows[column, row]
        filled += int(held == NO_CODE)
        row += 1
    table[_FILLED] = filled
    return row


@inlined
def _same_rest(arena: Codes, cell: int, rows: Rows, row: int) -> bool:
    column = 1
    while column < len(rows) and arena[cell + column] == rows[column, row]:
        column += 1
    return column == len(rows)


@kernel
def _insert(
    arena: Codes,
    tables: Tables,
    spare: NDArray[np.int64],
    partitions: NDArray[np.int64],
    rows: Rows,
    hashes: NDArray[np.int64],
    row: int,
    fresh: Flags,
) -> int:
    """Goes on from `row` until the end, or until the arena is full. Returns how far it came."""
    read = row
    while row < len(fresh):
        if row >= read:  # reads with no branch between them miss the cache all at once
            read = min(row + _READ_AHEAD, len(fresh))
            for ahead in range(row, read):
                place = np.uint64(ahead)
                partition = np.uint64(partitions[place])
                slot = (int(hashes[place]) * (int(tables[partition, _SLOTS]) >> 1)) >> 31
                fresh[place] = arena[np.uint64(tables[partition, _START] + slot * len(rows))] == NO_CODE
        stop = row + 1
        while stop < read and partitions[np.uint64(stop)] == partitions[np.uint64(row)]:
            stop += 1
        table = tables[partitions[row]]
        row = _fill(arena, table, rows, hashes, row, stop, fresh)
        if row < stop and not _grow(arena, len(rows), table, spare, stop - row):
            break
    return row
