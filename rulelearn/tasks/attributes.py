"""What can be known of a row, in three kinds, and the tests on them.

A test is both a set of rows and some literals. The two are defined side by side here, because a model
predicts what its learner computed only while they agree: a comparison fails on a missing value, and a
negation holds on one.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.bitset import Bitset, pack, unpack
from rulelearn.language.syntax import Aggregate, Atom, Comparison, Literal, Negation, Term, Variable
from rulelearn.values import Value, canonical

RowNumbers: TypeAlias = NDArray[np.intp]
MISSING = -1
ROW = Variable("R")
ANY = Variable("_")


@dataclass(frozen=True, eq=False)
class Nominal:
    """`name(R, V)` with at most one value a row. Its operators are `=`, `!=`, `known` and `missing`."""

    name: str
    values: Sequence[Value]
    """In the order of `sort_key`."""
    codes: NDArray[np.int32]
    """For each row, the place of its value in `values`, or MISSING."""

    def take(self, rows: RowNumbers) -> Self:
        return replace(self, codes=self.codes[rows])

    def recoded(self, values: Sequence[Value]) -> NDArray[np.int32]:
        """For each row, the place of its value among other values: MISSING if it has none, or is not there."""
        places = {value: place for place, value in enumerate(values)}
        return np.array([*(places.get(value, MISSING) for value in self.values), MISSING], np.int32)[self.codes]

    def select(self, operator: str, value: Value) -> Bitset:
        if operator in ("known", "missing"):
            return pack((self.codes == MISSING) == (operator == "missing"))
        return pack((self.codes == self.values.index(value)) == (operator == "="))

    def atom(self, value: Term) -> Atom:
        return Atom(self.name, (ROW, value))


@dataclass(frozen=True, eq=False)
class Numeric:
    """`name(R, V)` with a number for a value. Its operators are `<=`, `>`, `known` and `missing`."""

    name: str
    numbers: NDArray[np.float64]
    """NaN where the value is missing."""
    summary: str = ""
    """`min` or `max`, if a row may have several values and this is the one that counts."""

    def take(self, rows: RowNumbers) -> Self:
        return replace(self, numbers=self.numbers[rows])

    def select(self, operator: str, value: Value) -> Bitset:
        if operator in ("known", "missing"):
            return pack(np.isnan(self.numbers) == (operator == "missing"))
        return pack(self.numbers <= float(value) if operator == "<=" else self.numbers > float(value))

    def atom(self, value: Term) -> Atom:
        return Atom(self.name, (ROW, value))

    def binding(self, variable: Variable) -> Literal:
        """The literal that gives the row's number to the variable."""
        if not self.summary:
            return self.atom(variable)
        each = Variable(f"Each{variable.name}")
        return Aggregate(variable, "=", self.summary, (each,), (self.atom(each),))


@dataclass(frozen=True, eq=False)
class Flag:
    """A unary fact: `name(R)`, or `name(R, value)` for one of a row's many values. Operators: `holds`, `fails`."""

    name: str
    rows: Bitset
    size: int
    arguments: tuple[Value, ...] = ()

    @property
    def truths(self) -> NDArray[np.bool_]:
        return unpack(self.rows, self.size)

    def take(self, rows: RowNumbers) -> Self:
        return replace(self, rows=pack(self.truths[rows]), size=len(rows))

    def select(self, operator: str, value: Value) -> Bitset:
        return self.rows if operator == "holds" else pack(~self.truths)

    def atom(self, value: Term) -> Atom:
        return Atom(self.name, (ROW, *self.arguments))


Attribute: TypeAlias = Nominal | Numeric | Flag


def as_nominal(attribute: Attribute) -> Nominal:
    """Each distinct number as a value of its own, and a flag as `no` or `yes`."""
    if isinstance(attribute, Nominal):
        return attribute
    if isinstance(attribute, Flag):
        return Nominal(attribute.name, ("no", "yes"), attribute.truths.astype(np.int32))
    known = ~np.isnan(attribute.numbers)
    codes = np.full(len(known), MISSING, np.int32)
    numbers, codes[known] = np.unique(attribute.numbers[known], return_inverse=True)
    return Nominal(attribute.name, [canonical(number) for number in numbers.tolist()], codes)


class Condition(NamedTuple):
    """A test of one attribute. Only `=`, `!=`, `<=` and `>` have a value."""

    attribute: Attribute
    operator: str
    value: Value = ""

    @property
    def is_negated(self) -> bool:
        return self.operator in ("!=", "missing", "fails")

    def rows(self) -> Bitset:
        return self.attribute.select(self.operator, self.value)


def literals(conditions: Sequence[Condition]) -> list[Literal]:
    """The conjunction as a rule body about `R`. Comparisons of one number stand together and share a variable."""
    body: list[Literal] = []
    taken = {ROW.name}
    for attribute in dict.fromkeys(condition.attribute for condition in conditions):
        own = [condition for condition in conditions if condition.attribute is attribute]
        bounds = sorted((each for each in own if each.operator in (">", "<=")), key=lambda each: each.operator != ">")
        if bounds and isinstance(attribute, Numeric):
            variable = _fresh_variable(attribute.name, taken)
            body.append(attribute.binding(variable))
            body.extend(Comparison(variable, bound.operator, bound.value) for bound in bounds)
        body.extend(_literal(condition) for condition in own if condition not in bounds)
    return body


def _literal(condition: Condition) -> Literal:
    atom = condition.attribute.atom(condition.value if condition.operator in ("=", "!=") else ANY)
    return Negation(atom) if condition.is_negated else atom


def _fresh_variable(attribute: str, taken: set[str]) -> Variable:
    """The attribute's initials (`H` for humidity, `PW` for petal_width), numbered if they are in `taken`."""
    initials = "".join(re.findall(r"(?:^|_)(?!of_|with_)([a-z])", attribute))[-3:].upper() or "V"
    name, number = initials, 1
    while name in taken:
        number += 1
        name = f"{initials}{number}"
    taken.add(name)
    return Variable(name)
