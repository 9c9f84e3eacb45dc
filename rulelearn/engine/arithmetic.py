"""What expressions mean, one binding at a time and exactly."""

import math
import operator
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from rulelearn.engine.dates import days_of_parts, of_date
from rulelearn.engine.reals import REALS, ROUNDINGS, power
from rulelearn.language.functions import reads_date
from rulelearn.language.printer import show
from rulelearn.language.syntax import Comparison, Expression, Operation, Variable
from rulelearn.values import GroundTerm, Number, Value, canonical, order_key

COMPARE: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


_ON_NATURALS: dict[str, Callable[[Any, Any], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "mod": operator.mod,
}


class UndefinedError(ArithmeticError):
    """An operation without a result. Its text says which, in the user's terms."""


class MismatchError(UndefinedError):
    """The operation was given the wrong kind of value, such as a stray word among numbers or dates."""


def holds(comparison: Comparison, binding: Mapping[str, Value]) -> bool:
    left, right = evaluate(comparison.left, binding), evaluate(comparison.right, binding)
    if comparison.operator in ("=", "!="):
        return bool(COMPARE[comparison.operator](left, right))
    if isinstance(left, GroundTerm) or isinstance(right, GroundTerm):
        raise MismatchError(f"{show(left)} {comparison.operator} {show(right)} orders a term, which only @< does")
    if isinstance(left, str) != isinstance(right, str):
        raise MismatchError(f"{show(left)} {comparison.operator} {show(right)} orders a symbol against a number")
    return bool(COMPARE[comparison.operator](order_key(left), order_key(right)))


def evaluate(expression: Expression, binding: Mapping[str, Value]) -> Value:
    """Raises UndefinedError, or OverflowError for a result that cannot be stored."""
    if isinstance(expression, Variable):
        return binding[expression.name]
    if not isinstance(expression, Operation):
        return expression
    operands = [evaluate(operand, binding) for operand in expression.operands]
    applied = Operation(expression.operator, tuple(operands))
    if reads_date(applied):
        return _of_date(applied.operator, operands[0])
    if any(isinstance(operand, str) for operand in operands):
        raise MismatchError(f"{show(applied)} does arithmetic on a symbol")
    try:
        return canonical(_OPERATIONS[expression.operator](*operands))
    except ZeroDivisionError:
        raise UndefinedError(f"{show(applied)} is a division by zero") from None
    except ValueError:
        raise UndefinedError(f"{show(applied)} is not a real number") from None
    except OverflowError:
        raise OverflowError(show(applied)) from None


def operation(of: Operation) -> Callable[..., Value]:
    """Its operator, as a function of values. Natural numbers take a short cut."""

    def apply(*operands: Value) -> Value:
        return evaluate(Operation(of.operator, operands), {})

    if len(of.operands) != 2 or not (quick := _ON_NATURALS.get(of.operator)):
        return apply

    def apply_quickly(first: Value, second: Value) -> Value:
        is_plain = type(first) is int and type(second) is int and 0 <= first < 2**31 and 0 < second < 2**31
        return quick(first, second) if is_plain else apply(first, second)

    return apply_quickly


def comparer(sign: str) -> Callable[[Value, Value], bool]:
    compare = COMPARE[sign]
    return lambda left, right: (
        holds(Comparison(left, sign, right), {})
        if isinstance(left, str) or isinstance(right, str)
        else compare(left, right)
    )


def days(date: Value) -> Number:
    return _of_date("days", date)


def _of_date(function: str, date: Value) -> Number:
    if (number := of_date(function, date)) is None:
        raise MismatchError(f'{function}({show(date)}) is not given a date such as "2025-03-31"')
    return number


def _days_of_parts(*parts: Number) -> Number:
    [number] = days_of_parts(*np.array(parts, np.float64)[:, None])
    if np.isnan(number):
        raise MismatchError(f"{show(Operation('days', parts))} is no day of the calendar")
    return int(number)


def divide(dividend: Number, divisor: Number) -> Number:
    """True division, which stays exact where one integer divides another."""
    if isinstance(dividend, int) and isinstance(divisor, int) and dividend % divisor == 0:
        return dividend // divisor
    return dividend / divisor


def _truncate(dividend: Number, divisor: Number) -> Number:
    quotient = abs(dividend) // abs(divisor)
    return quotient if (dividend < 0) == (divisor < 0) else -quotient


def _real(function: Callable[..., Any], *numbers: Number) -> Number:
    with np.errstate(all="ignore"):
        result = float(function(*map(np.float64, numbers)))
    if math.isnan(result):
        raise ValueError(numbers)
    return result


def _rounded(function: Callable[..., Any], number: Number) -> Number:
    return number if isinstance(number, int) else _real(function, number)


def _power(base: Number, exponent: Number) -> Number:
    if base == 0 and exponent < 0:
        raise ZeroDivisionError
    if isinstance(base, int) and isinstance(exponent, int) and exponent >= 0:
        if abs(base) > 1 and exponent >= 64:  # before it is computed
            raise OverflowError
        return int(base**exponent)
    return _real(power, base, exponent)


def _remainder(dividend: Number, divisor: Number) -> Number:
    return abs(dividend) % abs(divisor) * (-1 if dividend < 0 else 1)


def _gcd(first: Number, second: Number) -> Number:
    if not (isinstance(first, int) and isinstance(second, int)):
        raise UndefinedError(f"{show(Operation('gcd', (first, second)))} is not given two integers")
    return math.gcd(first, second)


_OPERATIONS: dict[str, Callable[..., Number]] = {
    "+": operator.add,
    "-": lambda first, second=None: -first if second is None else first - second,
    "*": operator.mul,
    "/": divide,
    "//": _truncate,
    "div": operator.floordiv,
    "mod": operator.mod,
    "days": _days_of_parts,
    "abs": abs,
    "min": min,
    "max": max,
    "rem": _remainder,
    "**": _power,
    "^": _power,
    "gcd": _gcd,
    **{name: partial(_rounded, function) for name, function in ROUNDINGS.items()},
    **{name: partial(_real, function) for name, function in REALS.items()},
}
