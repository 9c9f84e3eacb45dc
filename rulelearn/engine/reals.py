"""The functions that are computed in floats, with NaN where there is no result.

One binding and a batch share them, and so agree to the last digit.
"""

from collections.abc import Callable
from typing import Any

import numpy as np


def _log(first: Any, second: Any = None) -> Any:
    if second is None:
        return np.log(np.where(first > 0, first, np.nan))
    return _log(second) / _log(np.where(first == 1, np.nan, first))


def _angle(rise: Any, run: Any = 1.0) -> Any:
    return np.arctan2(rise + 0.0, run + 0.0)  # which makes -0.0 be 0


def _round(number: Any) -> Any:
    whole = np.trunc(number)
    return whole + np.sign(number) * (abs(number - whole) >= 0.5)


def power(base: Any, exponent: Any) -> Any:
    is_undefined = np.isnan(base) | np.isnan(exponent) | ((base == 0) & (exponent < 0))
    return np.where(is_undefined, np.nan, np.float_power(base, exponent))


ROUNDINGS: dict[str, Callable[..., Any]] = {
    "round": _round,
    "integer": _round,
    "truncate": np.trunc,
    "float_integer_part": np.trunc,
    "floor": np.floor,
    "ceiling": np.ceil,
}
"""Each leaves an integer as it is."""

REALS: dict[str, Callable[..., Any]] = {
    "sign": np.sign,
    "float": np.positive,
    "float_fractional_part": lambda number: number - np.trunc(number),
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": _log,
    "log2": lambda number: np.log2(np.where(number > 0, number, np.nan)),
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan": _angle,
    "atan2": _angle,
    "tanh": np.tanh,
}
