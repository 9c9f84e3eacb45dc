"""A checksum of the cases that a model was learned from, by which it knows them again.

It is of all cases together and without their labels, so a shared model tells neither who was in the data nor a label.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Hashes: TypeAlias = NDArray[np.uint64]

_TEXT = re.compile(r"([1-9][0-9]{0,11}):([0-9a-f]{8})")
_ODD = np.uint64(0x9E3779B97F4A7C15)


class Overlap(NamedTuple):
    """Of so many cases, how many a model was learned from."""

    shared: int | None
    """None if they are not just the training cases, and no more is known."""
    total: int

    @property
    def is_whole(self) -> bool:
        return self.shared == self.total


class Fingerprint(NamedTuple):
    size: int
    digest: str

    @classmethod
    def of(cls, cases: Hashes) -> "Fingerprint":
        """In any order."""
        return cls(len(cases), f"{int(_mixed(cases).sum()) >> 32:08x}")

    @classmethod
    def parse(cls, text: str) -> "Fingerprint | None":
        return cls(int(parts[1]), parts[2]) if (parts := _TEXT.fullmatch(text)) else None

    def __str__(self) -> str:
        return f"{self.size}:{self.digest}"

    def overlap(self, cases: Hashes) -> Overlap:
        return Overlap(len(cases) if Fingerprint.of(cases) == self else None, len(cases))


def hashed_cases(columns: Iterable[Hashes], size: int) -> Hashes:
    cases = np.ones(size, np.uint64)
    for column in columns:
        cases = _mixed(cases ^ _mixed(column))
    return cases


def _mixed(hashes: Hashes) -> Hashes:
    for _ in range(2):
        hashes = (hashes ^ (hashes >> np.uint64(32))) * _ODD
    return hashes ^ (hashes >> np.uint64(32))
