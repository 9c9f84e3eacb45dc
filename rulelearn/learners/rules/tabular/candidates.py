"""The examples of one class, and rules as the sets of them that they cover."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.bitset import Bitset, count
from rulelearn.tasks.attributes import Condition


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

    @property
    def conditions(self) -> list[Condition]:
        return [step.condition for step in self.steps]

    @property
    def wrong(self) -> int:
        return self.covered - self.positives

    @property
    def performance(self) -> float:
        """Laplace's estimate of the rule's precision."""
        return (self.positives + 1) / (self.covered + 2)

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
        ways = _log_choose(general.positives, self.positives) + _log_choose(general.wrong, self.wrong)
        exactly = ways - _log_choose(general.covered, self.covered)
        # Each further positive is less likely by at least this ratio, so a geometric series bounds the tail.
        excluded = general.positives - self.positives
        ratio = excluded * self.wrong / ((self.positives + 1) * (general.wrong - self.wrong + 1))
        return max(-(exactly - math.log(1 - ratio)) / math.log(2), 0.0)


@dataclass(frozen=True)
class ClassExamples:
    """The rows that no earlier rule of the list has taken. Those of one class are the positives."""

    rows: Bitset
    positives: Bitset
    is_positive: NDArray[np.bool_]
    """`positives`, row by row. Both include rows that are already taken."""

    def has_positives(self) -> bool:
        return bool((self.rows & self.positives).any())

    def without(self, rule: Candidate, /) -> Self:
        return replace(self, rows=self.rows & ~rule.rows)

    def candidate(self, steps: Iterable[Step] = ()) -> Candidate:
        steps = tuple(steps)
        rows = reduce(np.bitwise_and, (step.rows for step in steps), self.rows)
        return Candidate(steps, rows, int(count(rows)), int(count(rows & self.positives)))


def _log_choose(total: int, chosen: int) -> float:
    return math.lgamma(total + 1) - math.lgamma(chosen + 1) - math.lgamma(total - chosen + 1)
