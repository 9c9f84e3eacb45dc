"""The rules for one class, after RIPPER (Cohen 1995): cover, optimise, and keep what shortens the description."""

from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import attrgetter
from typing import NamedTuple, Self

from rulelearn.core.distributions import log_choose
from rulelearn.learners.rules.covering import cover
from rulelearn.learners.rules.settings import RuleSettings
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
    price: float = 0.0

    def plus(self, rule: Candidate) -> Self:
        rules, price = (*self.rules, self.examples.candidate(rule.steps)), self.price + self.search.price(rule)
        return replace(self, uncovered=self.uncovered.without(rule), rules=rules, price=price)

    def minus(self, rule: Candidate) -> Self:
        rules, price = tuple(each for each in self.rules if each is not rule), self.price - self.search.price(rule)
        return replace(self, uncovered=self.examples.without(*rules), rules=rules, price=price)

    @cached_property
    def bits(self) -> float:
        """The description length: the rules, then which rows are positive of those they cover and of the rest."""
        rest, weight = self.uncovered.rows, self.examples.weight
        sides = map(self.examples.tally, (self.examples.rows & ~rest, rest))
        exceptions = sum(log_choose(weight * (side.positives + side.cost), weight * side.positives) for side in sides)
        return _REDUNDANCY * self.price + exceptions

    def is_shorter_than(self, other: Self) -> bool:
        return self.bits < other.bits - _ROUNDING_BITS


def learn_class(examples: ClassExamples, search: RuleSearch, settings: RuleSettings) -> list[Candidate]:
    """The best rule comes first. The rules of a class stand together, so their order changes no prediction."""
    found = shorten(extend(RuleSet(search, examples, examples), settings.threshold))
    for _ in range(settings.passes):
        optimised = optimise(found)
        if optimised is found:
            break
        found = shorten(extend(optimised, settings.threshold))
    return sorted(found.rules, key=attrgetter("performance"), reverse=True)


def extend(found: RuleSet, threshold: float) -> RuleSet:
    """Cover the positives that are left."""
    return reduce(RuleSet.plus, cover(_Covering(found, found.bits), _Covering.learn_one_rule, threshold), found)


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
        if alone.positives <= alone.cost or others.is_shorter_than(found):
            trace_rule("  drop", alone, others.uncovered)
            found = others
    return found


class _Covering(NamedTuple):
    """What `cover` sees of a growing rule set. It adds the description-length stop."""

    found: RuleSet
    fewest_bits: float

    def has_positives(self) -> bool:
        return self.found.uncovered.has_positives()

    def without(self, rule: Candidate, /) -> "_Covering":
        longer = self.found.plus(rule)
        return _Covering(longer, min(self.fewest_bits, longer.bits))

    def learn_one_rule(self) -> Candidate | None:
        if self.found.bits > self.fewest_bits + _SLACK_BITS:
            trace.info("  the description is over %d bits longer than it has been", _SLACK_BITS)
            return None
        return self.found.search.learn_one_rule(self.found.uncovered)
