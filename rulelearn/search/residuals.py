"""The objective of feature selection: how much a candidate explains of what the known attributes leave unexplained.

A small tree over the known attributes divides the examples into groups. A candidate gains the evidence, as twice a
log-likelihood ratio, of its best cut in each group. So one that matters only together with another is still seen. One
that matters a little everywhere is seen by a single cut through all groups, as in a stratified test.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.distributions import n_log_n
from rulelearn.tasks.attributes import Floats, RowNumbers

Bins: TypeAlias = NDArray[np.uint16]
"""Each example's rank among a few intervals, from 1. A missing value is 0."""

MOST_CLASSES = 10
_MOST_GROUPS = 24
_LEAST_EVIDENCE = 10
_ALL = slice(None)
_TINY = 1e-9


class _Cuts(NamedTuple):
    """For each line of bins, its best cut: its gain, and the last bin below it. Missing values may go above."""

    gain: Floats
    last: NDArray[np.intp]
    is_missing_above: NDArray[np.bool_]


class _Split(NamedTuple):
    fit: float
    """Its gain before the charge, and before it is divided by the variance."""
    charge: float
    attribute: int
    is_above: NDArray[np.bool_]
    """For each example in the group."""


class Residuals:
    def __init__(self, targets: Floats, is_quantity: bool, weights: Floats | None = None) -> None:
        """An example of weight 2 counts as two."""
        self._is_quantity, self._weights, self._variance = is_quantity, weights, 1.0
        self._groups, self._count, self.size = np.zeros(len(targets), np.intp), 1, len(targets)
        if is_quantity:
            scaled = targets / (np.abs(targets).max() or 1)
            centred = scaled - np.average(scaled, weights=weights)
            standard = centred / (math.sqrt(np.average(centred**2, weights=weights)) or 1)
            self._weighted_targets, self._width = standard if weights is None else standard * weights, 2
        else:
            classes = np.unique(targets, return_inverse=True)[1]
            sizes = np.bincount(classes, weights)
            self._classes = np.argsort(np.argsort(-sizes, kind="stable")).clip(max=MOST_CLASSES - 1)[classes]
            self._width = min(len(sizes), MOST_CLASSES)
            self._n_log_n = n_log_n(np.arange(len(targets) + 1)).take if weights is None else n_log_n  # for speed

    def gain(self, bins: Bins) -> float:
        size = int(bins.max()) + 1
        totals = self._totals(self._groups * size + bins, self._count * size).reshape(self._width, self._count, size)
        charge = self._charge(size * (1 + totals[:, :, 0].any()))
        apart = np.maximum(self._cuts(totals).gain - charge - 2 * math.log(self._count), 0).sum()
        return float(max(apart, self._pooled(totals) - charge))

    def refit(self, attributes: Sequence[Bins]) -> set[int]:
        """Grows the tree anew, and says which attributes it tests."""
        self._groups[:], self._count, self._variance = 0, 1, 1.0
        tested: set[int] = set()
        if not attributes:
            return tested
        table = np.array(attributes)
        splits = [self._split(table, 0)]
        while self._count < _MOST_GROUPS:
            group = max(range(self._count), key=lambda each: splits[each].fit / self._variance - splits[each].charge)
            fit, charge, best, is_above = splits[group]
            if fit / self._variance - charge - 2 * math.log(self._count) < _LEAST_EVIDENCE:
                break
            self._groups[np.flatnonzero(self._groups == group)[is_above]] = self._count
            self._count += 1
            tested.add(best)
            if self._is_quantity:
                totals = self._totals(self._groups, self._count)
                self._variance = max(1 - self._fit(totals).sum() * self._variance / totals[0].sum(), 1e-9)
            splits[group] = self._split(table, group)
            splits.append(self._split(table, self._count - 1))
        return tested

    def _split(self, attributes: Bins, group: int) -> _Split:
        """The best cut of the group, by any of the attributes."""
        rows, sizes = np.flatnonzero(self._groups == group), attributes.max(axis=1).astype(np.intp) + 1
        own, size = attributes[:, rows], int(sizes.max())
        totals = np.stack([self._totals(each, size, rows) for each in own], axis=1)
        fits, last, is_missing_above = self._cuts(totals)
        charges = self._charge(sizes * (1 + totals[:, :, 0].any(axis=0)))
        best = int((fits - charges).argmax())
        is_above = np.where(own[best] == 0, is_missing_above[best], own[best] > last[best])
        return _Split(fits[best] * self._variance, charges[best], best, is_above)

    def _charge(self, cuts: Any) -> Any:
        """What the best of so many would gain by chance."""
        return 2 * np.log(np.maximum(cuts - 2, 1)) + 2 * (self._width - 1)

    def _cuts(self, totals: NDArray[Any]) -> _Cuts:
        size = totals.shape[2]
        fits = self._fit(_sides(totals, totals[:, :, 0].any()).swapaxes(0, 1)).sum(axis=0)
        gains = fits - fits[:, size - 1 : size]  # a cut after the last bin divides nothing
        best = gains.argmax(axis=1)
        return _Cuts(gains.max(axis=1), best % size, best >= size)

    def _pooled(self, totals: NDArray[Any]) -> float:
        """The best gain of one cut through all groups, over what each group's frequencies or mean lead us to expect."""
        weights = totals[0] if self._is_quantity else totals.sum(axis=0)
        rates = totals.sum(axis=2) / np.maximum(weights.sum(axis=1), _TINY)
        has_missing = weights[:, 0].any()
        seen, expected = _sides(totals.sum(axis=1), has_missing), _sides(rates @ weights, has_missing)
        if self._is_quantity:
            gains = self._fit(np.stack([seen[:, 0], seen[:, 1] - expected[:, 1]])).sum(axis=0)
        else:
            gains = 2 * (seen * np.log(np.maximum(seen, _TINY) / np.maximum(expected, _TINY))).sum(axis=(0, 1))
            weights = weights * (1 - (rates**2).sum(axis=0))[:, None]
        # Only differences within a group are evidence, and they vary less by chance (Mantel and Haenszel 1959).
        sides = _sides(weights, has_missing)
        return float((gains * _spread(sides.sum(axis=1)) / np.maximum(_spread(sides).sum(axis=0), 1)).max())

    def _totals(self, cells: NDArray[np.integer], size: int, rows: RowNumbers | slice = _ALL) -> NDArray[Any]:
        """For each cell, the weight of each class; of a quantity, the weight and the weighted sum."""
        weights = None if self._weights is None else self._weights[rows]
        if self._is_quantity:
            return np.stack([np.bincount(cells, each, size) for each in (weights, self._weighted_targets[rows])])
        return np.bincount(self._classes[rows] * size + cells, weights, self._width * size).reshape(self._width, size)

    def _fit(self, totals: NDArray[Any]) -> Floats:
        """Twice the log-likelihood of each cell under its own frequencies or mean, up to a constant."""
        if self._is_quantity:
            return np.asarray(totals[1] ** 2 / np.where(totals[0] > 0, totals[0], 1) / self._variance)
        return np.asarray(2 * math.log(2) * (self._n_log_n(totals).sum(axis=0) - self._n_log_n(totals.sum(axis=0))))


def _sides(totals: NDArray[Any], has_missing: np.bool_) -> NDArray[Any]:
    """The totals below and above each cut of the last axis. Missing values go below, and then again above."""
    below = totals.cumsum(axis=-1)
    whole = below[..., -1:]
    if has_missing:
        below = np.concatenate([below, below - totals[..., :1]], axis=-1)
    return np.stack([below, whole - below])


def _spread(sides: Floats) -> Floats:
    return np.asarray(sides[0] * sides[1] / np.maximum(sides.sum(axis=0), _TINY))
