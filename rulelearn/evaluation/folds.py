"""Which cases are held out together."""

import heapq
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Numbers: TypeAlias = NDArray[np.intp]


def stratified_folds(labels: Numbers, folds: int, seed: int) -> list[Numbers]:
    """Deals the shuffled cases out, class by class: folds differ by at most one case, in all and of any class."""
    dealt = _shuffled_by_class(labels, seed)
    return [np.sort(dealt[fold::folds]) for fold in range(folds)]


def stratified_holdout(labels: Numbers, share: float, seed: int) -> Numbers:
    """About that share of each class, and never none or all of the cases."""
    size = _held(len(labels), share)
    evenly = ((np.arange(size) + 0.5) * len(labels) / size).astype(np.intp)
    return np.sort(_shuffled_by_class(labels, seed)[evenly])


def group_folds(groups: Numbers, folds: int, seed: int) -> list[Numbers]:
    """Each group, from the largest down, goes whole to the fold that is smallest so far."""
    sizes = np.bincount(groups)
    fold_of, filling = np.empty(len(sizes), np.intp), [(0, fold) for fold in range(folds)]
    for group in _shuffled_by_class(-sizes, seed):
        size, fold = filling[0]
        fold_of[group] = fold
        heapq.heapreplace(filling, (size + int(sizes[group]), fold))
    return [np.flatnonzero(fold_of[groups] == fold) for fold in range(folds)]


def group_holdout(groups: Numbers, share: float, seed: int) -> Numbers:
    """That share of the groups, each whole."""
    count = int(groups.max()) + 1
    return np.flatnonzero(np.isin(groups, np.random.default_rng(seed).permutation(count)[: _held(count, share)]))


def _held(count: int, share: float) -> int:
    return min(max(round(share * count), 1), count - 1)


def _shuffled_by_class(labels: Numbers, seed: int) -> Numbers:
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    return shuffled[np.argsort(labels[shuffled], kind="stable")]
