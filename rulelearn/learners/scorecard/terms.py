"""A rule of a scorecard, before it has its points."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from rulelearn.core.bitset import Bitset, unpack
from rulelearn.tasks.attributes import Attribute, Condition, Floats, Numeric
from rulelearn.values import Number


class Ramp(NamedTuple):
    """How far a number lies past the knot. It stops growing at the limit, beyond which no row was seen."""

    attribute: Numeric
    knot: Number
    limit: Number

    @property
    def condition(self) -> Condition:
        return Condition(self.attribute, ">" if self.limit > self.knot else "<=", self.knot)

    def distances(self) -> Floats:
        low, high = sorted((float(self.knot), float(self.limit)))
        distances: Floats = np.abs(self.attribute.numbers.clip(low, high) - float(self.knot))
        return distances


class Term(NamedTuple):
    conditions: tuple[Condition, ...]
    output: int = 0
    """Which score it adds to. Only with more than two classes are there several."""
    ramp: Ramp | None = None
    """If its points are so many for each unit of a number."""

    @property
    def tests(self) -> tuple[Condition, ...]:
        """The conditions, with that of the ramp."""
        if self.ramp is None or self.ramp.condition in self.conditions:
            return self.conditions
        return (*self.conditions, self.ramp.condition)

    def rows(self) -> Bitset:
        return reduce(np.bitwise_and, (each.rows() for each in self.tests))

    def values(self, rows: Bitset, size: int) -> Floats:
        """For each row, how many times it gets the points. `rows` are those that pass the tests."""
        passes = unpack(rows, size)
        return np.where(passes, self.ramp.distances(), 0.0) if self.ramp else passes.astype(np.float64)

    def of(self, attributes: dict[Attribute, Attribute]) -> "Term":
        """The same rule about other rows."""
        conditions = tuple(each._replace(attribute=attributes[each.attribute]) for each in self.conditions)
        if self.ramp and isinstance(attribute := attributes[self.ramp.attribute], Numeric):
            return Term(conditions, self.output, self.ramp._replace(attribute=attribute))
        return Term(conditions, self.output)
