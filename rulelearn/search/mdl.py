"""Description length: a rule is worth keeping if it takes fewer bits to state than the labels that it explains."""

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.language.syntax import Atom, Comparison, Literal, Rule, Variable, atoms
from rulelearn.tasks.bias import Bias, Slot

Counts: TypeAlias = NDArray[np.float64] | float

_DISCOUNT = 0.6
"""A body says the same in any order and under any names, so a plain code for it is too long by about this factor."""


class Costs:
    """The bits that it takes to state the parts of a rule, within a bias."""

    rule = 2.0

    def __init__(self, bias: Bias) -> None:
        self.literal = _DISCOUNT * (math.log2(len(bias.body) + 1) + 3)
        self._slots = bias.slots

    def constant(self, slot: Slot) -> float:
        return _DISCOUNT * math.log2(slot.size + 1)

    def of_literal(self, literal: Literal) -> float:
        if isinstance(literal, Comparison):
            return self.literal + (0.5 if isinstance(literal.right, Variable) else 2.0)
        (atom,) = atoms(literal)
        return self.literal + self._constants(atom) + (atom is not literal)

    def of_rule(self, rule: Rule) -> float:
        return self.rule + self._constants(rule.head) + sum(map(self.of_literal, rule.body))

    def _constants(self, atom: Atom) -> float:
        arguments = zip(atom.terms, self._slots[atom.predicate], strict=True)
        return sum(self.constant(slot) for term, slot in arguments if not isinstance(term, Variable))


@dataclass(frozen=True)
class Labels:
    """So many examples to explain. Each method is given what a rule covers of them, as numbers or as arrays."""

    positives: int
    negatives: int
    are_presumed: bool
    """Whether some negatives may be true, so that a right rule can cover more of them than of the positives."""

    def bits(self, right: Counts, wrong: Counts) -> Counts:
        """The bits that it takes to correct what the rules predict."""
        covered = _entropy(wrong, right) if self.are_presumed else _exceptions(wrong, right)
        return covered + _exceptions(self.positives - right, self.negatives - wrong)

    def saving(self, right: Counts, wrong: Counts) -> Counts:
        return self.bits(0.0, 0.0) - self.bits(right, wrong)

    def gain(self, right: Counts, wrong: Counts) -> Counts:
        """FOIL's information gain over the empty body. It favours purity, so it suits a rule that will still grow."""
        before = (self.positives + 0.5) / (self.positives + self.negatives + 1)
        gain: Counts = right * np.log2((right + 0.5) / (right + wrong + 1) / before)
        return gain

    def performance(self, right: int, wrong: int) -> float:
        """Laplace's estimate of precision. Presumed negatives weigh no more, together, than the positives."""
        weight = min(1.0, self.positives / max(1, self.negatives)) if self.are_presumed else 1.0
        return (right + 1) / (right + weight * wrong + 2)


def _entropy(some: Counts, others: Counts) -> Counts:
    total = some + others + 1e-9
    bits: Counts = -some * np.log2(np.abs(some) / total + 1e-12) - others * np.log2(np.abs(others) / total + 1e-12)
    return bits


def _exceptions(wrong: Counts, right: Counts) -> Counts:
    """A prediction that is wrong more often than right must not become cheap by being reliably wrong."""
    return np.where(wrong > right, 2.0 * wrong, _entropy(wrong, right))
