"""Sorts a column's texts, in the engine, into shapes within which the reader treats all texts alike."""

from enum import IntEnum, auto

from sqlglot import exp

from rulelearn.export.sql.operands import Sql, fill
from rulelearn.sources.marks import GAPS, MINUS


class Shape(IntEnum):
    INTEGER = auto()
    LONG_INTEGER = auto()
    """One that a float may not hold exactly."""
    TOO_LARGE = auto()
    LEADING_ZERO = auto()
    THOUSANDS = auto()
    """As 1.234, which is plain unless it ends in a zero."""
    DECIMAL = auto()
    WHOLE = auto()
    """As +2 or 2.0."""
    PADDED = auto()
    """As 2.50."""
    THOUSANDS_EXPONENT = auto()
    """As 1.234e5."""
    FRACTION_EXPONENT = auto()
    """As 1.5e5."""
    EXPONENT = auto()
    """As 1e5."""
    LOOSE = auto()
    """As .5 or 5., which no decimal mark admits."""
    GAPS = auto()
    """As 1 250."""
    EITHER_MARK = auto()
    POINT_MARK = auto()
    COMMA_MARK = auto()
    ISO_DATE = auto()
    DATE_LIKE = auto()
    WORD = auto()


_NATURAL = "(0|[1-9][0-9]*)"
_EXPONENT = "([eE][-+]?[0-9]+)?"
_NUMBER = f"[-+]?([0-9]+([.][0-9]*)?|[.][0-9]+){_EXPONENT}"
_TIME = "[T ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?)?(Z|[-+][0-9]{2}(:?[0-9]{2})?)?"
PLAIN_INTEGER = "0|-?[1-9][0-9]*"
PLAIN_DECIMAL = f"-?{_NATURAL}[.][0-9]*[1-9]"


def matches(text: Sql, pattern: str) -> Sql:
    """Whether all of the text fits. The pattern must mean the same to RE2 and to Java."""
    return exp.RegexpLike(this=text.copy(), expression=exp.Literal.string(rf"^(?:{pattern})\z"))


def shape_of(text: Sql) -> Sql:
    """The number of the first shape that fits. The commonest are tried first."""
    is_integer, is_number = matches(text, "[-+]?[0-9]+"), matches(text, _NUMBER)
    by_point, by_comma = matches(text, marked(".")), matches(text, marked(","))
    is_iso = matches(text, f"[1-9][0-9]{{3}}-[0-9]{{2}}-[0-9]{{2}}({_TIME})?")
    parts = {"x": text, "integer": is_integer, "number": is_number, "iso": is_iso}
    tests = [
        (matches(text, "0|-?[1-9][0-9]{0,14}"), Shape.INTEGER),
        (matches(text, "[^0-9]*"), Shape.WORD),
        (fill(":integer AND TRY_CAST(:x AS BIGINT) IS NULL", **parts), Shape.TOO_LARGE),
        (
            fill(":number AND COALESCE(ABS(TRY_CAST(:x AS DOUBLE)) > 1.7976931348623157e308, TRUE)", **parts),
            Shape.TOO_LARGE,
        ),
        (fill(":number AND :zero", zero=matches(text, "[-+]?0[0-9].*"), **parts), Shape.LEADING_ZERO),
        (matches(text, "[-+]?[0-9]{16,}"), Shape.LONG_INTEGER),
        (matches(text, "[-+]?[1-9][0-9]{0,2}[.][0-9]{3}"), Shape.THOUSANDS),
        (matches(text, PLAIN_DECIMAL), Shape.DECIMAL),
        (matches(text, "[-+]?[0-9]{1,15}([.]0+)?"), Shape.WHOLE),
        (matches(text, "[-+]?[0-9]+[.][0-9]+"), Shape.PADDED),
        (matches(text, f"[-+]?[0-9]+{_EXPONENT}"), Shape.EXPONENT),
        (exp.and_(is_number, by_comma), Shape.THOUSANDS_EXPONENT),
        (exp.and_(is_number, by_point), Shape.FRACTION_EXPONENT),
        (is_number, Shape.LOOSE),
        (fill(":iso AND TRY_CAST(SUBSTRING(:x, 1, 10) AS DATE) IS NOT NULL", **parts), Shape.ISO_DATE),
        (exp.and_(by_point, matches(text, "[^.,]*")), Shape.GAPS),
        (exp.and_(by_point, by_comma), Shape.EITHER_MARK),
        (by_point, Shape.POINT_MARK),
        (by_comma, Shape.COMMA_MARK),
        (matches(text, "[0-9A-Za-z]{1,9}[-/. ][0-9A-Za-z]{1,9}([-/.]|,? )[0-9].*"), Shape.DATE_LIKE),
    ]
    branches = [exp.If(this=test.copy(), true=exp.Literal.number(int(shape))) for test, shape in tests]
    return exp.Case(ifs=branches, default=exp.Literal.number(int(Shape.WORD)))


def without(text: Sql, pattern: str) -> Sql:
    """The text with each match of the pattern taken out."""
    return fill("REGEXP_REPLACE(:x, :pattern, '', 'g')", "duckdb", x=text, pattern=exp.Literal.string(pattern))


def unmarked(text: Sql, decimal: str) -> Sql:
    """A number that was written with this decimal mark, as SQL reads numbers."""
    bare = without(text, f"[{_gaps(decimal)}]")
    return fill("REPLACE(REPLACE(:x, ',', '.'), :minus, '-')", x=bare, minus=exp.Literal.string(MINUS))


def _gaps(decimal: str) -> str:
    return GAPS + ("," if decimal == "." else ".")


def marked(decimal: str) -> str:
    groups = "|".join(f"([{gap}][0-9]{{3}})+" for gap in _gaps(decimal))
    return f"[-+{MINUS}]?({_NATURAL}|[1-9][0-9]{{0,2}}({groups}))([{decimal}][0-9]+)?{_EXPONENT}"
