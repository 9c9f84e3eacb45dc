"""Many decision diagrams as one arithmetic circuit, which is weighed again and again as the probabilities change."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.probability.compilation import Compiled
from rulelearn.probability.decisions import FALSE, TRUE
from rulelearn.probability.ground import GroundChoice

Floats: TypeAlias = NDArray[np.float64]


class _Level(NamedTuple):
    """The edges out of all nodes of one height, in order of node."""

    parents: NDArray[np.intp]
    children: NDArray[np.intp]
    slots: NDArray[np.intp]
    firsts: NDArray[np.intp]


class Circuit:
    """Each edge is weighed by a slot in an array of probabilities. Add every formula before weighing any."""

    def __init__(self, first_slot: Callable[[GroundChoice], int]) -> None:
        self._first_slot = first_slot
        self._heights = [0, 0]
        self._edges: list[tuple[int, int, int, int]] = []
        self._roots: list[int] = []

    def add(self, compiled: Compiled, formula: int) -> None:
        diagrams, reached, pending = compiled.diagrams, {FALSE, TRUE, formula}, [formula] * (formula > TRUE)
        for node in pending:
            pending += (fresh := set(diagrams.cases(node, diagrams.first_variable(node))) - reached)
            reached |= fresh
        numbers = {FALSE: FALSE, TRUE: TRUE}
        for node in sorted(pending):  # children come first
            variable = diagrams.first_variable(node)
            children = [numbers[each] for each in diagrams.cases(node, variable)]
            numbers[node] = len(self._heights)
            self._heights.append(height := 1 + max(self._heights[each] for each in children))
            slots = enumerate(children, self._first_slot(compiled.ground_choices[variable]))
            self._edges += [(height, numbers[node], child, slot) for slot, child in slots if child != FALSE]
        self._roots.append(numbers[formula])

    def log_probabilities(self, probabilities: Floats) -> Floats:
        """Of each formula."""
        return self._upward(_log(probabilities))[self._roots]

    def expect(self, probabilities: Floats, weights: Floats) -> tuple[Floats, float]:
        """How often each slot is expected to be drawn, given that the formulas hold, and their log-likelihood.

        A draw that makes no difference on a path is not counted there, which leaves EM's fixed points as they are.
        """
        values = self._upward(logs := _log(probabilities))
        flows, counts = np.bincount(self._roots, weights, len(values)), np.zeros(len(logs))
        totals = np.where(np.isfinite(values), values, 0)
        for parents, children, slots, _ in reversed(self._levels):
            shares = flows[parents] * np.exp(logs[slots] + values[children] - totals[parents])
            np.add.at(flows, children, shares)
            np.add.at(counts, slots, shares)
        return counts, float(weights @ values[self._roots])

    def _upward(self, logs: Floats) -> Floats:
        values = np.zeros(len(self._heights))
        values[FALSE] = -np.inf
        for parents, children, slots, firsts in self._levels:
            values[parents[firsts]] = np.logaddexp.reduceat(logs[slots] + values[children], firsts)
        return values

    @cached_property
    def _levels(self) -> list[_Level]:
        edges = np.array(sorted(self._edges), np.intp).reshape(-1, 4)
        parts = np.split(edges, np.flatnonzero(np.diff(edges[:, 0])) + 1) if len(edges) else []
        columns = (each.T for each in parts)
        return [_Level(own, below, slots, np.unique(own, return_index=True)[1]) for _, own, below, slots in columns]


def _log(probabilities: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(probabilities)
