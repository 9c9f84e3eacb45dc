"""How good a partition is: by its own distances, and against classes that it was not shown."""

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.distributions import entropy
from rulelearn.learners.kmeans.distances import Floats, Places, squared_distances

_PAIRS_AT_ONCE = 1 << 21


def silhouettes(points: Floats, labels: Places, chosen: Places) -> Floats:
    """For each chosen point, from -1 to 1, how much nearer its own cluster is than the next (Rousseeuw, 1987).

    Two clusters or more must have points. A point that is alone in its cluster has 0.
    """
    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    grouped, firsts = points[np.argsort(labels, kind="stable")], sizes.cumsum() - sizes
    found = []
    for block in np.array_split(chosen, min(len(chosen), len(chosen) * len(points) // _PAIRS_AT_ONCE + 1)):
        totals = np.add.reduceat(np.sqrt(squared_distances(points[block], grouped)), firsts, axis=1)
        own, fellows = (np.arange(len(block)), labels[block]), sizes[labels[block]] - 1
        within = totals[own] / np.maximum(fellows, 1)
        totals[own] = np.inf
        between = (totals / sizes).min(axis=1)
        widths = np.maximum(within, between)
        found.append(np.divide(between - within, widths, out=np.zeros(len(block)), where=fellows * widths > 0))
    return np.concatenate(found)


def purity(counts: NDArray[np.intp]) -> float:
    """The share of the rows that have their cluster's commonest class. `counts` has a row for each cluster."""
    return float(counts.max(axis=1).sum() / counts.sum())


def adjusted_rand(counts: NDArray[np.intp]) -> float:
    """Agreement on which pairs of rows belong together: 1 if it is full, 0 by chance (Hubert and Arabie, 1985)."""
    both, first, second, every = map(_pairs, (counts, counts.sum(axis=1), counts.sum(axis=0), np.array([counts.sum()])))
    room = (first + second) * every - 2 * first * second
    return 2 * (both * every - first * second) / room if room else 1.0


def mutual_information(counts: NDArray[np.intp]) -> float:
    """What clusters and classes tell of each other, as a share of the mean of their entropies."""
    apart = entropy(counts.sum(axis=1)) + entropy(counts.sum(axis=0))
    return max(2 * (apart - entropy(counts)) / apart, 0.0) if apart else 1.0


def _pairs(counts: NDArray[np.intp]) -> int:
    return int((counts * (counts - 1) // 2).sum())
