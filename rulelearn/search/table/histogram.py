"""The sums of some statistics of rows for every value of every attribute, in one pass over the rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.kernel import kernel
from rulelearn.tasks.attributes import MISSING, Attribute, Flag, Floats, Nominal, Numeric, RowNumbers
from rulelearn.tasks.bins import binned

_MOST_RANGES = 255
_SAMPLE_A_RANGE = 400
"""Enough to see rare numbers too, since a bin that holds several costs a second look at its rows."""
_MOST_VALUES = 4096
_CELLS_WORTH_A_KERNEL = 200_000


class Bins(NamedTuple):
    """An attribute's rows sorted into bins. Bin 0 is for a missing value, or a flag that fails."""

    size: int
    has_missing: bool
    is_coarse: bool
    """Whether a bin holds different numbers."""
    labels: NDArray[np.float64] | NDArray[np.intp]
    """From bin 1 on: the least position in the bin, or a nominal's code. One more may hold rare values or words."""


class Histogram:
    """All attributes' bins are numbered in one sequence, in which `starts` gives each attribute's bin 0."""

    def __init__(self, attributes: Sequence[Attribute], size: int) -> None:
        self.bins: list[Bins] = []
        self._cells = np.empty((size, len(attributes)), np.uint16)
        for column, attribute in enumerate(attributes):
            cells, labels = _binned(attribute)
            self._cells[:, column] = cells
            is_coarse = isinstance(attribute, Numeric) and bool((attribute.order > np.r_[0, labels, 0][cells]).any())
            self.bins.append(Bins(max(len(labels), int(cells.max())) + 1, not cells.all(), is_coarse, labels))
        self.starts = np.cumsum([0, *(bins.size for bins in self.bins)])

    def sums(self, rows: RowNumbers, statistics: Floats) -> Floats:
        """For each column of `statistics`, which has a line for every row of the table, its sum in each bin."""
        total = int(self.starts[-1])
        if self._cells.size < _CELLS_WORTH_A_KERNEL:
            places = (self._cells[rows] + self.starts[:-1]).ravel()
            return np.array([np.bincount(places, each.repeat(len(self.bins)), total) for each in statistics[rows].T])
        sums, tally = np.zeros((total, statistics.shape[1])), _tally.sized(len(rows) * len(self.bins))
        tally(self._cells, self.starts.astype(np.uint64), rows, np.ascontiguousarray(statistics), sums)
        return sums.T


@kernel
def _tally(
    cells: NDArray[np.uint16], starts: NDArray[np.uint64], rows: RowNumbers, statistics: Floats, sums: Floats
) -> None:
    """Statistics go two at a time, which keeps a third loop out of the innermost place."""
    width = statistics.shape[1]
    for row in rows:
        for place in range(0, width - 1, 2):
            first, second = statistics[row, place], statistics[row, place + 1]
            for column in range(cells.shape[1]):
                cell = starts[column] + cells[row, column]
                sums[cell, place] += first
                sums[cell, place + 1] += second
        if width % 2:
            last = statistics[row, width - 1]
            for column in range(cells.shape[1]):
                sums[starts[column] + cells[row, column], width - 1] += last


def _binned(attribute: Attribute) -> tuple[NDArray[np.integer], NDArray[np.float64] | NDArray[np.intp]]:
    match attribute:
        case Flag():
            return attribute.truths.astype(np.intp), np.zeros(1, np.intp)
        case Nominal():
            kept = attribute.commonest(_MOST_VALUES)
            bin_of = np.full(len(attribute.values) + 1, len(kept) + 1)
            bin_of[kept], bin_of[MISSING] = np.arange(1, len(kept) + 1), 0
            return bin_of[attribute.codes], kept
        case Numeric():
            cells, lows = binned(attribute.order, _MOST_RANGES, _SAMPLE_A_RANGE)
            if attribute.words:
                cells[attribute.words.codes != MISSING] = len(lows) + 1
            return cells, lows
