"""The rules for one class, after RIPPER (Cohen 1995): cover, optimise, and keep what shortens the description."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import attrgetter
from typing import Self

import numpy as np

from rulelearn.core.distributions import log_choose
from rulelearn.learners.rules.covering import cover
from rulelearn.learners.rules.losses import LogLoss
from rulelearn.progress import trace
from rulelearn.search.table.candidates import Candidate, ClassExamples
from rulelearn.search.table.one_rule import RuleSearch, trace_rule

_SLACK_BITS = 64
"""How far covering may go past the shortest description so far, in the hope of a better rule."""

_REDUNDANCY = 0.5
"""Many rule sets say the same thing, so one is charged for only this share of its conditions' price."""

_ROUNDING_BITS = 1e-6


@dataclass(frozen=True)
class RuleSet:
    """Rules, each with all that it covers of the examples, and the examples that none of them covers."""

    search: RuleSearch
    examples: ClassExamples
    uncovered: ClassExamples
    rules: tuple[Candidate, ...] = ()
    fewest_bits: float = math.inf
    """Of the sets that this one has grown from, less what the rules since then should have gained."""
    standard_errors: float = 0.0
    """What each rule should gain. On a large table, covering would go on with rules too slight to be kept."""

    def has_positives(self) -> bool:
        return self.uncovered.has_positives()

    def learn_one_rule(self) -> Candidate | None:
        if self.bits > self.fewest_bits + _SLACK_BITS:
            trace.info("  the description is over %d bits longer than it has been", _SLACK_BITS)
            return None
        return self.search.learn_one_rule(self.uncovered)

    def plus(self, rule: Candidate) -> Self:
        rules = (*self.rules, self.examples.candidate(rule.steps))
        error = LogLoss.standard_error(np.array([(side.right, side.wrong) for side in self._sides]).T)
        fewest = min(self.fewest_bits, self.bits) - self.standard_errors * error
        return replace(self, uncovered=self.uncovered.without(rule), rules=rules, fewest_bits=fewest)

    without = plus
    """To `cover` this is the examples, and to keep a rule is to go on without those that it covers."""

    def minus(self, rule: Candidate) -> Self:
        rules = tuple(each for each in self.rules if each is not rule)
        return replace(self, uncovered=self.examples.without(*rules), rules=rules)

    @cached_property
    def _sides(self) -> list[Candidate]:
        return [self.examples.tally(each) for each in (self.examples.rows & ~self.uncovered.rows, self.uncovered.rows)]

    @cached_property
    def bits(self) -> float:
        """The description length: the rules, then which rows are positive of those they cover and of the rest."""
        price = self.search.pruner.price(step for rule in self.rules for step in rule.steps)
        return _REDUNDANCY * price + sum(log_choose(side.covered, side.right) for side in self._sides)

    def is_shorter_than(self, other: Self) -> bool:
        return self.bits < other.bits - _ROUNDING_BITS


def learn_class(
    examples: ClassExamples, search: RuleSearch, passes: int, standard_errors: float = 0
) -> list[Candidate]:
    """The best rule comes first. The rules of a class stand together, so their order changes no prediction."""
    found = shorten(extend(RuleSet(search, examples, examples, standard_errors=standard_errors)))
    for _ in range(passes):
        optimised = optimise(found)
        if optimised is found:
            break
        found = shorten(extend(optimised))
    return sorted(found.rules, key=attrgetter("performance"), reverse=True)


def extend(found: RuleSet) -> RuleSet:
    """Cover the positives that are left."""
    rules = cover(replace(found, fewest_bits=math.inf), RuleSet.learn_one_rule, found.search.settings.threshold)
    return reduce(RuleSet.plus, rules, found)


def optimise(found: RuleSet) -> RuleSet:
    """Learn each rule again on the rows that the others leave, and keep the variant that describes them best."""
    for rule in found.rules:
        others = found.minus(rule)
        for variant in found.search.variants(rule, others.uncovered):
            if (rival := others.plus(variant)).is_shorter_than(found):
                trace_rule("  optimise to", variant, others.uncovered)
                found = rival
    return found


def shorten(found: RuleSet) -> RuleSet:
    """From the last rule up, drop each that lengthens the description or is no more right than wrong on its own."""
    for rule in reversed(found.rules):
        others = found.minus(rule)
        alone = others.uncovered.candidate(rule.steps)
        if alone.right <= alone.wrong or others.is_shorter_than(found):
            trace_rule("  drop", alone, others.uncovered)
            found = others
    return found
