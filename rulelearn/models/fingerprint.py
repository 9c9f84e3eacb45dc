"""A short record of the cases that a model was learned from, by which it knows them again."""

import re
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Hashes: TypeAlias = NDArray[np.uint64]

_MARKS = 14
_SPARE_BITS = 11
"""Of a mark, beyond those that number the cases: a new case matches one by luck at most once in 2,048 times."""
_MOST_REPEATS = 0.01
_WIDEST_GAP = 0xFFFF
_TEXT = re.compile(r"([1-9][0-9]{0,11}):([0-9a-f]{2})([0-9a-f]{8})(?::((?:[0-9a-f]{4})+))?")
_ODD = np.uint64(0x9E3779B97F4A7C15)


class HashedCases(NamedTuple):
    columns: str
    """A digest of the columns' names."""
    inputs: Hashes
    """Of each case without its label, so that no mark tells a label."""
    labels: Hashes
    variety: float
    """The bits that it takes, at least, to choose a value of each column."""


class Overlap(NamedTuple):
    """Of the cases that could be checked, how many a model was learned from."""

    shared: int
    checked: int
    total: int

    @property
    def is_whole(self) -> bool:
        return self.shared == self.total


class Fingerprint(NamedTuple):
    size: int
    columns: str
    digest: str
    """Of all the cases, in any order."""
    marks: tuple[int, ...] = ()
    """The few least hashes, cut short: a bottom-k sketch. Any case whose hash is as low can be looked up."""

    @classmethod
    def of(cls, cases: HashedCases) -> "Fingerprint":
        return cls(len(cases.inputs), cases.columns, _digest(cases), _marks(cases))

    @classmethod
    def parse(cls, text: str) -> "Fingerprint | None":
        if not (parts := _TEXT.fullmatch(text)):
            return None
        gaps = np.frombuffer(bytes.fromhex(parts[4] or ""), ">u2")
        return cls(int(parts[1]), parts[2], parts[3], tuple(gaps.cumsum().tolist()))

    def __str__(self) -> str:
        gaps = np.diff([0, *self.marks]).astype(">u2").tobytes().hex()
        return f"{self.size}:{self.columns}{self.digest}:{gaps}".rstrip(":")

    def overlap(self, cases: HashedCases) -> Overlap | None:
        """None if the cases have other columns, and so cannot be compared."""
        total = len(cases.inputs)
        if cases.columns != self.columns:
            return None
        if (total, _digest(cases)) == (self.size, self.digest):
            return Overlap(total, total, total)
        cut = _cut(cases.inputs, self.size)
        checked = cut[cut <= max(self.marks, default=-1)]
        shared = int(np.isin(checked, self.marks).sum())
        by_luck = shared < min(len(self.marks), 10 * len(checked) / 2**_SPARE_BITS)
        return Overlap(0 if by_luck else shared, len(checked), total)


def hashed_cases(names: Sequence[str], columns: Iterable[Hashes], labels: Hashes) -> HashedCases:
    inputs, variety = np.ones(len(labels), np.uint64), 0.0
    for column in map(_mixed, columns):
        inputs = _mixed(inputs ^ column)
        variety += np.log2(np.count_nonzero(np.bincount(column.astype(np.uint16))) or 1)
    return HashedCases(blake2b("\n".join(names).encode(), digest_size=1).hexdigest(), inputs, labels, variety)


def _digest(cases: HashedCases) -> str:
    return f"{int(_mixed(cases.inputs ^ _mixed(cases.labels)).sum()) >> 32:08x}"


def _marks(cases: HashedCases) -> tuple[int, ...]:
    """There are none if so few cases are possible that a mark would give one away, or if new ones would repeat them."""
    size, ordered = len(cases.inputs), np.sort(cases.inputs)
    repeats = np.count_nonzero(ordered[1:] == ordered[:-1])
    if cases.variety <= size.bit_length() + _SPARE_BITS or repeats > _MOST_REPEATS * size:
        return ()
    least = _cut(ordered[:_MARKS], size)
    return tuple(least[np.logical_and.accumulate(np.diff(least, prepend=0) <= _WIDEST_GAP)].tolist())


def _cut(hashes: Hashes, size: int) -> NDArray[np.int64]:
    return (hashes >> np.uint64(64 - size.bit_length() - _SPARE_BITS)).astype(np.int64)


def _mixed(hashes: Hashes) -> Hashes:
    for _ in range(2):
        hashes = (hashes ^ (hashes >> np.uint64(32))) * _ODD
    return hashes ^ (hashes >> np.uint64(32))
