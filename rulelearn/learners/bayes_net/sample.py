"""The numbers that a network is learned from. Variables and states are known by their places."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Codes: TypeAlias = NDArray[np.int32]
Floats: TypeAlias = NDArray[np.float64]
Structure: TypeAlias = tuple[tuple[int, ...], ...]
"""Each variable's parents."""
Tables: TypeAlias = list[Floats]
"""For each variable, an array with an axis for each of its parents and then one for itself."""

MOST_CELLS = 1 << 20
"""The size of the largest table."""


@dataclass(frozen=True, eq=False)
class Sample:
    sizes: tuple[int, ...]
    """How many states each variable has."""
    codes: Codes
    """`codes[variable, row]` is a state, or negative where the cell is missing."""
    weights: Floats
    """How many times each row occurs."""

    @property
    def is_complete(self) -> bool:
        return bool((self.codes >= 0).all())

    def shape(self, family: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(self.sizes[variable] for variable in family)

    def counts(self, family: tuple[int, ...]) -> Floats:
        """How often each combination of states occurs, in the rows that have them all."""
        shape, codes = self.shape(family), self.codes[list(family)]
        known = (codes >= 0).all(axis=0)
        cells = np.ravel_multi_index(tuple(codes[:, known]), shape)
        return np.bincount(cells, self.weights[known], int(np.prod(shape))).astype(np.float64).reshape(shape)


def tally(sizes: tuple[int, ...], codes: Codes) -> Sample:
    """A sample in which equal rows are one row with a weight."""
    rows = np.ascontiguousarray(codes.T, dtype=">i4")
    _, first, times = np.unique(rows.view(f"V{4 * len(sizes)}").ravel(), return_index=True, return_counts=True)
    return Sample(sizes, np.ascontiguousarray(codes[:, first]), times.astype(np.float64))


def families(structure: Structure) -> list[tuple[int, ...]]:
    """Each variable after its parents: the axes of its table."""
    return [(*parents, child) for child, parents in enumerate(structure)]
