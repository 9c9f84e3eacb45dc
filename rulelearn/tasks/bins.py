"""Numbers into bins of about equal frequency. Equal numbers always share a bin."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_SAMPLE_A_BIN = 64
"""With so many numbers to place each edge, a bin's size is off by about an eighth."""


class Binned(NamedTuple):
    cells: NDArray[np.uint16]
    """For each number its bin, from 1. NaN is in bin 0."""
    lows: NDArray[np.float64]
    """The least number of each bin, from bin 1 on."""


def cut_places(counts: NDArray[np.integer], most: int) -> NDArray[np.intp]:
    """Where each of at most `most` bins but the first begins, among sorted distinct values with these counts.

    A value that would fill several bins gets one, and the other values share the rest.

    >>> cut_places(np.array([1, 1, 1, 1, 1, 1]), 3).tolist(), cut_places(np.array([90, 1, 1, 1, 1]), 3).tolist()
    ([2, 4], [1, 3])
    """
    if len(counts) <= most:
        return np.arange(1, len(counts))
    largest = np.sort(counts)[: -most - 1 : -1]
    shares = (counts.sum() - largest.cumsum() + largest) / np.arange(most, 0, -1)
    running = np.minimum(counts, shares.min()).cumsum()
    ends = running[-1] * np.arange(1, most) / most
    return np.unique(np.searchsorted(running, ends * (1 - 1e-12)).clip(max=len(counts) - 2) + 1)


def binned(numbers: NDArray[np.float64], most: int, sample_a_bin: int = _SAMPLE_A_BIN) -> Binned:
    """About `most` bins, with edges from a sample if the numbers are many. The greatest number is alone in the last.

    >>> binned(np.array([0.5, np.nan, 7, 0.5]), 8).cells.tolist()
    [1, 0, 2, 1]
    """
    is_known = ~np.isnan(numbers)
    known, cells = numbers[is_known], np.zeros(len(numbers), np.uint16)
    if not len(known):
        return Binned(cells, known)
    least, greatest = float(known.min()), float(known.max())
    if greatest - least < most and (known == np.rint(known)).all():  # these need no sorting
        offsets = (known - least).astype(np.intp)
        is_taken = np.bincount(offsets) > 0
        cells[is_known] = is_taken.cumsum()[offsets]
        return Binned(cells, np.flatnonzero(is_taken).astype(np.float64) + least)
    values, counts = np.unique(known[:: len(known) // (sample_a_bin * most) + 1], return_counts=True)
    lows = np.union1d(values[cut_places(counts, most)], [least, values[0], greatest])
    cells[is_known] = np.searchsorted(lows, known, side="right")
    return Binned(cells, lows)
