"""A rule's comparison of a variable with a constant, and the places to which that constant could move."""

from dataclasses import replace

import numpy as np

from rulelearn.language.syntax import Comparison, Rule, Variable
from rulelearn.search.coverage import Coverage
from rulelearn.tasks.quantities import comparable
from rulelearn.tasks.thresholds import Scale
from rulelearn.values import order_key


class Bound:
    def __init__(self, rule: Rule, position: int, coverage: Coverage) -> None:
        test = rule.body[position]
        assert isinstance(test, Comparison)
        assert isinstance(test.left, Variable)
        self._rule, self._position, self._test = rule, position, test
        self._sign = 1 if test.operator == ">=" else -1
        rest = replace(rule, body=rule.body[:position] + rule.body[position + 1 :])
        examples, codes = coverage.values(rest, test.left).columns
        order = comparable(codes, coverage.task.dictionary, isinstance(test.right, str))
        known = np.flatnonzero(~np.isnan(order))
        _, firsts, ranks = np.unique(order[known], return_index=True, return_inverse=True)
        self._values = [order_key(each)[1] for each in coverage.task.dictionary.decode_all(codes[known[firsts]])]
        self.reach = np.full(len(coverage.task.examples), -np.inf)
        """For each example, how far its values go in the direction of the test, as a rank."""
        np.maximum.at(self.reach, examples[known], self._sign * ranks)

    def moved(self, included: float, excluded: float) -> Rule:
        """The rule with its threshold between two reaches. With nothing to exclude, it is just short of the first."""
        last = int(self._sign * included)
        beyond = int(self._sign * excluded) if np.isfinite(excluded) else last - self._sign
        threshold = self._values[last]
        if 0 <= beyond < len(self._values):
            low, high = (self._values[each] for each in sorted((last, beyond)))
            found = Scale(self._values).threshold(low, high)
            threshold = threshold if found == low else found
        body = list(self._rule.body)
        body[self._position] = replace(self._test, right=threshold)
        return replace(self._rule, body=tuple(body))


def bound_positions(rule: Rule) -> list[int]:
    tests = ((position, each) for position, each in enumerate(rule.body) if isinstance(each, Comparison))
    return [
        position
        for position, test in tests
        if test.operator in (">=", "<=") and isinstance(test.left, Variable) and not isinstance(test.right, Variable)
    ]


def centred(rule: Rule, coverage: Coverage) -> Rule:
    """The same examples covered, by thresholds that lie in the gaps and not on the outermost values."""
    covered = coverage.covered(rule)
    for position in bound_positions(rule) if covered.any() else ():
        bound = Bound(rule, position, coverage)
        rule = bound.moved(bound.reach[covered].min(), bound.reach[~covered].max(initial=-np.inf))
    return rule
