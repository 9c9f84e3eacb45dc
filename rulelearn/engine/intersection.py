"""Cyclic joins, as in Generic Join (Ngo, Ré and Rudra): each binding takes its next values from the fewest matches.

No one order suits a triangle on a graph with hubs: whichever edge comes second, n edges may give n² paths. Choosing
for each binding keeps the work within n^1.5, which is how many triangles there can be.
"""

from collections.abc import Iterator, Sequence, Set

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.dictionary import Dictionary
from rulelearn.core.rows import Rows, flagged
from rulelearn.engine.goals import Goal, Lookup
from rulelearn.engine.steps import Layout, Selection, Step, flow, look_up

_FEW_MATCHES = 16
"""Up to so many for the average binding, a choice saves less than the further indexes cost."""


def rivals(goal: Goal, later: Sequence[Goal], bound: Set[str], wanted: Layout) -> list[Lookup]:
    """The later look-ups that could bind the goal's new variables in its place, and lose nothing by running with it.

    Those are all that only test, and any that the plan joins next unless bindings could be merged before it.
    """
    if not _extends(goal, bound):
        return []
    found: list[Lookup] = []
    known, rest = {*bound, *goal.names}, list(later)
    for each in later:
        if isinstance(each, Lookup) and (each.names & goal.names) - bound and _extends(each, bound):
            needed = {*wanted, *(name for other in rest if other is not each for name in other.names)}
            only_tests = needed.isdisjoint(each.names - known)
            if only_tests or (each is rest[0] and goal.names <= needed | each.names):
                found.append(each)
                rest.remove(each)
                known |= each.names
    return found


def _extends(goal: Goal, bound: Set[str]) -> bool:
    """Whether the goal is a join of what is bound with rows at hand."""
    if not isinstance(goal, Lookup) or goal.needs or goal.names <= bound or goal.names.isdisjoint(bound):
        return False
    return goal.source.stored() is not None


class Intersection:
    """Joins with several look-ups. Each binding starts from the one that has the fewest rows for it."""

    def __init__(self, goals: Sequence[Lookup], before: Layout, after: Layout, dictionary: Dictionary) -> None:
        self._routes = [
            _Route([first, *(goal for goal in goals if goal is not first)], before, after, dictionary)
            for first in goals
        ]

    def __call__(self, bindings: Rows) -> Iterator[Rows]:
        planned, *others = self._routes
        costs = planned.costs(bindings)
        if costs.sum() <= _FEW_MATCHES * len(costs):
            yield from flow(planned.steps, bindings)
            return
        choices = np.argmin([costs, *(route.costs(bindings) for route in others)], axis=0)
        for number, route in enumerate(self._routes):
            yield from flow(route.steps, flagged(bindings, choices == number))


class _Route:
    """The look-ups in one order."""

    def __init__(self, goals: Sequence[Lookup], before: Layout, after: Layout, dictionary: Dictionary) -> None:
        self._source, self._key_columns = goals[0].source, goals[0].key_columns(set(before))
        self._keys_of = Selection([goals[0].terms[column] for column in self._key_columns], before, dictionary)
        self.steps: list[Step] = []
        for place, goal in enumerate(goals):
            needed = dict.fromkeys([*after, *(name for each in goals[place + 1 :] for name in sorted(each.names))])
            layout = tuple(name for name in needed if name in before or name in goal.names)
            self.steps.append(look_up(goal, before, layout, dictionary, grouped_by=""))
            before = layout

    def costs(self, bindings: Rows) -> NDArray[np.int64]:
        """The rows that the first look-up would read for each binding."""
        keys, costs = self._keys_of(bindings), np.zeros(bindings.shape[1], np.int64)
        for part in self._source.supply(self._key_columns, keys):
            costs += part.index(self._key_columns).bucket_sizes(keys)
        return costs
