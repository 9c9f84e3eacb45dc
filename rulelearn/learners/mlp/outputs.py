"""How the output units stand for a target: a class, or a quantity."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from rulelearn.learners.mlp.network import Array, Head
from rulelearn.tasks.attributes import Nominal, Numeric
from rulelearn.values import Value


@dataclass(frozen=True)
class Classes:
    """A unit for each class; but of two classes only the second has one, and the first is its complement."""

    name: str
    values: Sequence[Value]

    @property
    def with_units(self) -> Sequence[Value]:
        return self.values[1:] if len(self.values) == 2 else self.values

    @property
    def width(self) -> int:
        return len(self.with_units)

    def kind(self, loss: str) -> str:
        if loss == "squared":
            return "sigmoid"
        return "logistic" if len(self.values) == 2 else "softmax"


@dataclass(frozen=True)
class Quantity:
    """One linear unit, which gives the number in standard deviations from the mean."""

    name: str
    mean: float
    deviation: float
    width = 1

    def kind(self, loss: str) -> str:
        return "linear"


Output: TypeAlias = Classes | Quantity


def output_for(target: Nominal | Numeric) -> Output:
    if isinstance(target, Numeric):
        is_constant = target.numbers.min() == target.numbers.max()
        mean, deviation = (target.numbers[0], 0) if is_constant else (target.numbers.mean(), target.numbers.std())
        return Quantity(target.name, float(mean), float(deviation))
    return Classes(target.name, target.narrowed().values)


def wanted_values(output: Output, target: Nominal | Numeric) -> Array:
    """For each row, what the output's units should give."""
    if isinstance(output, Quantity):
        assert isinstance(target, Numeric)
        return ((target.numbers - output.mean) / (output.deviation or 1)).astype(np.float32)[:, None]
    assert isinstance(target, Nominal)
    return np.equal.outer(target.recoded(output.with_units), np.arange(output.width)).astype(np.float32)


def heads_of(outputs: Sequence[Output], loss: str) -> tuple[Head, ...]:
    ends = np.cumsum([each.width for each in outputs]).tolist()
    return tuple(Head(each.kind(loss), slice(end - each.width, end)) for each, end in zip(outputs, ends, strict=True))
