"""The constants of the language: symbols, numbers and ground terms."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any, TypeAlias, TypeVar, cast

from rulelearn.moments import canonical_moment

Number: TypeAlias = int | float
Value: TypeAlias = str | int | float
_Part = TypeVar("_Part")
Shape: TypeAlias = tuple[str, Sequence[_Part]]
"""A functor and its arguments."""

SMALLEST_INTEGER = -(2**63)
LARGEST_INTEGER = 2**63 - 1
EXACT_IN_A_FLOAT = 2**53

LIST = "[|]"


class GroundTerm(str):
    """A compound term or a list with no variable in it. Make one with `terms.ground_term`.

    It is its canonical text, so whatever does not look inside can take it for a symbol. But it equals no symbol.
    """

    functor: str
    _find_arguments: Callable[[], Sequence[Value]]

    @classmethod
    def of(cls, text: str, functor: str, find_arguments: Callable[[], Sequence[Value]]) -> GroundTerm:
        term = cls(text)
        term.functor, term._find_arguments = functor, find_arguments
        return term

    @cached_property
    def arguments(self) -> tuple[Value, ...]:
        return tuple(self._find_arguments())

    @cached_property
    def walk(self) -> Callable[[], Iterator[tuple[Any, ...]]]:
        """Its parts in preorder. A dictionary walks by codes: to spell each part of a deep term is quadratic."""
        return partial(in_preorder, cast(Value, self), shape_of, lambda value: value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, GroundTerm) and str.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        return GroundTerm.of, (str(self), self.functor, partial(tuple, self.arguments))


def canonical(number: Number) -> Number:
    """The one form in which a number is stored, so that 2 and 2.0 are one constant.

    Raises OverflowError for an integer past 64 bits, infinity and NaN.

    >>> canonical(2.0), canonical(-0.0), canonical(2.5), canonical(1e30)
    (2, 0, 2.5, 1e+30)
    """
    fits = SMALLEST_INTEGER <= number <= LARGEST_INTEGER
    if isinstance(number, float) and math.isfinite(number):
        return int(number) if fits and number.is_integer() else float(number)
    if not fits:
        raise OverflowError(number)
    return int(number)


def significant(number: float, digits: int) -> float:
    """Rounded to so many significant digits.

    >>> significant(1234.5, 2), significant(0.1 + 0.2, 14)
    (1200.0, 0.3)
    """
    return float(f"{number:.{digits}g}")


def sort_key(value: Value) -> tuple[Any, ...]:
    """Prolog's standard order: numbers, `[]`, symbols, and then compound terms by arity, name and arguments."""
    if type(value) is not GroundTerm:
        return isinstance(value, str), value
    return (0.5,) if str(value) == "[]" else (2, list(value.walk()))


def shape_of(value: Value) -> Shape[Value] | None:
    return (value.functor, value.arguments) if isinstance(value, GroundTerm) else None


def in_preorder(
    term: _Part, shape_of: Callable[[_Part], Shape[_Part] | None], value_of: Callable[[_Part], Value]
) -> Iterator[tuple[Any, ...]]:
    pending: list[_Part | None] = [term]
    while pending:
        if (part := pending.pop()) is None:  # the cell before an item of a list
            yield 2, 2, LIST
        elif not ((shape := shape_of(part)) and shape[1]):
            yield sort_key(value_of(part))
        elif shape[0] == LIST:
            *items, tail = shape[1]
            pending += [tail, *(each for item in reversed(items) for each in (item, None))]
        else:
            yield 2, len(shape[1]), shape[0]
            pending += reversed(shape[1])


def order_key(value: Value) -> tuple[Any, ...]:
    """What `<`, `min` and `max` go by: as `sort_key`, but all spellings of a moment stand at its time.

    >>> order_key("2024-05-01 12:00") == order_key("2024-05-01T21:00:00+09:00") > order_key("2024-05-01T06:00:00")
    True
    """
    if type(value) is GroundTerm:
        return sort_key(value)
    return (True, in_time_order(value)) if isinstance(value, str) else (False, value)


def in_time_order(symbol: str) -> str:
    """A moment in its canonical spelling, and any other symbol as it is."""
    if len(symbol) < len("2024-05-01 12:00") or symbol[13] != ":":
        return symbol
    is_canonical = symbol[10] == "T" and symbol[16:-2] == ":" and not symbol.endswith("00:00:00")
    return symbol if is_canonical else canonical_moment(symbol) or symbol
