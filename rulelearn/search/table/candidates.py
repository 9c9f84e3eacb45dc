"""The weighted examples of one class, and rules as the sets of them that they cover."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.bitset import Bitset, count, pack, unpack
from rulelearn.core.distributions import log_choose
from rulelearn.search.objective import foil_gain, laplace
from rulelearn.tasks.attributes import Condition, Floats

_WEIGHT_UNIT = 2.0**-20


class Weights:
    """What each row weighs. A row of weight 2 is two rows, to every count that the search makes."""

    def __init__(self, of_rows: Floats) -> None:
        # Multiples of a power of two add up exactly, in any order, so that ties are ties on every machine.
        self.of_rows = np.ceil(of_rows / _WEIGHT_UNIT) * _WEIGHT_UNIT
        self.total = float(self.of_rows.sum())
        self._are_ones = bool((self.of_rows == 1).all())

    def of(self, rows: Bitset) -> float:
        if self._are_ones:
            return float(count(rows))
        return float(np.einsum("i,i", self.of_rows, unpack(rows, len(self.of_rows))))


class Step(NamedTuple):
    condition: Condition
    rows: Bitset
    """All rows of the table that pass the condition."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """A conjunction, with what it covers of the rows that were left when it was learned."""

    steps: tuple[Step, ...]
    rows: Bitset
    right: float
    """The weight of the positives among those rows."""
    wrong: float

    @property
    def conditions(self) -> list[Condition]:
        return [step.condition for step in self.steps]

    @property
    def covered(self) -> float:
        return self.right + self.wrong

    @property
    def performance(self) -> float:
        return laplace(self.right, self.wrong)

    def steps_but(self, dropped: Step) -> list[Step]:
        return [step for step in self.steps if step is not dropped]

    def gain_over(self, general: Self) -> float:
        return float(foil_gain(self.right, self.wrong, general.right, general.wrong, prior=0)) if self.right else 0.0

    def evidence_over(self, general: Self) -> float:
        """How unlikely it is, in bits, that as many random rows of the general rule hold so many positives."""
        if self.right * general.covered <= general.right * self.covered:
            return 0.0
        ways = log_choose(general.right, self.right) + log_choose(general.wrong, self.wrong)
        exactly = ways - log_choose(general.covered, self.covered)
        # Each further positive is less likely by at least this ratio, so a geometric series bounds the tail.
        ratio = (general.right - self.right) * self.wrong / ((self.right + 1) * (general.wrong - self.wrong + 1))
        return max(math.log2(1 - ratio) - exactly, 0.0)


@dataclass(frozen=True)
class ClassExamples:
    """The rows that no earlier rule of the list has taken. Those of one class are the positives."""

    rows: Bitset
    positives: Bitset
    statistics: Floats
    """For each row, its weight as a negative and as a positive. Like `positives`, it has rows that are taken."""
    weights: Weights
    min_right: float
    """The least weight of positives that a rule must cover."""

    @classmethod
    def of(
        cls, is_positive: NDArray[np.bool_], weights: Weights, rows: Bitset, min_right: float = _WEIGHT_UNIT
    ) -> Self:
        statistics = np.column_stack([weights.of_rows * ~is_positive, weights.of_rows * is_positive])
        return cls(rows, pack(is_positive), statistics, weights, min_right)

    def has_positives(self) -> bool:
        return bool((self.rows & self.positives).any())

    def without(self, *rules: Candidate) -> Self:
        return replace(self, rows=reduce(lambda rows, rule: rows & ~rule.rows, rules, self.rows))

    def candidate(self, steps: Iterable[Step] = ()) -> Candidate:
        steps = tuple(steps)
        return self.tally(reduce(np.bitwise_and, (step.rows for step in steps), self.rows), steps)

    def tally(self, rows: Bitset, steps: tuple[Step, ...] = ()) -> Candidate:
        right = self.weights.of(rows & self.positives)
        return Candidate(steps, rows, right, self.weights.of(rows) - right)
