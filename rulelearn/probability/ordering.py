"""The order in which to eliminate variables, which decides the size of the largest table."""

import heapq
import math
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import combinations
from typing import NamedTuple

from rulelearn.errors import LimitError
from rulelearn.probability.nodes import MAX_CELLS

_CELLS_WORTH_A_STEP = 3000
"""About what NumPy multiplies in the time that min-fill takes to choose one variable."""


class _Plan(NamedTuple):
    cells: float
    """Of all steps together. Infinite if one would not fit."""
    order: list[str]


class _Graph:
    """Variables are neighbours if they share a factor."""

    def __init__(self, scopes: Iterable[Collection[str]], sizes: Mapping[str, int]) -> None:
        self.sizes = sizes
        self.neighbours: dict[str, set[str]] = {}
        for scope in scopes:
            for name in scope:
                self.neighbours.setdefault(name, set()).update(scope)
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
            joined -= {name, other}
        return near

    def _unjoined(self, name: str) -> Iterable[tuple[str, str]]:
        pairs = combinations(self.neighbours[name], 2)
        return [(one, other) for one, other in pairs if other not in self.neighbours[one]]


def elimination_order(
    scopes: Collection[Collection[str]], sizes: Mapping[str, int], kept: Collection[str]
) -> list[str]:
    """The best of three greedy orders (Kjærulff 1990). The slower two are tried only where they can pay."""
    best = _greedy(_Graph(scopes, sizes), kept, _Graph.cells)
    for cost in (_Graph.weighted_fill, _Graph.fill):
        if best.cells > _CELLS_WORTH_A_STEP * len(scopes):
            best = min(best, _greedy(_Graph(scopes, sizes), kept, cost))
    if best.cells == math.inf or math.prod(sizes[name] for name in kept) > MAX_CELLS:
        message = f"exact inference would need a table of more than {MAX_CELLS:,} numbers"
        hint = "network.estimate(variable, evidence) gives a posterior by likelihood weighting, with its standard error"
        raise LimitError(message, hint=hint)
    return best.order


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
        further = () if cost is _Graph.cells else graph.beside_fill(name)
        for other in graph.eliminate(name).union(further):
            if other in costs and costs[other] != (value := cost(graph, other)):
                costs[other] = value
                heapq.heappush(queue, (value, other))
    return _Plan(cells, order)
