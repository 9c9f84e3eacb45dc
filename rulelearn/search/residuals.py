"""The objective of feature selection: how much a candidate explains of what the known attributes leave unexplained.

A small tree over the known attributes divides the examples into groups. A candidate gains the evidence, as twice a
log-likelihood ratio, of its best cut in each group. So one that matters only together with another is still seen.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.tasks.attributes import Floats

Bins: TypeAlias = NDArray[np.uint16]
"""Each row's rank among a few intervals, from 1. A missing value is 0."""

COARSE, FINE = 32, 1024
"""Numbers of bins."""
MOST_CLASSES = 10
_MOST_GROUPS = 24
_SAMPLED = 32
"""Numbers a bin that are looked at to place the edges."""
_LEAST_EVIDENCE = 10


def binned(numbers: Floats, most: int) -> Bins:
    is_missing = np.isnan(numbers)
    known = numbers[~is_missing]
    least = known.min(initial=np.inf)
    if not len(known) or (known.max() - least < most and (known == np.rint(known)).all()):
        return np.where(is_missing, 0, numbers - least + 1).astype(np.uint16)
    above = known[known > least]
    sample = np.sort(above[:: len(above) // (_SAMPLED * most) + 1])
    edges = np.unique(
        np.append(sample[np.arange(1, most - 1) * len(sample) // (most - 1)] if len(above) else [], least)
    )
    return np.where(is_missing, 0, np.searchsorted(edges, numbers) + 1).astype(np.uint16)


class _Cuts(NamedTuple):
    """For each group, its best cut: its gain, and the last bin below it. Missing values may go above."""

    gain: Floats
    last: NDArray[np.intp]
    is_missing_above: NDArray[np.bool_]


class Residuals:
    def __init__(self, targets: Floats, is_quantity: bool) -> None:
        self._is_quantity, self._variance = is_quantity, 1.0
        self._groups, self._count = np.zeros(len(targets), np.intp), 1
        if is_quantity:
            scaled = targets / (np.abs(targets).max() or 1)
            self._targets, self._width = (scaled - scaled.mean()) / (scaled.std() or 1), 2
        else:
            _, classes, sizes = np.unique(targets, return_inverse=True, return_counts=True)
            self._classes = np.argsort(np.argsort(-sizes, kind="stable")).clip(max=MOST_CLASSES - 1)[classes]
            self._width = min(len(sizes), MOST_CLASSES)
            counts = np.arange(len(targets) + 1)
            self._count_logs = 2 * counts * np.log(counts.clip(min=1))

    def gain(self, bins: Bins) -> float:
        return float(self._cuts(bins).gain.clip(min=0).sum())

    def refit(self, attributes: Sequence[Bins]) -> set[int]:
        """Grows the tree anew, and says which attributes it tests."""
        self._groups[:], self._count, self._variance = 0, 1, 1.0
        tested: set[int] = set()
        while attributes and self._count < _MOST_GROUPS:
            cuts = [self._cuts(each) for each in attributes]
            best, group = divmod(int(np.argmax([each.gain for each in cuts])), self._count)
            if cuts[best].gain[group] < _LEAST_EVIDENCE:
                break
            bins, cut = attributes[best], cuts[best]
            is_above = np.where(bins == 0, cut.is_missing_above[group], bins > cut.last[group])
            self._groups[(self._groups == group) & is_above] = self._count
            self._count += 1
            tested.add(best)
            if self._is_quantity:
                explained = self._fit(self._totals(self._groups, self._count)).sum() * self._variance
                self._variance = max(1 - explained / len(self._groups), 1e-9)
        return tested

    def _cuts(self, bins: Bins) -> _Cuts:
        size = int(bins.max()) + 1
        totals = self._totals(self._groups * size + bins, self._count * size).reshape(self._width, self._count, size)
        below = totals.cumsum(axis=2)
        whole = below[:, :, -1:]
        if totals[:, :, 0].any():
            below = np.concatenate([below, below - totals[:, :, :1]], axis=2)
        gains = self._fit(below) + self._fit(whole - below) - self._fit(whole)
        charge = 2 * math.log(max(below.shape[2] - 2, 1) * self._count) + 2 * (self._width - 1)
        best = gains.argmax(axis=1)
        return _Cuts(gains.max(axis=1) - charge, best % size, best >= size)

    def _totals(self, cells: NDArray[np.intp], size: int) -> NDArray[np.int64] | Floats:
        """For each cell, the count of each class; of a quantity, the count and the sum."""
        if self._is_quantity:
            return np.stack([np.bincount(cells, minlength=size), np.bincount(cells, self._targets, size)])
        return np.bincount(self._classes * size + cells, minlength=self._width * size).reshape(self._width, size)

    def _fit(self, totals: NDArray[np.int64] | Floats) -> Floats:
        """Twice the log-likelihood of each cell under its own frequencies or mean, up to a constant."""
        if self._is_quantity:
            return np.asarray(totals[1] ** 2 / np.maximum(totals[0], 1) / self._variance)
        counts = totals.astype(np.intp, copy=False)
        return np.asarray(self._count_logs[counts].sum(axis=0) - self._count_logs[counts.sum(axis=0)])
