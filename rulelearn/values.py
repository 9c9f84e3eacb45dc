"""The constants of the language: symbols and numbers."""

import math
from typing import TypeAlias

from rulelearn.moments import canonical_moment

Number: TypeAlias = int | float
Value: TypeAlias = str | int | float

SMALLEST_INTEGER = -(2**63)
LARGEST_INTEGER = 2**63 - 1
EXACT_IN_A_FLOAT = 2**53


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


def sort_key(value: Value) -> tuple[bool, Value]:
    """Orders any values for display: numbers first, then symbols."""
    return isinstance(value, str), value


def order_key(value: Value) -> tuple[bool, Value]:
    """What `<`, `min` and `max` go by: as `sort_key`, but all spellings of a moment stand at its time.

    >>> order_key("2024-05-01 12:00") == order_key("2024-05-01T21:00:00+09:00") > order_key("2024-05-01T06:00:00")
    True
    """
    return (True, in_time_order(value)) if isinstance(value, str) else (False, value)


def in_time_order(symbol: str) -> str:
    """A moment in its canonical spelling, and any other symbol as it is."""
    if len(symbol) < len("2024-05-01 12:00") or symbol[13] != ":":
        return symbol
    is_canonical = symbol[10] == "T" and symbol[16:-2] == ":" and not symbol.endswith("00:00:00")
    return symbol if is_canonical else canonical_moment(symbol) or symbol
