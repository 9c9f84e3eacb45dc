"""Two ways to remember which rows have been seen: a bitmap where they are dense, a hash table where not."""

import math

import numpy as np
from numpy.typing import NDArray

from rulelearn.core import memory
from rulelearn.core.dictionary import NO_CODE, Codes
from rulelearn.core.kernel import kernel
from rulelearn.core.rows import Rows, hash_row

Flags = NDArray[np.bool_]
Bounds = NDArray[np.int64]

_READ_AHEAD = 128


class Bitmap:
    """One bit for each point of a box. The first column varies slowest, so rows that share it share cache lines."""

    def __init__(self, lows: Bounds, extents: Bounds) -> None:
        size = math.prod(extents.tolist()) // 8 + 1
        memory.require(size)
        self._bits = np.zeros(size, np.uint8)
        self._lows, self._extents = lows, extents

    def insert(self, rows: Rows, fresh: Flags) -> bool:
        """Flags the rows that are new. If one lies outside the box, inserts none and returns false."""
        return _set_bits.sized(rows.size)(self._bits, self._lows, self._extents, rows, fresh)


class HashTable:
    """Open addressing with the rows stored in their slots, so that a probe costs one cache miss."""

    def __init__(self, arity: int, capacity: int) -> None:
        self._slots = memory.allocate((2 * capacity, arity))
        self._slots.fill(NO_CODE)
        self._room = capacity

    def insert(self, rows: Rows, fresh: Flags) -> bool:
        """Flags the rows that are new. If they might not all fit, inserts none and returns false."""
        if rows.shape[1] > self._room:
            return False
        self._room -= _fill_slots.sized(2 * rows.size)(self._slots, rows, fresh)
        return True


@kernel
def _set_bits(bits: NDArray[np.uint8], lows: Bounds, extents: Bounds, rows: Rows, fresh: Flags) -> bool:
    places = np.zeros(rows.shape[1], np.int64)
    outside = False
    for column in range(rows.shape[0]):
        low, extent, codes = lows[column], extents[column], rows[column]
        for row in range(len(codes)):
            offset = codes[row] - low
            outside |= (offset < 0) | (offset >= extent)
            places[row] = places[row] * extent + offset
    if outside:
        return False
    for row in range(len(places)):
        octet, bit = np.uint64(places[row] >> 3), 1 << (places[row] & 7)
        fresh[row] = (bits[octet] & bit) == 0
        bits[octet] |= bit
    return True


@kernel
def _fill_slots(slots: Codes, rows: Rows, fresh: Flags) -> int:
    arity, count = rows.shape
    homes = np.empty(count, np.int64)
    for row in range(count):
        homes[row] = (hash_row(rows, row) * (len(slots) >> 1)) >> 31
    added = 0
    for start in range(0, count, _READ_AHEAD):
        stop = min(start + _READ_AHEAD, count)
        for row in range(start, stop):  # reads with no branch between them miss the cache all at once
            fresh[row] = slots[homes[row], 0] == NO_CODE
        for row in range(start, stop):
            slot, column = homes[row], 0
            while column < arity and slots[slot, 0] != NO_CODE:
                if slots[slot, column] == rows[column, row]:
                    column += 1
                else:
                    slot, column = (slot + 1 if slot + 1 < len(slots) else 0), 0
            fresh[row] = column < arity
            if column < arity:
                for column in range(arity):
                    slots[slot, column] = rows[column, row]
                added += 1
    return added
