"""Description length: a rule is worth keeping if it takes fewer bits to state than the labels that it explains."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.kernel import inlined, kernel
from rulelearn.language.syntax import Atom, Comparison, Literal, Rule, Variable, atoms
from rulelearn.search.bindings import Mask, weigh
from rulelearn.search.objective import label_bits, laplace
from rulelearn.tasks.bias import Bias, Slot

Floats: TypeAlias = NDArray[np.float64]

CONSISTENCY_BITS = 12.0
"""The prior odds that labels have no noise, in bits. A handful of examples could pay for no rule without them."""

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


class Labels(NamedTuple):
    """The weight of the examples to explain."""

    positives: float
    negatives: float
    are_presumed: bool
    """Whether some negatives may be true, so that a right rule can cover more of them than of the positives."""

    def performance(self, right: float, wrong: float) -> float:
        """Presumed negatives weigh no more, together, than the positives."""
        return laplace(right, wrong * (min(1.0, self.positives / max(1, self.negatives)) if self.are_presumed else 1.0))


@inlined
def error_bits(labels: Labels, right: float, wrong: float) -> float:
    """What it takes to correct the predictions of rules that cover so many positives and negatives."""
    covered = label_bits(wrong, right) if labels.are_presumed else _exceptions(wrong, right)
    return covered + _exceptions(labels.positives - right, labels.negatives - wrong)


@inlined
def _exceptions(wrong: float, right: float) -> float:
    """A prediction that is wrong more often than right must not become cheap by being reliably wrong."""
    return 2.0 * wrong if wrong > right else label_bits(wrong, right)


@dataclass(frozen=True, eq=False)
class Goal:
    """The positives that a rule is to explain, and its limits. The best rule saves most bits, net of its own."""

    positives: Mask
    labels: Labels
    guard_bits: Floats
    """For each head variable, the cost of a literal that only makes it safe: infinite if there is none."""
    tolerance: float = math.inf
    """How many negatives a rule may cover for each positive."""
    least_right: int = 1
    most_bits: float = math.inf
    most_literals: float = math.inf
    weights: Floats | None = None
    """Of every example. One of weight 2 is two examples, to every count that the search makes."""
    _bounds: dict[float, Floats] = field(default_factory=dict, init=False)

    def weigh(self, examples: Mask) -> float:
        return weigh(examples, self.weights)

    def saving(self, right: float, wrong: float, bits: float) -> float:
        if right < self.least_right or bits >= self.most_bits or wrong > self.tolerance * right:
            return -math.inf
        return error_bits(self.labels, 0, 0) - error_bits(self.labels, right, wrong) - bits

    def bound(self, right: float, bits: float) -> float:
        """No specialisation saves more than one that loses every negative and no positive, at no cost."""
        return self.saving(right, 0, bits)

    def bounds(self, scale: float) -> Floats:
        """For each whole weight of positives in a sample, in which a unit stands for `scale`."""
        if scale not in self._bounds:
            self._bounds[scale] = bounds = np.empty(math.ceil(self.labels.positives / scale) + 2)
            _fill_bounds.sized(10 * len(bounds))(self.labels, float(scale), bounds)
            bounds[: math.ceil(self.least_right / scale)] = -math.inf
        return self._bounds[scale]


@kernel
def _fill_bounds(labels: Labels, scale: float, bounds: Floats) -> None:
    unexplained = error_bits(labels, 0.0, 0.0)
    for count in range(len(bounds)):
        bounds[count] = unexplained - error_bits(labels, min(count * scale, labels.positives), 0.0)
