"""Lloyd's algorithm: give each point to its nearest centre, move each centre to the mean of its points, repeat."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.learners.kmeans.distances import Floats, Places, nearest_of, offsets, squared_distances


class Partition(NamedTuple):
    centres: Floats
    labels: Places
    inertia: float
    has_settled: bool


def lloyd(points: Floats, centres: Floats, iterations: int, must_stop: Callable[[], bool]) -> Partition:
    """At least as many points must differ as there are centres."""
    clusters = _Clusters(points, centres)
    has_settled = False
    for _ in range(iterations):
        clusters.move_centres()
        has_settled = not clusters.reassign()
        if has_settled or must_stop():
            break
    inertia = offsets(points, clusters.centres, clusters.labels).sum()
    return Partition(clusters.centres, clusters.labels, float(inertia), has_settled)


class _Clusters:
    """Each point with its nearest centre, and each centre with a point.

    A point's margin is at most how much further its second centre is than its first. While that is positive the point
    cannot have changed sides, and is not looked at (Hamerly, 2010).
    """

    def __init__(self, points: Floats, centres: Floats) -> None:
        self._points, self.centres = points, centres
        self._assign_all()

    def move_centres(self) -> None:
        means = self._sums / self._sizes[:, None]
        steps = np.sqrt(np.square(means - self.centres).sum(axis=1))
        self._margins -= (steps + steps.max()).take(self.labels)
        self.centres = means

    def reassign(self) -> bool:
        """Whether any point changed its cluster."""
        doubtful = np.flatnonzero(self._margins <= 0)
        labels, self._margins[doubtful] = nearest_of(self._points, doubtful, self.centres)
        changed = labels != self.labels[doubtful]
        moved = doubtful[changed]
        self._tally(self._points[moved], self.labels[moved], -1)
        self.labels[moved] = labels[changed]
        self._tally(self._points[moved], self.labels[moved], +1)
        if not self._sizes.all():
            self._assign_all()
        return bool(len(moved))

    def _assign_all(self) -> None:
        """A centre that is nearest to no point moves onto the point that is worst served."""
        while True:
            self.labels, self._margins = nearest_of(self._points, np.arange(len(self._points)), self.centres)
            empty = np.bincount(self.labels, minlength=len(self.centres)) == 0
            if not empty.any():
                break
            worst = offsets(self._points, self.centres, self.labels).argmax()
            self.centres = self.centres.copy()
            self.centres[empty.argmax()] = self._points[worst]
        self._sums, self._sizes = np.zeros_like(self.centres), np.zeros(len(self.centres), np.intp)
        self._tally(self._points, self.labels, +1)

    def _tally(self, points: Floats, labels: Places, sign: int) -> None:
        self._sums += sign * _cluster_sums(points, labels, len(self.centres))
        self._sizes += sign * np.bincount(labels, minlength=len(self.centres))


def _cluster_sums(points: Floats, labels: Places, k: int) -> Floats:
    width = points.shape[1]
    cells = labels[:, None] * width + np.arange(width)
    return np.bincount(cells.ravel(), points.ravel(), k * width).reshape(k, width).astype(np.float64)


def start(points: Floats, k: int, random: np.random.Generator, spread_out: bool) -> Floats:
    """Different points to begin from: k of them, or all that there are.

    To spread them out is greedy k-means++ (Arthur and Vassilvitskii, 2007): a few are drawn, each in proportion to its
    squared distance from those chosen, and the one that lowers the inertia most is kept.
    """
    chosen = [int(random.integers(len(points)))]
    gaps = squared_distances(points[chosen], points)[0]
    draws = 2 + int(np.log(k)) if spread_out else 1
    while len(chosen) < k and gaps.any():
        drawn = _draw(gaps if spread_out else gaps > 0, draws, random)
        left = np.minimum(gaps, squared_distances(points[drawn], points))
        best = left.sum(axis=1).argmin()
        chosen.append(int(drawn[best]))
        gaps = left[best]
    return points[chosen]


def _draw(weights: Floats | NDArray[np.bool_], count: int, random: np.random.Generator) -> Places:
    totals = weights.cumsum()
    return np.asarray(np.searchsorted(totals, (1 - random.random(count)) * totals[-1]))
