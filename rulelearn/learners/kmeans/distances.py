"""Distances between points and centres.

They are sums of squared differences. A matrix product would lose small distances between large numbers, and its
rounding may depend on the number of threads.
"""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.kernel import kernel

Floats: TypeAlias = NDArray[np.float64]
Places: TypeAlias = NDArray[np.intp]

_BLOCK_CELLS = 1 << 16
_LANES = 64
_WORTH_COMPILING = 1_000_000
_STEPS_AT_ONCE = 1 << 28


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


def nearest_of(points: Floats, rows: Places, centres: Floats) -> tuple[Places, Floats]:
    """`nearest`, for some of the points."""
    if len(points) * centres.size < _WORTH_COMPILING:
        return nearest(points[rows], centres)
    labels, margins = np.empty(len(rows), np.intp), np.empty(len(rows))
    step = max(_STEPS_AT_ONCE // centres.size, _LANES)
    for first in range(0, len(rows), step):
        part = slice(first, first + step)
        nearest_in_lanes.compiled(points, rows[part], centres, labels[part], margins[part])
    return labels, margins


@kernel
def nearest_in_lanes(points: Floats, rows: Places, centres: Floats, labels: Places, margins: Floats) -> None:
    """A few points are laid side by side, so that vector instructions measure them together."""
    lanes, squares = np.zeros((points.shape[1], _LANES)), np.empty(_LANES)
    least, second, best = np.empty(_LANES), np.empty(_LANES), np.zeros(_LANES, np.intp)
    for first in range(0, len(rows), _LANES):
        count = min(_LANES, len(rows) - first)
        for lane in range(count):
            point = points[rows[first + lane]]
            for axis in range(len(point)):
                lanes[axis, lane] = point[axis]
        least[:], second[:] = np.inf, np.inf
        for cluster in range(len(centres)):
            squares[:] = 0
            for axis in range(len(lanes)):
                coordinate = centres[cluster, axis]
                for lane in range(count):
                    difference = lanes[axis, lane] - coordinate
                    squares[lane] += difference * difference
            for lane in range(count):
                best[lane] = cluster if squares[lane] < least[lane] else best[lane]
                second[lane] = min(second[lane], max(least[lane], squares[lane]))
                least[lane] = min(least[lane], squares[lane])
        for lane in range(count):
            labels[first + lane], margins[first + lane] = best[lane], np.sqrt(second[lane]) - np.sqrt(least[lane])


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
