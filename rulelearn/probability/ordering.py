"""The order in which to eliminate variables, which decides the size of the largest table."""

import heapq
import math
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import combinations
from typing import NamedTuple

from rulelearn.errors import LimitError
from rulelearn.probability.nodes import MAX_CELLS

_MOST_CELLS_IN_ALL = 8 * MAX_CELLS
"""At worst, the result of every step is held until the last."""
_CELLS_WORTH_A_STEP = 20_000
"""About what NumPy multiplies in the time that the slower orders take to choose one variable."""


class _Plan(NamedTuple):
    cells: float
    """Of all steps together. Infinite if one would not fit."""
    order: list[str]


class _Graph:
    """Variables are neighbours if they share a factor."""

    def __init__(self, scopes: Iterable[Collection[str]], sizes: Mapping[str, int]) -> None:
        self.sizes = sizes
        self.neighbours: dict[str, set[str]] = {name: set() for name in sizes}
        for scope in scopes:
            for name in scope:
                self.neighbours[name].update(scope)
        for name, near in self.neighbours.items():
            near.remove(name)

    def cells(self, name: str) -> float:
        """The size of the table that eliminating this variable needs. Each variable has two states or more."""
        near = self.neighbours[name]
        if len(near) >= MAX_CELLS.bit_length():
            return math.inf
        cells = math.prod(map(self.sizes.__getitem__, near), start=self.sizes[name])
        return cells if cells <= MAX_CELLS else math.inf

    def fill(self, name: str) -> float:
        """How many pairs of variables it would join."""
        return sum(1 for _ in self._unjoined(name)) if self.cells(name) < math.inf else math.inf

    def weighted_fill(self, name: str) -> float:
        if self.cells(name) == math.inf:
            return math.inf
        return sum(self.sizes[one] * self.sizes[other] for one, other in self._unjoined(name))

    def beside_fill(self, name: str) -> set[str]:
        """The variables whose fill falls when this one is eliminated."""
        return {each for one, other in self._unjoined(name) for each in self.neighbours[one] & self.neighbours[other]}

    def eliminate(self, name: str) -> set[str]:
        near = self.neighbours.pop(name)
        for other in near:
            joined = self.neighbours[other]
            joined |= near
            joined.remove(name)
            joined.remove(other)
        return near

    def _unjoined(self, name: str) -> Iterable[tuple[str, str]]:
        pairs = combinations(self.neighbours[name], 2)
        return [(one, other) for one, other in pairs if other not in self.neighbours[one]]


def elimination_order(
    scopes: Collection[Collection[str]], sizes: Mapping[str, int], kept: Collection[str]
) -> list[str]:
    """The best of several greedy orders (Kjærulff 1990). The slower ones are tried only while they can pay."""
    best = _fewest_neighbours(_Graph(scopes, sizes), kept)
    for cost in (_Graph.weighted_fill, _Graph.fill, _Graph.cells):
        if best.cells > _CELLS_WORTH_A_STEP * len(sizes):
            best = min(best, _greedy(_Graph(scopes, sizes), kept, cost))
    if best.cells > _MOST_CELLS_IN_ALL or math.prod(sizes[name] for name in kept) > MAX_CELLS:
        message = f"exact inference would not fit in memory: the limit is {MAX_CELLS:,} numbers in a table"
        message += f", and {_MOST_CELLS_IN_ALL:,} in all"
        hint = "network.estimate(variable, evidence) gives a posterior by likelihood weighting, with its standard error"
        raise LimitError(message, hint=hint)
    return best.order


def _fewest_neighbours(graph: _Graph, kept: Collection[str]) -> _Plan:
    """Take out all variables with at most so many neighbours, and allow more only when none is left."""
    order, cells, most, neighbours = [], 0.0, 1, graph.neighbours
    waiting = [name for name in neighbours if name not in kept]
    while waiting := [name for name in waiting if name in neighbours]:
        most = max(most, min([len(neighbours[name]) for name in waiting]))
        ready = waiting[::-1]
        for name in ready:
            if name in neighbours and len(neighbours[name]) <= most and name not in kept:
                if (cells := cells + graph.cells(name)) == math.inf:
                    return _Plan(math.inf, [])
                order.append(name)
                ready += sorted(graph.eliminate(name))
    return _Plan(cells, order)


def _greedy(graph: _Graph, kept: Collection[str], cost: Callable[[_Graph, str], float]) -> _Plan:
    costs = {name: cost(graph, name) for name in graph.neighbours if name not in kept}
    queue = sorted((value, name) for name, value in costs.items())
    order, cells = [], 0.0
    while costs:
        value, name = heapq.heappop(queue)
        if costs.get(name) != value:
            continue
        if value == math.inf:
            return _Plan(math.inf, [])
        del costs[name]
        order.append(name)
        cells += graph.cells(name)
        for other in graph.beside_fill(name) | graph.eliminate(name):
            if other in costs and costs[other] != (value := cost(graph, other)):
                costs[other] = value
                heapq.heappush(queue, (value, other))
    return _Plan(cells, order)
