"""Distances between points and centres.

They are sums of squared differences. A matrix product would lose small distances between large numbers, and its
rounding may depend on the number of threads.
"""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Places: TypeAlias = NDArray[np.intp]

_BLOCK_CELLS = 1 << 16


def squared_distances(centres: Floats, points: Floats) -> Floats:
    """A row for each centre."""
    from scipy.spatial.distance import cdist

    distances: Floats = np.empty((len(centres), len(points)))
    for block in _blocks(len(points), points.shape[1]):
        distances[:, block] = cdist(centres, points[block], "sqeuclidean")
    return distances


def nearest(points: Floats, centres: Floats) -> tuple[Places, Floats]:
    """Each point's nearest centre, the first if they tie, and how much further the next one is."""
    labels, margins = np.empty(len(points), np.intp), np.empty(len(points))
    for block in _blocks(len(points), len(centres)):
        distances = squared_distances(centres, points[block])
        least = distances.min(axis=0)
        labels[block] = (distances == least).argmax(axis=0)
        distances[labels[block], np.arange(len(least))] = np.inf
        margins[block] = np.sqrt(distances.min(axis=0)) - np.sqrt(least)
    return labels, margins


def offsets(points: Floats, centres: Floats, labels: Places) -> Floats:
    """Each point's squared distance from its own centre."""
    squares = np.empty(len(points))
    for block in _blocks(len(points), points.shape[1]):
        differences = points[block] - centres.take(labels[block], axis=0)
        squares[block] = np.einsum("ij,ij->i", differences, differences)
    return squares


def _blocks(rows: int, width: int) -> Iterator[slice]:
    """Few enough rows at a time to stay in the cache."""
    step = max(_BLOCK_CELLS // max(width, 1), 64)
    return (slice(first, first + step) for first in range(0, rows, step))
