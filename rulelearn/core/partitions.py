"""Remembers which rows have been seen, where they are sparse: a small hash table for each first value.

A join gives its rows in groups with the same first value, so the table in use is in cache, however large the set.
The tables are dealt out among shards, one for each core. A row is flagged in its place, so no result depends on them.
"""

import threading
from functools import partial

import numpy as np
from numpy.typing import NDArray

from rulelearn.core import cores, memory
from rulelearn.core.bitmap import Bounds
from rulelearn.core.dictionary import NO_CODE, Codes
from rulelearn.core.kernel import inlined, kernel
from rulelearn.core.rows import BATCH, Flags, Rows, mix

Numbers = NDArray[np.int64]
Tables = NDArray[np.int64]
"""For each partition: where its table starts in its shard's arena, its number of slots, and how many are filled."""

_START, _SLOTS, _FILLED = range(3)
_HASHED_BITS = 12
_READ_AHEAD = 128
_MOST_SHARDS = 8
"""Each reads the whole batch to find its rows."""
_WORTH_SHARING = 8192
"""Fewer rows are inserted in less time than it takes to wake a thread."""
_NEIGHBOUR_BITS = 3
"""Eight neighbouring partitions go to the same shard, so that cores seldom write to one cache line."""


class Partitions:
    """First values that lie close together get a partition each, and are not stored. Others share them by hash."""

    def __init__(self, arity: int, lows: Bounds, extents: Bounds, count: int) -> None:
        self._is_direct = arity > 1 and _is_compact(int(extents[0]), count)
        self._low, self._offered = int(lows[0]), count
        partitions = int(extents[0]) if self._is_direct else 1 << _HASHED_BITS
        memory.require(24 * partitions)
        self._tables: Tables = np.zeros((partitions, 3), np.int64)
        self._is_small = count < _WORTH_SHARING
        shards = 1 if self._is_small else min(cores.available_cores(), _MOST_SHARDS)
        self._shards = [_Shard() for _ in range(shards)]

    def insert(self, rows: Rows, fresh: Flags) -> bool:
        """Flags the rows that are new. Inserts none and returns false if it must be built anew to take them."""
        is_shared = len(fresh) >= _WORTH_SHARING
        if is_shared and self._is_small:
            return False
        self._offered += rows.shape[1]
        if self._is_direct and not self._reach(int(rows[0].min()), int(rows[0].max())):
            return False
        deal, insert = _deal.sized(rows.size), _insert.sized(4 * rows.size)
        stored, shards = rows[1:] if self._is_direct else rows, len(self._shards)

        def insert_into(number: int) -> None:
            shard, done = self._shards[number], 0
            places, partitions, hashes = np.empty((3, len(fresh)), np.int64)
            places = places[: deal(rows, self._is_direct, self._low, number, shards, places, partitions, hashes)]
            with shard.in_use:
                while done < len(places):
                    done = insert(
                        shard.arena, self._tables, shard.spare, stored, places, partitions, hashes, done, fresh
                    )
                    if done < len(places):
                        shard.extend(len(stored) * (4 * int(self._tables[partitions[done], _SLOTS]) + len(places) + 64))

        if is_shared:
            cores.share([partial(insert_into, number) for number in range(shards)])
        else:
            for number in range(shards):
                insert_into(number)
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


class _Shard:
    """The arena that holds some of the tables."""

    def __init__(self) -> None:
        self.arena = np.zeros(64, np.int32)
        self.spare = np.zeros(64, np.int64)
        """The last entry is where the arena's unused part begins. Entry n is a freed table of 2**n slots, or 0."""
        self.spare[-1] = 1
        self.in_use = threading.Lock()
        """A thread may outlast a call that was interrupted, and the arena must not move under it."""

    def extend(self, cells: int) -> None:
        more = len(self.arena) // 8 + cells
        memory.require(4 * more)
        self.arena.resize(len(self.arena) + more, refcheck=False)


def _is_compact(extent: int, count: int) -> bool:
    return extent <= count + min(16 * count, 16 * BATCH)


@kernel
def _deal(
    rows: Rows,
    is_direct: bool,
    low: int,
    shard: int,
    shards: int,
    places: Numbers,
    partitions: Numbers,
    hashes: Numbers,
) -> int:
    """Lists where the rows of one shard are, with the partition and the hash of each. Returns how many there are."""
    count, firsts = 0, rows[0]
    for row in range(len(firsts)):
        first = int(firsts[row])
        key = first if is_direct else (first * 0x4F1BBCDD >> 20) & ((1 << _HASHED_BITS) - 1)
        places[np.uint64(count)], partitions[np.uint64(count)] = row, key - low if is_direct else key
        count += int(((((key >> _NEIGHBOUR_BITS) * 0x61C88647) & 0xFFFFFFFF) * shards) >> 32 == shard)
    for entry in range(count):
        hashes[entry] = 0
    for column in range(int(is_direct), len(rows)):
        codes = rows[column]
        for entry in range(count):
            hashes[entry] = mix(int(hashes[entry]), int(codes[np.uint64(places[entry])]))
    return count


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
    arena: Codes, table: Numbers, rows: Rows, places: Numbers, hashes: Numbers, entry: int, stop: int, fresh: Flags
) -> int:
    """Inserts rows into one table until `stop`, or until it is two thirds full. Returns how far it came."""
    width, firsts = len(rows), rows[0]
    start, slots, filled = int(table[_START]), int(table[_SLOTS]), int(table[_FILLED])
    while entry < stop and 3 * filled < 2 * slots - 1:
        row = int(places[np.uint64(entry)])
        slot, first = (int(hashes[np.uint64(entry)]) * (slots >> 1)) >> 31, firsts[np.uint64(row)]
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
        entry += 1
    table[_FILLED] = filled
    return entry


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
    spare: Numbers,
    rows: Rows,
    places: Numbers,
    partitions: Numbers,
    hashes: Numbers,
    entry: int,
    fresh: Flags,
) -> int:
    """Goes on from an entry that `_deal` listed to the last, or until the arena is full. Returns how far it came."""
    read = entry
    while entry < len(places):
        if entry >= read:  # reads with no branch between them miss the cache all at once
            read = min(entry + _READ_AHEAD, len(places))
            for ahead in range(entry, read):
                partition = np.uint64(partitions[np.uint64(ahead)])
                slot = (int(hashes[np.uint64(ahead)]) * (int(tables[partition, _SLOTS]) >> 1)) >> 31
                held = arena[np.uint64(tables[partition, _START] + slot * len(rows))]
                fresh[np.uint64(places[np.uint64(ahead)])] = held == NO_CODE
        stop = entry + 1
        while stop < read and partitions[np.uint64(stop)] == partitions[np.uint64(entry)]:
            stop += 1
        table = tables[partitions[entry]]
        entry = _fill(arena, table, rows, places, hashes, entry, stop, fresh)
        if entry < stop and not _grow(arena, len(rows), table, spare, stop - entry):
            break
    return entry
