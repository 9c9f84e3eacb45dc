"""Totals and minima over many ranges of one array, each in constant or logarithmic time."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Places: TypeAlias = NDArray[np.int64]
OverRanges: TypeAlias = Callable[[Places, Places], NDArray[Any]]
"""From the starts and stops of some ranges to a result for each."""


def running_total(weights: NDArray[Any]) -> NDArray[Any]:
    """What stands before each place, and before the end."""
    return np.cumsum(np.concatenate([np.zeros(1, weights.dtype), weights]))


def range_totals(weights: NDArray[Any], earlier: Places | None = None) -> OverRanges:
    """`earlier` gives each item the place of its previous copy, or -1. In a range, only the first copy counts.

    >>> range_totals(np.array([5, 2, 5, 1]), np.array([-1, -1, 0, -1]))(np.array([0, 1]), np.array([4, 4])).tolist()
    [8, 8]
    """
    if earlier is not None:
        return partial(_totals_of_firsts, weights, earlier)
    totals = running_total(weights)
    return lambda starts, stops: totals[stops] - totals[starts]


def _totals_of_firsts(weights: NDArray[Any], earlier: Places, starts: Places, stops: Places) -> NDArray[Any]:
    """Adds the items whose previous copy lies before the start, bit by bit of that place, as in a wavelet matrix."""
    low, high = starts.min(initial=len(weights)), stops.max(initial=0)
    weights, keys = weights[low:high], np.maximum(earlier[low:high] + 1 - low, 0)
    ends, limits = np.array([starts, stops]) - low, starts + 1 - low
    totals = np.zeros(len(starts), running_total(weights[:0]).dtype)
    for bit in reversed(range((len(keys) + 1).bit_length())):
        is_low, goes_high = keys >> bit & 1 == 0, limits >> bit & 1 == 1
        order = np.argsort(~is_low, kind="stable")
        keys, weights, lows = keys[order], weights[order], running_total(is_low)
        among_low = lows[ends]
        before, through = running_total(weights[: lows[-1]])[among_low]
        totals += np.where(goes_high, through - before, 0)
        ends = np.where(goes_high, lows[-1] + ends - among_low, among_low)
    return totals


def range_minima(scores: Places) -> OverRanges:
    """By a segment tree. No range may be empty.

    >>> range_minima(np.array([5, 2, 7, 1, 3]))(np.array([0, 2, 4]), np.array([3, 5, 5])).tolist()
    [2, 1, 3]
    """
    levels = [scores]
    while len(last := levels[-1]) > 1:
        levels.append(np.minimum(last[:-1:2], last[1::2]))

    def minima(starts: Places, stops: Places) -> Places:
        best, unfinished = scores[starts], np.arange(len(starts))
        for level in levels:
            best[unfinished] = np.minimum(best[unfinished], np.minimum(level[starts], level[stops - 1]))
            starts, stops = (starts + 1) >> 1, stops >> 1
            goes_on = starts < stops
            unfinished, starts, stops = unfinished[goes_on], starts[goes_on], stops[goes_on]
        return best

    return minima
