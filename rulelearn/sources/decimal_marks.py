"""Numbers as people write them, with a decimal comma or with marks between the thousands."""

import re
from collections.abc import Iterable
from functools import cache

from rulelearn.sources.spelling import number
from rulelearn.values import Number

DECIMAL_MARKS = (".", ",")
MINUS = "\N{MINUS SIGN}"
GROUP_MARKS = " '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}\N{RIGHT SINGLE QUOTATION MARK}"
_WRITTEN = r"""
    (?P<sign>[-+{minus}]?)
    (?P<whole>0 | [1-9][0-9]* | [1-9][0-9]{{0,2}} (?P<group>[{group_marks}]) [0-9]{{3}} (?:(?P=group)[0-9]{{3}})*)
    (?:[{decimal}] (?P<fraction>[0-9]+))?
    (?P<exponent>[eE][-+]?[0-9]+)?
"""


def marked_number(text: str, decimal: str) -> Number | None:
    """The number that a text spells with this decimal mark. Thousands must stand in groups of three.

    >>> [marked_number(each, ",") for each in ("1.250,50", "1 250", "1.25", "007")]
    [1250.5, 1250, None, None]
    """
    parts = _pattern(decimal).fullmatch(text)
    if not parts:
        return None
    whole = parts["whole"].replace(parts["group"], "") if parts["group"] else parts["whole"]
    fraction = f".{parts['fraction']}" if parts["fraction"] else ""
    return number(parts["sign"].replace(MINUS, "-") + whole + fraction + (parts["exponent"] or ""))


def fitting_marks(texts: Iterable[str]) -> list[str]:
    """The decimal marks with which every text is a number.

    >>> fitting_marks(["1,234", "12"]), fitting_marks(["1,234", "0,5"]), fitting_marks(["1,5", "1.5"])
    (['.', ','], [','], [])
    """
    marks = list(DECIMAL_MARKS)
    for text in texts:
        if not (marks := [mark for mark in marks if marked_number(text, mark) is not None]):
            break
    return marks


@cache
def _pattern(decimal: str) -> re.Pattern[str]:
    group_marks = GROUP_MARKS + ("," if decimal == "." else ".")
    return re.compile(_WRITTEN.format(minus=MINUS, group_marks=group_marks, decimal=decimal), re.VERBOSE)
