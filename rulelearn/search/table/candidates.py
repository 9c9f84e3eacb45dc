"""The examples of one class, and rules as the sets of them that they cover."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.bitset import Bitset, count, pack
from rulelearn.core.distributions import log_choose
from rulelearn.tasks.attributes import Condition, Nominal


class Step(NamedTuple):
    condition: Condition
    rows: Bitset
    """All rows of the table that pass the condition."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """A conjunction, with what it covers of the rows that were left when it was learned."""

    steps: tuple[Step, ...]
    rows: Bitset
    covered: int
    positives: int
    cost: float
    """The weight of the negatives that it covers, if a positive weighs 1."""

    @property
    def conditions(self) -> list[Condition]:
        return [step.condition for step in self.steps]

    @property
    def wrong(self) -> int:
        return self.covered - self.positives

    @property
    def performance(self) -> float:
        """Laplace's estimate of the rule's precision, by weight."""
        return (self.positives + 1) / (self.positives + self.cost + 2)

    def steps_but(self, dropped: Step) -> list[Step]:
        return [step for step in self.steps if step is not dropped]

    def gain_over(self, general: Self) -> float:
        """FOIL's information gain, in bits."""
        if not self.positives:
            return 0.0
        return self.positives * math.log2(self.positives * general.covered / (self.covered * general.positives))

    def evidence_over(self, general: Self) -> float:
        """How unlikely it is, in bits, that as many random rows of the general rule hold so many positives."""
        if self.positives * general.covered <= general.positives * self.covered:
            return 0.0
        ways = log_choose(general.positives, self.positives) + log_choose(general.wrong, self.wrong)
        exactly = ways - log_choose(general.covered, self.covered)
        # Each further positive is less likely by at least this ratio, so a geometric series bounds the tail.
        excluded = general.positives - self.positives
        ratio = excluded * self.wrong / ((self.positives + 1) * (general.wrong - self.wrong + 1))
        return max(math.log2(1 - ratio) - exactly, 0.0)


@dataclass(frozen=True)
class ClassExamples:
    """The rows that no earlier rule of the list has taken. Those of one class are the positives."""

    rows: Bitset
    positives: Bitset
    is_positive: NDArray[np.bool_]
    """`positives`, row by row. Both include rows that are already taken."""
    weight: float
    """Of a positive, if the mean row weighs 1."""
    rivals: Bitset
    """The negatives: one set for each of the `costs`."""
    costs: NDArray[np.float64]

    @classmethod
    def of(cls, label: int, classes: Nominal, weights: NDArray[np.float64], rows: Bitset) -> Self:
        """`weights` has one for each class."""
        is_positive, relative = classes.codes == label, weights / weights[label]
        costs = np.unique(relative)
        rivals = np.array([pack((relative == cost)[classes.codes] & ~is_positive) for cost in costs])
        return cls(rows, pack(is_positive), is_positive, float(weights[label]), rivals, costs)

    def has_positives(self) -> bool:
        return bool((self.rows & self.positives).any())

    def without(self, *rules: Candidate) -> Self:
        return replace(self, rows=reduce(lambda rows, rule: rows & ~rule.rows, rules, self.rows))

    def candidate(self, steps: Iterable[Step] = ()) -> Candidate:
        steps = tuple(steps)
        return self.tally(reduce(np.bitwise_and, (step.rows for step in steps), self.rows), steps)

    def tally(self, rows: Bitset, steps: tuple[Step, ...] = ()) -> Candidate:
        covered, positives = int(count(rows)), int(count(rows & self.positives))
        if len(self.costs) == 1:
            return Candidate(steps, rows, covered, positives, covered - positives)
        return Candidate(steps, rows, covered, positives, math.fsum(count(rows & self.rivals) * self.costs))
