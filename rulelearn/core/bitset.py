"""Sets of rows or bindings, 64 to a word. The bits past the last member are always zero."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.kernel import inlined

Bitset: TypeAlias = NDArray[np.uint64]


def pack(members: NDArray[np.bool_]) -> Bitset:
    """One bitset for each vector along the last axis."""
    size = members.shape[-1]
    padded = np.zeros((*members.shape[:-1], -(-size // 64) * 8), np.uint8)
    padded[..., : -(-size // 8)] = np.packbits(members, axis=-1, bitorder="little")
    return padded.view(np.uint64)


def unpack(bits: Bitset, size: int) -> NDArray[np.bool_]:
    octets = np.ascontiguousarray(bits).view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=size, bitorder="little").view(np.bool_)


def count(bits: Bitset) -> NDArray[np.int64]:
    """The size of each set along the last axis."""
    sizes: NDArray[np.int64] = np.bitwise_count(bits).sum(axis=-1, dtype=np.int64)
    return sizes


@inlined
def popcount(word: np.uint64) -> int:
    """The compiler knows this loop, and makes it one instruction."""
    ones = 0
    while word:
        word &= word - np.uint64(1)
        ones += 1
    return ones
