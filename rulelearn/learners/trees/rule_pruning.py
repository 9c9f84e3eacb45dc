"""Rule post-pruning: each path becomes a rule, and loses the conditions that it does better without."""

import functools
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from rulelearn.core.bitset import Bitset, count, pack, unpack
from rulelearn.learners.decision_list import Decision, Entry, tallied, with_default
from rulelearn.learners.trees.nodes import Node, leaf_for
from rulelearn.learners.trees.outcomes import classes_of
from rulelearn.learners.trees.paths import Conditions, whole_paths
from rulelearn.learners.trees.pruning import pessimistic_error
from rulelearn.search.budget import Run
from rulelearn.tasks.attributes import Condition
from rulelearn.tasks.tabular import TabularTask

_CONDITIONS_KEPT = 512


class _Pruned(NamedTuple):
    conditions: Conditions
    label: int
    error: float


def pruned_rules(task: TabularTask, root: Node, confidence: float, run: Run) -> list[Entry]:
    """The pruned rules, the most reliable first, and a default for the rows that they leave."""
    rows = _Rows(task, confidence)
    rules = [_generalised(rows, conditions, label, run) for conditions, label in whole_paths(root)]
    decisions, left = [], rows.all
    for conditions, label, _ in sorted(rules, key=lambda rule: rule.error):
        taken = left & rows.passing(conditions)
        size, wrong = rows.tally(taken, label)
        if conditions and 2 * wrong < size:
            decisions.append(Decision(label, conditions))
            left = left & ~taken
    rest = leaf_for(classes_of(task).take(np.flatnonzero(unpack(left, len(task.view)))).sums(), root.label)
    return tallied(with_default(decisions, rest.label), task.classes, task.weights)


class _Rows:
    def __init__(self, task: TabularTask, confidence: float) -> None:
        self.all = pack(np.ones(len(task.view), bool))
        self._confidence, self._weights = confidence, task.weights
        self._of_class = [pack(task.classes.codes == label) for label in range(len(task.classes.values))]
        self._of_condition = functools.lru_cache(_CONDITIONS_KEPT)(Condition.rows)

    def passing(self, conditions: Conditions) -> Bitset:
        return functools.reduce(np.bitwise_and, map(self._of_condition, conditions), self.all)

    def passing_all_but_each(self, conditions: Conditions) -> list[Bitset]:
        sets = [self._of_condition(each) for each in conditions]
        before = accumulate(sets[:-1], np.bitwise_and, initial=self.all)
        after = list(accumulate(reversed(sets[1:]), np.bitwise_and, initial=self.all))
        return [earlier & later for earlier, later in zip(before, reversed(after), strict=True)]

    def tally(self, rows: Bitset, label: int) -> tuple[float, float]:
        """How many rows there are, and how many of another class."""
        return self._weigh(rows), self._weigh(rows & ~self._of_class[label])

    def _weigh(self, rows: Bitset) -> float:
        return float(count(rows) if self._weights is None else self._weights @ unpack(rows, len(self._weights)))

    def error(self, rows: Bitset, label: int) -> float:
        return pessimistic_error(*self.tally(rows, label), self._confidence)


def _generalised(rows: _Rows, conditions: Conditions, label: int, run: Run) -> _Pruned:
    """Drops the least useful condition for as long as the estimated error does not rise."""
    error = rows.error(rows.passing(conditions), label)
    while conditions and not run.is_overdue:
        errors = [rows.error(each, label) for each in rows.passing_all_but_each(conditions)]
        if min(errors) > error:
            break
        error = min(errors)
        place = errors.index(error)
        conditions = conditions[:place] + conditions[place + 1 :]
    return _Pruned(conditions, label, error)
