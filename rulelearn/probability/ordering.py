"""The order in which to eliminate variables, which decides the size of the largest table."""

import heapq
import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from rulelearn.errors import LimitError
from rulelearn.probability.nodes import MAX_CELLS, Nodes

_MOST_CELLS_IN_ALL = 8 * MAX_CELLS
"""At worst, the result of every step is held until the last."""
_CELLS_WORTH_A_STEP = 5000
"""About what NumPy multiplies in the time that the quickest order takes to choose one variable."""
_QUESTIONS = 8
"""How many a network's own order is expected to serve, and so how much more it may cost than that of one."""


class _Plan(NamedTuple):
    cells: float
    """Of all steps together. Infinite if one would not fit."""
    order: list[str]


_NO_PLAN = _Plan(math.inf, [])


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
        """Twice the number of pairs of variables that it would join. The size of its table breaks ties."""
        if (cells := self.cells(name)) == math.inf:
            return math.inf
        near = self.neighbours[name]
        return sum([len(near - self.neighbours[one]) for one in near]) - len(near) + cells / MAX_CELLS

    def beside_fill(self, name: str) -> set[str]:
        """The variables whose fill falls when this one is eliminated."""
        near = self.neighbours[name]
        pairs = [(one, other) for one in near for other in near - self.neighbours[one] if one < other]
        return {each for one, other in pairs for each in self.neighbours[one] & self.neighbours[other]}

    def eliminate(self, name: str) -> set[str]:
        near = self.neighbours.pop(name)
        for other in near:
            joined = self.neighbours[other]
            joined |= near
            joined.remove(name)
            joined.remove(other)
        return near


class NetworkOrder:
    """A good order for a whole network, found once. Any part of the network can be eliminated in it too."""

    def __init__(self, nodes: Nodes) -> None:
        self._nodes = nodes

    def among(self, names: Collection[str]) -> list[str]:
        """Empty if the network has no order that fits, or if these are too few to be worth finding it."""
        return [name for name in self._order if name in names] if len(names) * _QUESTIONS >= len(self._nodes) else []

    @cached_property
    def _order(self) -> list[str]:
        sizes = {name: len(node.states) for name, node in self._nodes.items() if len(node.states) > 1}
        scopes = [[name for name in node.family if name in sizes] for node in self._nodes.values()]
        quick = _fewest_neighbours(_Graph(scopes, sizes), ())
        return _improved(quick, scopes, sizes, (), _CELLS_WORTH_A_STEP / _QUESTIONS).order


def elimination_order(
    scopes: Collection[Collection[str]],
    sizes: Mapping[str, int],
    kept: Collection[str],
    known: NetworkOrder | None = None,
) -> list[str]:
    """The quickest heuristic order if that is cheap, and else the best of the network's own and some others."""
    best = _fewest_neighbours(_Graph(scopes, sizes), kept)
    if known and best.cells > _HEURISTICS[0][0] * _CELLS_WORTH_A_STEP * len(sizes) and (order := known.among(sizes)):
        best = min(best, _costed([name for name in order if name not in kept], scopes, sizes))
    best = _improved(best, scopes, sizes, kept, _CELLS_WORTH_A_STEP)
    if best.cells > _MOST_CELLS_IN_ALL or math.prod(sizes[name] for name in kept) > MAX_CELLS:
        message = f"exact inference would not fit in memory: the limit is {MAX_CELLS:,} numbers in a table"
        message += f", and {_MOST_CELLS_IN_ALL:,} in all"
        hint = "network.estimate(variable, evidence) gives a posterior by likelihood weighting, with its standard error"
        raise LimitError(message, hint=hint)
    return best.order


def _improved(
    best: _Plan, scopes: Collection[Collection[str]], sizes: Mapping[str, int], kept: Collection[str], worth: float
) -> _Plan:
    """Each heuristic is tried only while it can pay, if the time to choose a variable is `worth` so many cells."""
    for effort, plan in _HEURISTICS:
        if best.cells <= effort * worth * len(sizes):
            break
        best = min(best, plan(_Graph(scopes, sizes), kept))
    return best


def _costed(order: Sequence[str], scopes: Iterable[Collection[str]], sizes: Mapping[str, int]) -> _Plan:
    """Bucket elimination on the scopes alone."""
    rank = (dict.fromkeys(sizes, len(order)) | dict(zip(order, range(len(order)), strict=True))).__getitem__
    buckets, cells = [set[str]() for _ in range(len(order) + 1)], 0
    for scope in filter(None, scopes):
        buckets[min(map(rank, scope))].update(scope)
    for name, bucket in zip(order, buckets, strict=False):
        if (size := math.prod(map(sizes.__getitem__, bucket))) > MAX_CELLS:
            return _NO_PLAN
        cells += size
        bucket.remove(name)
        if bucket:
            buckets[min(map(rank, bucket))] |= bucket
            bucket.clear()
    return _Plan(cells, list(order)) if cells <= _MOST_CELLS_IN_ALL else _NO_PLAN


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
                    return _NO_PLAN
                order.append(name)
                ready += sorted(graph.eliminate(name))
    return _Plan(cells, order)


def _sweep(graph: _Graph, kept: Collection[str]) -> _Plan:
    """From the last variable met back to the first. On a grid this needs far less than any greedy order."""
    order, cells = [name for name in reversed(graph.neighbours) if name not in kept], 0.0
    for name in order:
        if (cells := cells + graph.cells(name)) == math.inf:
            return _NO_PLAN
        graph.eliminate(name)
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
            return _NO_PLAN
        del costs[name]
        order.append(name)
        cells += graph.cells(name)
        further = () if cost is _Graph.cells else graph.beside_fill(name)
        for other in graph.eliminate(name).union(further):
            if other in costs and costs[other] != (value := cost(graph, other)):
                costs[other] = value
                heapq.heappush(queue, (value, other))
    return _Plan(cells, order)


_HEURISTICS: tuple[tuple[int, Callable[[_Graph, Collection[str]], _Plan]], ...] = (
    (2, partial(_greedy, cost=_Graph.cells)),
    (4, _sweep),
    (8, partial(_greedy, cost=_Graph.fill)),
)
"""Each with the effort, in multiples of the quickest order's, that it must be able to save."""
