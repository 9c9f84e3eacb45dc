"""The exact nearest examples of many queries, in memory that does not grow with the number of pairs."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rulelearn.core.cores import available_cores
from rulelearn.learners.knn.scanning import ROUGH_BOUND, Floats, Found, Integers, scan

_LEAF = 512
_LANES = 32
"""A leaf is padded to a multiple of this with its own rows, to fill the vector registers."""
_SAMPLE = 64
"""So many of a node's rows choose its axis."""
_STEPS_A_CALL = 2**32
"""At worst. Ctrl-C takes effect between calls."""


class Geometry(NamedTuple):
    mismatches: Floats
    """The last axes hold the codes of symbols. For each, what it costs to differ."""
    squared: bool


class Answers(NamedTuple):
    """An example adds its amount to a column of a tally: 1 to that of its class, or its number to the only one."""

    columns: Integers
    amounts: Floats
    width: int

    def take(self, rows: Integers) -> "Answers":
        return Answers(self.columns[rows], self.amounts[rows], self.width)


@dataclass(frozen=True)
class Neighbours:
    """For each query, its k nearest examples in order, and the count and tally of others as near as the last."""

    distances: Floats
    rows: Integers
    ties: Integers
    tallies: Floats


class Index:
    """A balanced k-d tree with large leaves. Where it can rule nothing out, it costs little more than a plain scan."""

    def __init__(self, points: Floats, geometry: Geometry, answers: Answers) -> None:
        self._geometry, self._answers, self._size = geometry, answers, len(points)
        self._height = ((len(points) - 1) // _LEAF).bit_length()
        count = 1 << self._height
        self._axes, self._cuts = np.zeros(count, np.intp), np.zeros(count)
        parts = [np.arange(len(points))]
        for level in range(self._height):
            parts = [half for node, rows in enumerate(parts, 1 << level) for half in self._split(node, points, rows)]
        sizes = np.array([len(rows) for rows in parts])
        members = np.stack([np.resize(rows, sizes.max() + -sizes.max() % _LANES) for rows in parts])
        leaves = np.empty((count, points.shape[1], members.shape[1]), np.float32)
        boxes = np.zeros((2 * count, 2, points.shape[1]))
        for leaf, box, rows in zip(leaves, boxes[count:], members, strict=True):
            held = np.ascontiguousarray(points[rows].T)
            leaf[:], box[:] = held.clip(-ROUGH_BOUND, ROUGH_BOUND), (held.min(axis=1), held.max(axis=1))
        _enclose(boxes)
        self._tree = points, leaves, members, sizes, boxes

    def nearest(self, queries: Floats, k: int) -> Neighbours:
        homes = self._homes(queries)
        order = np.argsort(homes, kind="stable")
        shape = len(queries), min(k, self._size)
        found = (
            np.full(shape, np.inf),
            np.zeros(shape, np.intp),
            np.zeros(len(queries), np.intp),
            np.zeros((len(queries), self._answers.width)),
        )
        self._scan(queries[order], homes[order], found)
        back = np.argsort(order)
        costs, rows, ties, tallies = found[0][back], found[1][back], found[2][back], found[3][back]
        ranks = np.lexsort((rows, costs))
        costs, rows = np.take_along_axis(costs, ranks, 1), np.take_along_axis(rows, ranks, 1)
        return Neighbours(np.sqrt(costs) if self._geometry.squared else costs, rows, ties, tallies)

    def _scan(self, queries: Floats, homes: Integers, found: Found) -> None:
        steps = self._size * (queries.shape[1] + 1)
        run, size = scan.sized(steps * len(queries)), max(_STEPS_A_CALL // steps, 1)
        geometry, answers = (self._geometry.mismatches, self._geometry.squared), self._answers[:2]

        def scan_from(start: int) -> None:
            part = slice(start, start + size)
            results = found[0][part], found[1][part], found[2][part], found[3][part]
            run(self._tree, geometry, answers, queries[part], homes[part], results)

        starts = range(0, len(queries), size)
        if (cores := min(available_cores(), len(starts))) < 2:
            list(map(scan_from, starts))
        else:
            with ThreadPoolExecutor(cores) as pool:
                list(pool.map(scan_from, starts))

    def _split(self, node: int, points: Floats, rows: Integers) -> tuple[Integers, Integers]:
        """At the median of the axis on which the rows differ most."""
        middle, mismatches = len(rows) // 2, self._geometry.mismatches
        sample = points[rows[:: len(rows) // _SAMPLE]]
        gaps = np.abs(sample - np.roll(sample, len(sample) // 2, axis=0)) ** (1 + self._geometry.squared)
        symbols = gaps[:, gaps.shape[1] - len(mismatches) :]
        symbols[:] = (symbols > 0) * mismatches
        axis = self._axes[node] = gaps.sum(axis=0).argmax()
        rows = rows[np.argsort(points[rows, axis], kind="stable")]
        self._cuts[node] = points[rows[middle], axis]
        return rows[:middle], rows[middle:]

    def _homes(self, queries: Floats) -> Integers:
        """The leaf in which each query would lie."""
        nodes = np.ones(len(queries), np.intp)
        for _ in range(self._height):
            nodes = 2 * nodes + (queries[np.arange(len(queries)), self._axes[nodes]] >= self._cuts[nodes])
        return nodes - (1 << self._height)


def _enclose(boxes: Floats) -> None:
    """From the leaves up, gives each node the least and the greatest value on each axis."""
    count = len(boxes) // 2
    while count > 1:
        left, right = boxes[count : 2 * count : 2], boxes[count + 1 : 2 * count : 2]
        boxes[count // 2 : count, 0] = np.minimum(left[:, 0], right[:, 0])
        boxes[count // 2 : count, 1] = np.maximum(left[:, 1], right[:, 1])
        count //= 2
