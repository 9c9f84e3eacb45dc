"""Warnings about a column that is read as documented, but looks as if something else was meant."""

import re
import shlex
from collections.abc import Callable

import numpy as np

from rulelearn.errors import Origin, warn
from rulelearn.language.words import snake_case
from rulelearn.sources.cells import Cells
from rulelearn.sources.dates import ISO, fitting_formats, iso_date
from rulelearn.sources.marks import fitting_marks
from rulelearn.sources.spelling import has_leading_zero, number
from rulelearn.sources.written import Written

_NO_VALUE = re.compile(
    r"n[/.]?a\.?|nan|-?inf|null|none|missing|unknown|[-?.\N{EN DASH}\N{EM DASH}]+|#[A-Z/0]+[!?]?", re.I
)
_AMOUNT = re.compile(
    r"-?[$€£¥] ?-?[0-9][0-9., ]*|-?[0-9][0-9.,]*(?:\s?[$€£¥%]|-| (?:[kmc]?[gml]|EUR|USD))|\([0-9.,]+\)"
)
_SHORT_YEAR = re.compile(
    r"[0-9]{1,2}/[0-9]{1,2}/[0-9]{2}|[0-9]{2}([-.])[0-9]{2}\1[0-9]{2}|[0-9]{1,2}-[A-Za-z]{3}-[0-9]{2}"
)
_DATE_NAME = re.compile(r"(?:^|_)(?:date|day|since|until|timestamp)(?:_|$)|datum|_(?:at|on)$")
_MOST_LABELS = 100
"""A column with more values holds words or names, in which case may well matter."""
_SAMPLE = 200


def is_number(text: str) -> bool:
    return number(text) is not None or bool(fitting_marks([text]))


def warn_of_doubts(column: Written) -> None:
    """At most one warning a column."""
    for check in (_strays_among_numbers, _strays_among_dates, _short_years, _labels_in_two_cases):
        if doubt := check(column):
            texts, message, hint = doubt
            text, origin = column.first(texts)
            keep = f"to keep the cells as they are, say --nominal {shlex.quote(column.header)}"
            warn(f"column {column.header} has {text} {message}", origin, f"{hint}; {keep}")
            return


def warn_of_day_counts(header: str, cells: Cells, origin_of_row: Callable[[int], Origin]) -> None:
    """A spreadsheet saves a date that has lost its format as the days since 1900."""
    if (
        _DATE_NAME.search(snake_case(header))
        and np.nanmin(cells.numbers) > 20_000
        and np.nanmax(cells.numbers) < 60_000
    ):
        message = f"column {header} is read as numbers, but looks like a spreadsheet's count of days"
        hint = f"format the cells as dates and save again; to keep the numbers, say --numeric {shlex.quote(header)}"
        warn(message, origin_of_row(int(cells.filled.argmax())), hint)


_Doubt = tuple[list[str], str, str] | None
"""The texts at fault, what is odd about them, and what to do."""


def _strays_among_numbers(column: Written) -> _Doubt:
    if not any(is_number(each) or _AMOUNT.fullmatch(each) for each in _sample(column)):
        return None
    strays = [each for each in column.texts if not is_number(each)]
    if strays and all(_AMOUNT.fullmatch(each) for each in strays):
        return strays, "with a sign or unit that makes it a symbol", "write the bare number"
    if any(has_leading_zero(each) for each in column.texts):
        return None
    if not strays:
        commas = [each for each in column.texts if "," in each]
        hint = "use one decimal mark throughout, and name that with --decimal"
        return (commas, "against another decimal mark, so it is not numeric", hint) if commas else None
    return _if_few(column, strays, "among numbers, so it is not numeric")


def _strays_among_dates(column: Written) -> _Doubt:
    sample = _sample(column)
    fits = [forms for each in sample if (forms := fitting_formats([each]))]
    if 3 * len(fits) < max(len(sample), 1):
        return None
    strays = column.texts
    for form in {form for forms in fits for form in forms}:
        strays = [each for each in strays if not iso_date(each, form)]
    if strays:
        return _if_few(column, strays, "among dates, so they are left as written")
    others = [each for each in column.texts if not iso_date(each, ISO)]
    return others, "among dates in another format, so all are left as written", "write the dates in one format"


def _short_years(column: Written) -> _Doubt:
    if column.texts and all(_SHORT_YEAR.fullmatch(each) for each in column.texts):
        return column.texts, "and the like, which are left as written", "for dates, say as in --date-format %d/%m/%y"
    return None


def _labels_in_two_cases(column: Written) -> _Doubt:
    seen: dict[str, str] = {}
    if len(column.texts) <= _MOST_LABELS:
        for text in sorted(column.texts, key=column.counts.__getitem__, reverse=True):
            if (usual := seen.setdefault(text.casefold(), text)) != text:
                return [text], f"and {usual[:40]!r}, which differ only in case and are two values", "spell them alike"
    return None


def _if_few(column: Written, strays: list[str], message: str) -> _Doubt:
    """Marks for no value always count. Other texts do if they are rare, unlike `more` among 2, 4, more."""
    rows, all_rows = sum(column.counts[each] for each in strays), sum(column.counts.values())
    are_rare = 10 * rows <= all_rows or (rows == len(strays) and 2 * rows < all_rows)
    if are_rare or all(_NO_VALUE.fullmatch(each) for each in strays):
        return strays, message, "if that marks a missing value, say so with --missing"
    return None


def _sample(column: Written) -> list[str]:
    return column.texts[:: len(column.texts) // _SAMPLE + 1]
