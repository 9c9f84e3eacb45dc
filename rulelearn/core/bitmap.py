"""Remembers which rows have been seen, where they are dense."""

import math

import numpy as np
from numpy.typing import NDArray

from rulelearn.core import memory
from rulelearn.core.kernel import kernel
from rulelearn.core.rows import Flags, Rows

Bounds = NDArray[np.int64]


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
        seen = bits[octet]
        fresh[row], bits[octet] = (seen & bit) == 0, seen | bit
    return True


@_set_bits.in_numpy
def _set_bits_at_once(bits: NDArray[np.uint8], lows: Bounds, extents: Bounds, rows: Rows, fresh: Flags) -> bool:
    places = np.zeros(rows.shape[1], np.int64)
    for codes, low, extent in zip(rows, lows.tolist(), extents.tolist(), strict=True):
        offsets = codes.astype(np.int64) - low
        if offsets.min() < 0 or offsets.max() >= extent:
            return False
        places = places * extent + offsets
    places, firsts = np.unique(places, return_index=True)
    octets, masks = places >> 3, (1 << (places & 7)).astype(np.uint8)
    are_new = (bits[octets] & masks) == 0
    np.add.at(bits, octets[are_new], masks[are_new])
    fresh.fill(False)
    fresh[firsts[are_new]] = True
    return True
