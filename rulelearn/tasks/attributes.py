"""What can be known of a row, in three kinds, and the tests on them.

A test is both a set of rows and some literals. The two are defined side by side here, because a model
predicts what its learner computed only while they agree: a comparison fails on a missing value, and a
negation holds on one. A stray word among numbers or dates is not missing, and fails every comparison.
"""

import re
import sys
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.bitset import Bitset, pack, unpack
from rulelearn.language.names import FreshNames
from rulelearn.language.syntax import Aggregate, Atom, Comparison, Literal, Negation, Term, Variable
from rulelearn.tasks.thresholds import Scale
from rulelearn.values import Value, canonical

RowNumbers: TypeAlias = NDArray[np.intp]
Floats: TypeAlias = NDArray[np.float64]
MISSING = -1
EPOCH = "1970-01-01"
"""The day from which the language's `days` counts."""
MOST_WORDS = 32
"""Of those that stray among numbers or dates, so many are named one by one."""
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

    def commonest(self, most: int | None = None) -> NDArray[np.intp]:
        """In order, the codes that some row has, or the `most` commonest of them."""
        counts = np.bincount(self.codes[self.codes != MISSING])
        return np.sort(np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)][:most])

    def narrowed(self, most: int | None = None) -> "Nominal":
        """With just the `commonest` values. Some rows of a table, such as a fold, may lack some of its values."""
        values = [self.values[code] for code in self.commonest(most).tolist()]
        return Nominal(self.name, values, self.recoded(values))

    def select(self, operator: str, value: Value) -> Bitset:
        if operator in ("known", "missing"):
            return pack((self.codes == MISSING) == (operator == "missing"))
        return pack((self.codes == self.values.index(value)) == (operator == "="))

    def atom(self, value: Term) -> Atom:
        return Atom(self.name, (ROW, value))


@dataclass(frozen=True, eq=False)
class Numeric:
    """`name(R, V)` with a number or a date for a value.

    Its operators are `<=`, `>`, `known`, `missing`, and `=` for a word. A word is neither `known` nor `missing`.
    """

    name: str
    numbers: Floats
    """How far each value lies from the origin, a date in days. NaN where there is none, or a word."""
    summary: str = ""
    """`min` or `max`, if a row may have several values and this is the one that counts."""
    origin: Value = 0
    exact: Nominal | None = None
    """The values themselves, where `numbers` are not: dates, and integers that floats would round."""
    words: Nominal | None = None
    """The stray words, if there are any, in the rows that have nothing else."""

    def take(self, rows: RowNumbers) -> Self:
        exact, words = (each and each.take(rows) for each in (self.exact, self.words))
        return replace(self, numbers=self.numbers[rows], exact=exact, words=words)

    @cached_property
    def order(self) -> Floats:
        """For each row, a position that sorts and ties exactly as its value does. NaN where its number is."""
        return np.where(self.exact.codes == MISSING, np.nan, self.exact.codes) if self.exact else self.numbers

    @property
    def is_missing(self) -> NDArray[np.bool_]:
        return np.isnan(self.numbers) & (self.words.codes == MISSING) if self.words else np.isnan(self.numbers)

    def position(self, threshold: Value) -> float:
        """A value is at most the threshold just if its position in `order` is at most this."""
        return bisect_right(self.exact.values, threshold) - 1 if self.exact else float(threshold)

    def threshold(self, low: float, high: float) -> Value:
        """A value that divides two positions of `order`."""
        if (low, high) not in self._thresholds:
            ends = (self.exact.values[int(each)] if self.exact else canonical(each) for each in (low, high))
            self._thresholds[low, high] = self.scale.threshold(*ends)
        return self._thresholds[low, high]

    @cached_property
    def _thresholds(self) -> dict[tuple[float, float], Value]:
        """A search comes back to the same gaps."""
        return {}

    @cached_property
    def scale(self) -> Scale:
        return Scale(self.exact.values if self.exact else np.unique(self.numbers[~np.isnan(self.numbers)]))

    def select(self, operator: str, value: Value) -> Bitset:
        if operator in ("known", "missing"):
            return pack(self.is_missing if operator == "missing" else ~np.isnan(self.numbers))
        if operator == "=" and self.words:
            return self.words.select(operator, value)
        return pack(self.order <= self.position(value) if operator == "<=" else self.order > self.position(value))

    def atom(self, value: Term) -> Atom:
        return Atom(self.name, (ROW, value))

    def binding(self, variable: Variable, bounds: Sequence["Condition"] = ()) -> list[Literal]:
        """The literals that give the row's number or date to the variable, and hold it to any bounds."""
        if not self.summary:
            return [self.atom(variable), *self.guards(self.atom(variable), bounds)]
        each = Variable(f"Each{variable.name}")
        fences = self._fences()
        words = (Comparison(each, "!=", word) for word in self._words_within(fences))
        body: list[Literal] = [self.atom(each), *_comparisons(each, fences), *words]
        return [Aggregate(variable, "=", self.summary, (each,), tuple(body)), *_comparisons(variable, bounds)]

    def guards(self, cell: Atom, bounds: Sequence["Condition"] = ()) -> list[Literal]:
        """What holds the value of a cell to any bounds, and keeps the words out."""
        row, value = cell.terms
        bounds = bounds if bounds and not isinstance(self.origin, str) else [*bounds, *self._fences()]
        words = (Negation(Atom(cell.name, (row, word))) for word in self._words_within(bounds))
        return [*_comparisons(value, bounds), *words]

    def _fences(self) -> list["Condition"]:
        """Bounds that every number or date passes, where the words are too many to name."""
        if not self.words or len(self.words.values) <= MOST_WORDS:
            return []
        if isinstance(self.origin, str):
            return [Condition(self, ">", "0000"), Condition(self, "<=", "9999-12-32")]
        return [Condition(self, "<=", sys.float_info.max)]

    def _words_within(self, bounds: Sequence["Condition"]) -> list[Value]:
        words = self.words.values if self.words else ()
        return [word for word in words if all(_passes_as_text(word, each) for each in bounds)]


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
    """Each distinct number or date as a value of its own, and a flag as `no` or `yes`."""
    if isinstance(attribute, Nominal):
        return attribute
    if isinstance(attribute, Flag):
        return Nominal(attribute.name, ("no", "yes"), attribute.truths.astype(np.int32))
    if attribute.exact:
        return attribute.exact
    known = ~np.isnan(attribute.numbers)
    codes = np.full(len(known), MISSING, np.int32)
    numbers, codes[known] = np.unique(attribute.numbers[known], return_inverse=True)
    return Nominal(attribute.name, [canonical(number) for number in numbers.tolist()], codes)


def value_at(attribute: Attribute, row: int) -> Value | None:
    """As `as_nominal` has it. None if the row has no value."""
    cell = as_nominal(attribute.take(np.array([row])))
    return None if cell.codes[0] == MISSING else cell.values[cell.codes[0]]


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


def literals(conditions: Sequence[Condition], measured: Numeric | None = None) -> list[Literal]:
    """The conjunction as a rule body about `R`. Comparisons of one number stand together and share a variable.

    Bounds that leave one whole number are the test for it, unless the caller needs that attribute `measured`.
    """
    body: list[Literal] = []
    names = FreshNames([ROW.name])
    for attribute in dict.fromkeys(condition.attribute for condition in conditions):
        own = [condition for condition in conditions if condition.attribute is attribute]
        bounds = sorted((each for each in own if each.operator in (">", "<=")), key=lambda each: each.operator != ">")
        if bounds and isinstance(attribute, Numeric):
            if attribute is not measured and (only := _only_value(attribute, bounds)) is not None:
                body.append(attribute.atom(only))
            else:
                body.extend(attribute.binding(names.variable(_initials(attribute.name)), bounds))
        for condition in (each for each in own if each not in bounds):
            if isinstance(attribute, Numeric) and attribute.words and condition.operator == "known":
                is_compared = attribute.summary or len(attribute.words.values) > MOST_WORDS
                body.extend(attribute.binding(names.variable(_initials(attribute.name)) if is_compared else ANY))
            else:
                body.append(_literal(condition))
    return body


def _only_value(attribute: Numeric, bounds: Sequence[Condition]) -> int | None:
    if attribute.summary or [each.operator for each in bounds] != [">", "<="]:
        return None
    return attribute.scale.only_between(bounds[0].value, bounds[1].value)


def _comparisons(value: Term, bounds: Sequence[Condition]) -> list[Comparison]:
    return [Comparison(value, each.operator, each.value) for each in bounds]


def _passes_as_text(word: Value, bound: Condition) -> bool:
    """The language orders no symbol against a number, but a date is a symbol too."""
    return isinstance(word, str) and isinstance(bound.value, str) and (word > bound.value) == (bound.operator == ">")


def _literal(condition: Condition) -> Literal:
    atom = condition.attribute.atom(condition.value if condition.operator in ("=", "!=") else ANY)
    return Negation(atom) if condition.is_negated else atom


def _initials(attribute: str) -> str:
    """`H` for humidity, `PW` for petal_width."""
    return "".join(re.findall(r"(?:^|_)(?!of_|with_)([a-z])", attribute))[-3:].upper()
