"""The constants of the language: symbols and numbers."""

import math
from typing import TypeAlias

Number: TypeAlias = int | float
Value: TypeAlias = str | int | float

SMALLEST_INTEGER = -(2**63)
LARGEST_INTEGER = 2**63 - 1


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
