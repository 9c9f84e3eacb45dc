"""A condition stays in a rule only if chance is unlikely to have done as well."""

import math
from collections.abc import Iterable, Mapping

from rulelearn.search.table.candidates import Candidate, ClassExamples, Step
from rulelearn.tasks.attributes import Attribute

_SHARE_OF_FULL_PRICE = 0.3
"""Conditions overlap, so the best of many is less lucky than their number suggests."""


class Pruner:
    def __init__(self, choices: Mapping[Attribute, int], size: float, strength: float) -> None:
        """More choice and more rows both make luck likelier."""
        share = strength * _SHARE_OF_FULL_PRICE
        self._prices = {attribute: share * math.log2(max(count * size, 1)) for attribute, count in choices.items()}

    def price(self, steps: Iterable[Step]) -> float:
        """The evidence, in bits, that the conditions need."""
        return sum(self._prices[step.condition.attribute] for step in steps)

    def prune(self, rule: Candidate, examples: ClassExamples) -> Candidate:
        """Drop the weakest condition until each, given the others, has evidence above its price.

        A bound that a later one tightens goes last, so that the later one has to prove itself against it.
        """
        while True:
            weak = []
            for step in reversed(rule.steps):
                general = examples.candidate(rule.steps_but(step))
                if (margin := rule.evidence_over(general) - self.price([step])) <= 0:
                    weak.append((_is_tightened(step, rule), margin, general))
            if not weak:
                return rule
            rule = min(weak, key=lambda each: each[:2])[2]


def _is_tightened(step: Step, rule: Candidate) -> bool:
    attribute, operator, _ = step.condition
    alike = [each for each in rule.steps if each.condition[:2] == (attribute, operator)]
    return operator in ("<=", ">") and alike[-1] is not step
