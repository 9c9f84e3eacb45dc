"""What expressions mean, one binding at a time and exactly."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from rulelearn.engine.dates import days_of_parts, of_date
from rulelearn.language.functions import reads_date
from rulelearn.language.printer import show
from rulelearn.language.syntax import Comparison, Expression, Operation, Variable
from rulelearn.values import Number, Value, canonical, order_key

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


def _real(function: Callable[[float], Any], is_defined: Callable[[Number], bool]) -> Callable[[Number], Number]:
    """NumPy's function and not math's, so that one binding gives the same last digit as a batch."""

    def apply(number: Number) -> Number:
        if not is_defined(number):
            raise ValueError(number)
        with np.errstate(all="ignore"):
            return float(function(float(number)))

    return apply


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
    "exp": _real(np.exp, lambda number: True),
    "log": _real(np.log, lambda number: number > 0),
    "sqrt": _real(np.sqrt, lambda number: number >= 0),
}
