"""A probabilistic program without variables: what grounding gives, and inference takes."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple, TypeAlias

from rulelearn.errors import Origin, ProgramError
from rulelearn.language.printer import show
from rulelearn.language.syntax import Choice, Predicate
from rulelearn.values import Value

Fact: TypeAlias = tuple[Predicate, tuple[Value, ...]]

_SLACK = 1e-6
"""By this much, rounded probabilities may exceed 1."""
_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class GroundChoice:
    """A choice under one binding of its variables. It is drawn independently of every other."""

    choice: Choice
    binding: Mapping[str, Value]
    chances: tuple[Decimal, ...]
    """Of each outcome, and last of none. Decimals do not underflow."""


class Clause(NamedTuple):
    """One way for a fact to hold. What is certain has been left out of it."""

    present: tuple[Fact, ...] = ()
    absent: tuple[Fact, ...] = ()
    ground_choice: GroundChoice | None = None
    outcome: int = 0

    @property
    def facts(self) -> tuple[Fact, ...]:
        return (*self.present, *self.absent)


GroundProgram: TypeAlias = Mapping[Fact, Sequence[Clause]]
"""A fact that it does not list never holds."""


def chances(probabilities: Sequence[Value], origin: Origin | None) -> tuple[Decimal, ...]:
    """The probabilities of a choice's outcomes, checked, and what they leave for none."""
    for each in probabilities:
        if isinstance(each, str) or not 0 <= each <= 1:
            raise ProgramError(f"a probability is a number from 0 to 1, not {show(each)}", origin)
    total = math.fsum(map(float, probabilities))
    if total > 1 + _SLACK:
        raise ProgramError(f"the probabilities of these outcomes add up to {total:.8g}, which is more than 1", origin)
    given = [Decimal(str(each)) for each in probabilities]
    if total > 1 - _ROUNDING:
        return (*(each / sum(given) for each in given), Decimal(0))
    return (*given, 1 - sum(given, Decimal(0)))
