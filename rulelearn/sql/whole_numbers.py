"""Integers past 2^53, which a database would round wherever they meet a float."""

from sqlglot import exp

from rulelearn.sql.operands import Dialect, Kind, Operand, Sql, cast, fill, number_part, symbol_part
from rulelearn.values import EXACT_IN_A_FLOAT

_LARGEST_FLOAT_THAT_FITS = 2**63 - 1024


def is_large(whole: Sql) -> Sql:
    return fill(f":x NOT BETWEEN {-EXACT_IN_A_FLOAT} AND {EXACT_IN_A_FLOAT}", x=whole)


def has_only_whole_numbers(operand: Operand) -> bool:
    return number_part(operand).kind not in (Kind.REAL, Kind.NULLABLE, Kind.MIXED)


def with_whole_numbers(tagged: Operand) -> Operand:
    """A tagged operand that has no fractions, with its numbers read as integers."""
    return Operand(tagged.sql, Kind.TAGGED, parts=(number_part(tagged, Kind.INTEGER), symbol_part(tagged)))


def may_be_rounded(left: Operand, right: Operand, dialect: Dialect) -> bool:
    """When they are compared. SQLite never rounds, and no rounding takes an integer past a small or float constant."""
    known = [each.value for each in (left, right) if each.value is not None]
    is_clear = any(not isinstance(each, int) or abs(each) < EXACT_IN_A_FLOAT for each in known)
    return {left.kind, right.kind} == {Kind.INTEGER, Kind.REAL} and dialect != "sqlite" and not is_clear


def unrounded(test: exp.Binary, is_float_first: bool) -> Sql:
    """A comparison of an integer with a float. A float that is so large is whole, so it is made an integer."""
    side = "this" if is_float_first else "expression"
    whole = test.copy()
    whole.set(side, cast(test.args[side], "BIGINT"))
    template = f"CASE WHEN ABS(:x) BETWEEN {EXACT_IN_A_FLOAT} AND {_LARGEST_FLOAT_THAT_FITS} THEN :whole ELSE :test END"
    exactly = fill(template, x=test.args[side], whole=whole, test=test)
    if isinstance(test, exp.NEQ):
        return exactly
    wider = {exp.LT: exp.LTE, exp.GT: exp.GTE}.get(type(test), type(test))  # which a database can join by
    return exp.And(this=wider(this=test.this.copy(), expression=test.expression.copy()), expression=exactly)
