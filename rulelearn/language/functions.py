"""The functions of arithmetic and the aggregates: what each takes and means, here and in SQL and Prolog."""

import math
from dataclasses import KW_ONLY, dataclass

from rulelearn.language.syntax import Expression, Operation


@dataclass(frozen=True)
class Function:
    name: str
    parameters: str
    """A letter for each. D alone is a date, and any other is a number."""
    summary: str
    sql: str = ""
    """Of `:a` and `:b`, and of a date's day number `:days`. It is NULL where there is no result, and never fails.

    If it is empty, the dialects differ, and `sql/` has the code or a refusal.
    """
    prolog: str = ""
    """A goal that binds N, if `N is` the call would not do. A date is `[Y, M, D, H, Min, S]`, and `Stamp`."""
    _: KW_ONLY
    problog: str | None = None
    """How its last operand must compare with 0, if ProbLog's function is the same. Empty for any operand."""
    is_whole: bool = False
    """Whether its result is always an integer."""
    after_equals: bool = False
    """Whether `Y = f(X)` computes it. Otherwise that builds a term, as in Prolog, and it takes `is`."""

    @property
    def reads_date(self) -> bool:
        return self.parameters == "D"

    @property
    def signature(self) -> str:
        return f"X {self.name} Y" if self.name in _INFIX else f"{self.name}({', '.join(self.parameters)})"


_INFIX = ("+", "-", "*", "/", "//", "div", "mod", "rem", "**", "^")
_TRUNCATED = "SIGN(:a) * FLOOR(ABS(:a))"
_ROUNDED = "SIGN(:a) * (FLOOR(ABS(:a)) + CASE WHEN ABS(:a) - FLOOR(ABS(:a)) >= 0.5 THEN 1 ELSE 0 END)"
_POWER = "CASE WHEN (:a <> 0 OR :b >= 0) AND (:a >= 0 OR :b = FLOOR(:b)) THEN POWER(:a, :b) END"
_POWER_IN_PROLOG = r"( X =\= 0 ; Y >= 0 ), ( X >= 0 ; integer(Y) ), !, N is X ** Y"


def _remainder(rounding: str) -> str:
    quotient = rf"Y =\= 0, Q is {rounding}(rational(X) rdiv rational(Y))"
    return f"{quotient}, R is rational(X) - Q * rational(Y), ( integer(R) -> N = R ; N is float(R) )"


def _part_of_date(name: str, summary: str, start: int, prolog: str, after_equals: bool = False) -> Function:
    """`start` is its place in ISO text."""
    text = ":a" if start < 12 else ":a || CASE WHEN LENGTH(:a) = 10 THEN 'T00:00:00' ELSE ':00' END"
    sql = f"CASE WHEN :days IS NOT NULL THEN CAST(SUBSTRING({text}, {start}, {4 if start == 1 else 2}) AS BIGINT) END"
    return Function(name, "D", summary, sql, f"N is {prolog}", problog="", is_whole=True, after_equals=after_equals)


OPERATORS = (
    Function("+", "XY", "The sum.", problog=""),
    Function("-", "XY", "The difference.", problog=""),
    Function("*", "XY", "The product.", problog=""),
    Function("/", "XY", "True division.", ":a / :b", r"Y =\= 0, N is X / Y", problog="=\\="),
    Function(
        "//",
        "XY",
        "Divides and truncates: -7 // 2 is -3.",
        "SIGN(:a / :b) * FLOOR(ABS(:a / :b))",
        r"Y =\= 0, N is truncate(rational(X) rdiv rational(Y))",
        problog="=\\=",
    ),
    Function("**", "XY", "X to the power Y.", _POWER, _POWER_IN_PROLOG),
    Function("^", "XY", "X to the power Y.", _POWER, _POWER_IN_PROLOG),
)
NAMED = (
    Function(
        "div",
        "XY",
        "Divides and floors: -7 div 2 is -4.",
        "FLOOR(:a / :b)",
        r"Y =\= 0, N is floor(rational(X) rdiv rational(Y))",
        problog="=\\=",
        after_equals=True,
    ),
    Function(
        "mod",
        "XY",
        "What div leaves: -7 mod 2 is 1.",
        ":a - :b * FLOOR(:a / :b)",
        _remainder("floor"),
        problog="=\\=",
        after_equals=True,
    ),
    Function(
        "rem",
        "XY",
        "What // leaves: -7 rem 2 is -1.",
        ":a - :b * SIGN(:a / :b) * FLOOR(ABS(:a / :b))",
        _remainder("truncate"),
    ),
    Function("abs", "X", "The absolute value.", "ABS(:a)", problog="", after_equals=True),
    Function("sign", "X", "-1, 0 or 1.", "SIGN(:a)", problog="", is_whole=True),
    # LEAST and GREATEST would pass over a NULL.
    Function(
        "min", "XY", "The lesser.", "CASE WHEN :a <= :b THEN :a WHEN :a > :b THEN :b END", problog="", after_equals=True
    ),
    Function(
        "max",
        "XY",
        "The greater.",
        "CASE WHEN :a >= :b THEN :a WHEN :a < :b THEN :b END",
        problog="",
        after_equals=True,
    ),
    Function("gcd", "XY", "The greatest common divisor of two integers.", "", "integer(X), integer(Y), N is gcd(X, Y)"),
    Function("round", "X", "The nearest integer. A half goes away from 0.", _ROUNDED, is_whole=True),
    Function("integer", "X", "The same as round.", _ROUNDED, is_whole=True),
    Function("truncate", "X", "Rounds towards 0.", _TRUNCATED, problog="", is_whole=True),
    Function("floor", "X", "Rounds down.", "FLOOR(:a)", problog="", is_whole=True),
    Function("ceiling", "X", "Rounds up.", "CEIL(:a)", problog="", is_whole=True),
    Function("float", "X", "The nearest float.", ":a", problog=""),
    Function("float_integer_part", "X", "The same as truncate.", _TRUNCATED, is_whole=True),
    Function("float_fractional_part", "X", "What truncate leaves.", f":a - {_TRUNCATED}"),
    Function(
        "sqrt",
        "X",
        "The square root.",
        "SQRT(CASE WHEN :a >= 0 THEN :a END)",
        "X >= 0, N is sqrt(X)",
        problog=">=",
        after_equals=True,
    ),
    Function("exp", "X", "e to the power X.", "EXP(:a)", problog="", after_equals=True),
    Function(
        "log",
        "X",
        "The natural logarithm.",
        "LN(CASE WHEN :a > 0 THEN :a END)",
        "X > 0, N is log(X)",
        problog=">",
        after_equals=True,
    ),
    Function(
        "log",
        "XY",
        "The logarithm of Y to the base X.",
        "LN(CASE WHEN :b > 0 THEN :b END) / LN(CASE WHEN :a > 0 AND :a <> 1 THEN :a END)",
        r"X > 0, X =\= 1, Y > 0, N is log(Y) / log(X)",
        after_equals=True,
    ),
    Function("log2", "X", "The logarithm to the base 2.", "", "X > 0, N is log(X) / log(2)"),
    Function("sin", "X", "The sine, of radians.", "SIN(:a)", problog=""),
    Function("cos", "X", "The cosine.", "COS(:a)", problog=""),
    Function("tan", "X", "The tangent.", "TAN(:a)", problog=""),
    Function("asin", "X", "The inverse sine.", "ASIN(CASE WHEN ABS(:a) <= 1 THEN :a END)", "abs(X) =< 1, N is asin(X)"),
    Function(
        "acos", "X", "The inverse cosine.", "ACOS(CASE WHEN ABS(:a) <= 1 THEN :a END)", "abs(X) =< 1, N is acos(X)"
    ),
    Function("atan", "X", "The inverse tangent.", "ATAN(:a)", problog=""),
    Function("atan", "XY", "The same as atan2.", "ATAN2(:a, :b)"),
    Function("atan2", "XY", "The angle whose tangent is X / Y, in its quadrant.", "ATAN2(:a, :b)"),
    Function("tanh", "X", "The hyperbolic tangent.", "TANH(:a)", problog=""),
    Function(
        "days",
        "D",
        "The days from 1970 to a date. A time of day is a fraction.",
        ":days",
        "N is Stamp / 86400",
        problog="",
        after_equals=True,
    ),
    Function(
        "days",
        "YMD",
        "The same for a year, a month and a day.",
        "",
        "integer(Y), integer(M), integer(D), between(1, 9999, Y), between(1, 12, M), between(1, 31, D), "
        "rl_stamp([Y, M, D, 0, 0, 0], Stamp), N is Stamp / 86400",
        after_equals=True,
    ),
    _part_of_date("year", "The year of a date. All its parts are in UTC.", 1, "Y", after_equals=True),
    _part_of_date("month", "The month, from 1.", 6, "M", after_equals=True),
    _part_of_date("day", "The day of the month.", 9, "D"),
    Function(
        "weekday",
        "D",
        "Monday is 1.",
        "CAST(FLOOR(:days) + 719162 AS BIGINT) % 7 + 1",  # from the first day of year 1, a Monday
        "N is (floor(Stamp / 86400) + 3) mod 7 + 1",
        problog="",
        is_whole=True,
        after_equals=True,
    ),
    _part_of_date("hour", "The hour, from 0.", 12, "H", after_equals=True),
    _part_of_date("minute", "The minute.", 15, "Min"),
    _part_of_date("second", "The whole seconds.", 18, "truncate(S)"),
)

FUNCTIONS = {one.name: {len(each.parameters): each for each in NAMED if each.name == one.name} for one in NAMED}
"""By name, and by number of arguments."""

CONSTANTS = {"pi": math.pi, "e": math.e}
"""Only arithmetic reads them so. Anywhere else they are symbols."""

AGGREGATES = ("count", "sum", "min", "max", "mean", "latest")

_ALL = {(each.name, len(each.parameters)): each for each in (*OPERATORS, *NAMED, Function("-", "X", "", problog=""))}


def function_of(operation: Operation) -> Function:
    return _ALL[operation.operator, len(operation.operands)]


def reads_date(operation: Operation) -> bool:
    """Whether its one operand is a date. Any other operation takes numbers, as `days(Year, Month, Day)` does."""
    return function_of(operation).reads_date


def needs_is(side: Expression) -> bool:
    """Whether, written after a plain `=`, it would be read as a term."""
    return isinstance(side, Operation) and side.operator in FUNCTIONS and not function_of(side).after_equals
