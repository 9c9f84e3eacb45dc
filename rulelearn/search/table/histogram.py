"""Counts of positive and negative rows for every value of every attribute, in one pass over the rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.kernel import kernel
from rulelearn.tasks.attributes import MISSING, Attribute, Flag, Nominal, Numeric, RowNumbers
from rulelearn.tasks.bins import binned

_MOST_RANGES = 255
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

    def count(self, rows: RowNumbers, is_positive: NDArray[np.bool_]) -> NDArray[np.int64]:
        """For each bin, how many of the rows are negative and how many positive."""
        total = int(self.starts[-1])
        if self._cells.size < _CELLS_WORTH_A_KERNEL:
            places = (self._cells[rows] + self.starts[:-1]) * 2 + is_positive[rows, None]
            return np.bincount(places.ravel(), minlength=2 * total).reshape(total, 2)
        counts = np.zeros((total, 2), np.int64)
        _tally.sized(len(rows) * len(self.bins))(self._cells, self.starts, rows, is_positive, counts)
        return counts


@kernel
def _tally(
    cells: NDArray[np.uint16],
    starts: NDArray[np.int64],
    rows: RowNumbers,
    is_positive: NDArray[np.bool_],
    counts: NDArray[np.int64],
) -> None:
    for row in rows:
        side = 1 if is_positive[row] else 0
        for column in range(cells.shape[1]):
            counts[starts[column] + cells[row, column], side] += 1


def _binned(attribute: Attribute) -> tuple[NDArray[np.integer], NDArray[np.float64] | NDArray[np.intp]]:
    match attribute:
        case Flag():
            return attribute.truths.astype(np.intp), np.zeros(1, np.intp)
        case Nominal():
            return _value_bins(attribute.codes, len(attribute.values))
        case Numeric():
            cells, lows = binned(attribute.order, _MOST_RANGES)
            if attribute.words:
                cells[attribute.words.codes != MISSING] = len(lows) + 1
            return cells, lows


def _value_bins(codes: NDArray[np.int32], value_count: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    frequency = np.bincount(codes[codes != MISSING], minlength=value_count)
    commonest = np.argsort(-frequency, kind="stable")[:_MOST_VALUES]
    kept = np.sort(commonest[frequency[commonest] > 0])
    bin_of = np.full(value_count + 1, len(kept) + 1)
    bin_of[kept], bin_of[MISSING] = np.arange(1, len(kept) + 1), 0
    return bin_of[codes], kept
