"""Comparisons over a batch of bindings.

Floats hold every integer below 2**53, so a batch is computed in floats. Only the bindings in which a larger
number turns up are computed again, exactly and one at a time.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.dictionary import Codes, Dictionary
from rulelearn.engine import arithmetic
from rulelearn.engine.dates import days_of_parts, measure
from rulelearn.engine.reals import REALS, ROUNDINGS, power
from rulelearn.language.functions import reads_date
from rulelearn.language.syntax import Comparison, Expression, Operation, Term, Variable
from rulelearn.values import Value

Floats: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]

EXACT_BELOW = 2.0**53


def _power(base: Floats, exponent: Floats) -> Floats:
    """A large power of an integer may be a digit out, so infinity sends it to be computed exactly."""
    result, is_whole = power(base, exponent), (base % 1 == 0) & (exponent % 1 == 0) & (exponent >= 0)
    return np.where(is_whole, np.where(abs(result) < EXACT_BELOW / 16, np.rint(result), np.inf), result)


def _gcd(first: Floats, second: Floats) -> Floats:
    is_whole = (first % 1 == 0) & (second % 1 == 0)
    return np.where(is_whole, np.gcd(first.astype(np.int64), second.astype(np.int64)), np.nan)


_OPERATIONS: dict[str, Callable[..., Floats]] = {
    "+": np.add,
    "-": lambda first, second=None: -first if second is None else first - second,
    "*": np.multiply,
    "/": lambda first, second: np.where(second == 0, np.nan, first / second),
    "//": lambda first, second: np.where(
        second == 0, np.nan, np.sign(first) * np.sign(second) * (abs(first) // abs(second))
    ),
    "div": lambda first, second: np.where(second == 0, np.nan, first // second),
    "mod": np.mod,
    "days": days_of_parts,
    "abs": np.abs,
    "min": np.minimum,
    "max": np.maximum,
    "rem": np.fmod,
    "**": _power,
    "^": _power,
    "gcd": _gcd,
    **ROUNDINGS,
    **REALS,
}


class Calculation:
    """One comparison on one batch. Afterwards `undefined` and `overflowed` mark the bindings without a result."""

    def __init__(self, columns: Mapping[str, Codes], size: int, dictionary: Dictionary) -> None:
        self._columns, self._size, self._dictionary = columns, size, dictionary
        self.undefined: Mask = np.zeros(size, np.bool_)
        self.overflowed: Mask = np.zeros(size, np.bool_)
        self._inexact: Mask = np.zeros(size, np.bool_)

    def test(self, comparison: Comparison) -> Mask:
        """Which bindings satisfy the comparison."""
        left, right, compare = comparison.left, comparison.right, arithmetic.COMPARE[comparison.operator]
        is_ordering = comparison.operator not in ("=", "!=")
        if isinstance(left, Operation) or isinstance(right, Operation):
            sides = self._floats(left), self._floats(right)
            holds: Mask = compare(*sides)
            for side, numbers in zip((left, right), sides, strict=True):
                if is_ordering or isinstance(side, Operation):
                    self.undefined |= np.isnan(numbers)
            for place, binding in self._inexact_bindings():
                holds[place] = self._exactly(place, arithmetic.holds, comparison, binding)
            holds[self.undefined | self.overflowed] = False
            return holds
        first, second = self._codes(left), self._codes(right)
        if is_ordering and min(first.min(), second.min()) < 0:
            return self._order(first, second, compare)
        return np.asarray(compare(first, second))

    def compute(self, expression: Expression) -> Codes:
        """The value under each binding. Where there is none, the code means nothing."""
        if not isinstance(expression, Operation):
            return self._codes(expression)
        numbers = self._floats(expression)
        self.undefined = np.isnan(numbers)
        codes = self._dictionary.encode_numbers(np.where(self.undefined | self._inexact, 0.0, numbers))
        for place, binding in self._inexact_bindings():
            codes[place] = self._dictionary.encode(self._exactly(place, arithmetic.evaluate, expression, binding))
        return codes

    def _codes(self, term: Term) -> Codes:
        if isinstance(term, Variable):
            return self._columns[term.name]
        return np.full(self._size, self._dictionary.encode(term), np.int32)

    def _order(self, first: Codes, second: Codes, compare: Callable[..., Mask]) -> Mask:
        left, right = self._dictionary.numbers(first), self._dictionary.numbers(second)
        holds = compare(left, right)
        self.undefined = np.isnan(left) != np.isnan(right)
        if self._dictionary.has_cells:
            self.undefined |= self._dictionary.are_terms(first) | self._dictionary.are_terms(second)
        by_rank = ~(np.maximum(abs(left), abs(right)) < EXACT_BELOW) & ~self.undefined  # symbols, or huge
        if by_rank.any():
            levels = self._dictionary.levels(np.concatenate([first[by_rank], second[by_rank]]))
            holds[by_rank] = compare(*np.split(levels, 2))
        return holds

    def _floats(self, expression: Expression) -> Floats:
        """NaN stands for a symbol, and for a result that is undefined."""
        if not isinstance(expression, Operation):
            numbers = self._dictionary.numbers(self._codes(expression))
        elif reads_date(expression):
            numbers = self._of_dates(expression.operator, expression.operands[0])
        else:
            operands = [self._floats(operand) for operand in expression.operands]
            with np.errstate(all="ignore"):
                numbers = _OPERATIONS[expression.operator](*operands)
        self._inexact |= abs(numbers) >= EXACT_BELOW
        return numbers

    def _of_dates(self, function: str, date: Expression) -> Floats:
        if isinstance(date, Operation):
            return np.full(self._size, np.nan)
        return self._dictionary.measured(measure(function), self._codes(date))

    def _inexact_bindings(self) -> Iterator[tuple[int, dict[str, Value]]]:
        for place in self._inexact.nonzero()[0].tolist():
            yield place, {name: self._dictionary.decode(codes[place]) for name, codes in self._columns.items()}

    def _exactly(self, place: int, meaning: Callable[..., Value], *arguments: object) -> Value:
        self.undefined[place] = False
        try:
            return meaning(*arguments)
        except arithmetic.UndefinedError:
            self.undefined[place] = True
        except OverflowError:
            self.overflowed[place] = True
        return 0
