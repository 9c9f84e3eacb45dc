"""What it costs to describe a target, when each rule of a list estimates it for the rows that it takes.

A group of rows is known by some sums. In an array of sums, the first axis is theirs, and the others are of groups.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from rulelearn.search.objective import laplace
from rulelearn.tasks.attributes import Floats, RowNumbers

_MOST_SEARCHED_CLASSES = 8
"""A histogram has a line for each. The lighter classes of a group share the last."""

_RESOLUTION = 2.0**-26
"""Of a quantity's range. Multiples of a power of two add up exactly, so no order of the rows decides a tie."""


class Loss(Protocol):
    def sums(self, rows: RowNumbers, groups: NDArray[np.intp], count: int) -> Floats:
        """Of the rows, in each of `count` groups. `groups` has that of every row in the table."""

    def statistics(self, sums: Floats) -> Floats:
        """For every row in the table, what to add up in searching the group with these sums."""

    def misfit(self, sums: Floats) -> Floats:
        """The loss of each group, but for a constant a row. It takes sums of `statistics` too."""

    def bits(self, sums: Floats, whole: Floats) -> Floats:
        """The description length of each group, but for a constant a row, in a list whose groups are `whole`."""

    def standard_error(self, whole: Floats) -> float:
        """By how many bits the description length would differ on another sample of the same size."""

    def is_worthy(self, sums: Floats) -> NDArray[np.bool_]:
        """Whether the settings allow a rule that takes each group."""


@dataclass(frozen=True)
class LogLoss:
    """The sums are the weights of the classes."""

    codes: NDArray[np.int32]
    weights: Floats
    threshold: float
    min_right: Floats
    """For each class, the least weight of it that a rule for it must take."""

    def sums(self, rows: RowNumbers, groups: NDArray[np.intp], count: int) -> Floats:
        cells = self.codes[rows] * np.intp(count) + groups[rows]
        return np.asarray(np.bincount(cells, self.weights[rows], len(self.min_right) * count), float).reshape(-1, count)

    def statistics(self, sums: Floats) -> Floats:
        if len(sums) <= _MOST_SEARCHED_CLASSES:
            return self._by_class
        ranks = np.argsort(np.argsort(-sums, kind="stable"))
        return self._spread(ranks.clip(max=_MOST_SEARCHED_CLASSES - 1)[self.codes])

    @cached_property
    def _by_class(self) -> Floats:
        return self._spread(self.codes)

    def _spread(self, columns: NDArray[np.integer]) -> Floats:
        return np.asarray(np.eye(columns.max() + 1)[columns] * self.weights[:, None])

    def misfit(self, sums: Floats) -> Floats:
        sizes = sums.sum(axis=0)
        return np.asarray(sizes * _log2(sizes) - (sums * _log2(sums)).sum(axis=0))

    def bits(self, sums: Floats, whole: Floats) -> Floats:
        chances = (np.count_nonzero(sums, axis=0) - 1).clip(min=0)
        return np.asarray(self.misfit(sums) + chances * np.log2(1 + sums.sum(axis=0)) / 2)

    @staticmethod
    def standard_error(whole: Floats) -> float:
        surprises = _log2(whole.sum(axis=0)) - _log2(whole)
        return math.sqrt((whole * (surprises - (whole * surprises).sum() / (whole.sum() or 1)) ** 2).sum())

    def is_worthy(self, sums: Floats) -> NDArray[np.bool_]:
        """Performance is against the runner-up, so that a group in which no class has a majority can have a rule."""
        ordered = np.sort(sums, axis=0)
        right = ordered[-1]
        performance = laplace(right, ordered[-2:].sum(axis=0) - right)
        return np.asarray((right >= self.min_right[sums.argmax(axis=0)]) & (performance >= self.threshold))


class SquaredError:
    """The sums are the weight and the weighted target. Errors are described as normal, with one variance for all."""

    def __init__(self, numbers: Floats, weights: Floats, min_weight: float) -> None:
        shares = (numbers - numbers.min()) / (np.ptp(numbers) or 1)
        targets = np.rint(shares / _RESOLUTION) * _RESOLUTION
        self._statistics, self._min_weight = np.column_stack([weights, weights * targets]), min_weight
        self._size, self._squares = float(weights.sum()), math.fsum(weights * targets * targets)

    def sums(self, rows: RowNumbers, groups: NDArray[np.intp], count: int) -> Floats:
        return np.array([np.bincount(groups[rows], each[rows], count) for each in self._statistics.T], float)

    def statistics(self, sums: Floats) -> Floats:
        return self._statistics

    def misfit(self, sums: Floats) -> Floats:
        return np.asarray(-(sums[1] ** 2) / np.where(sums[0] > 0, sums[0], np.inf))

    def bits(self, sums: Floats, whole: Floats) -> Floats:
        # The floor is far above what rounding leaves of a perfect fit.
        variance = max((self._squares + self.misfit(whole).sum()) / self._size, 1e-12)
        return np.asarray(self.misfit(sums) / (variance * math.log(4)) + np.log2(1 + sums[0]) / 2)

    def standard_error(self, whole: Floats) -> float:
        return math.sqrt(self._size / 2) / math.log(2)

    def is_worthy(self, sums: Floats) -> NDArray[np.bool_]:
        return np.asarray(sums[0] >= self._min_weight)


def _log2(weights: Floats) -> Floats:
    """0 where there is no weight, since that is multiplied by 0."""
    return np.log2(np.where(weights > 0, weights, 1))
