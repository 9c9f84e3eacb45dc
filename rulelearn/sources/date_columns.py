"""A column's texts as dates: their formats, the order of day and month, and their century."""

import re
import shlex
from collections.abc import Collection, Iterable, Sequence
from datetime import date
from itertools import combinations
from typing import NamedTuple

from rulelearn.errors import SourceError
from rulelearn.sources.clues import Clues
from rulelearn.sources.dates import (
    ISO,
    ORDERS,
    UNAMBIGUOUS,
    YEARS_AHEAD,
    is_all_digits,
    is_date_like,
    iso_date,
    last_day,
    likely_formats,
)
from rulelearn.sources.markers import is_marker
from rulelearn.sources.notation import Notation
from rulelearn.sources.written import Written

_GLANCE = 50
_BIRTH = re.compile(r"birth|born|(?<![a-z])dob(?![a-z])|geb(?:urt|oren)|naiss|nacim|nasc", re.IGNORECASE)


class _Dates(NamedTuple):
    formats: list[str]
    moments: dict[str, str]


def read_dates(column: Written, clues: Clues) -> tuple[Notation, dict[str, str]] | None:
    """The moment that each text spells, but for the words. None if the column holds no dates."""
    sample = [each for each in column.sample if not is_marker(each)]
    is_forced = bool(clues.trained and clues.trained.date_formats)
    if not (is_forced or clues.date_format or 4 * sum(map(is_date_like, sample)) >= max(len(sample), 1)):
        return None
    texts = [each for each in column.texts if each and not is_marker(each)]
    looks_ahead = bool(clues.trained and clues.trained.looks_ahead)
    dates = _read(column, texts, clues, last_day(looks_ahead))
    if not is_forced and (not dates.moments or 2 * len(dates.moments) < len(texts)):
        return None
    if not is_forced and any("%y" in each for each in dates.formats):
        ahead = _read(column, texts, clues, last_day(looks_ahead=True))
        if looks_ahead := _are_near(ahead.moments.values()) and not _BIRTH.search(column.header):
            dates = ahead
    formats = dates.formats or (clues.trained.date_formats if clues.trained else ())
    return Notation("nominal", date_formats=tuple(sorted(formats)), looks_ahead=looks_ahead), dates.moments


def not_a_date(column: Written, texts: Collection[str], form: str) -> SourceError:
    text, origin = column.first(texts)
    hint = "name the format with --date-format, or a mark for a missing value with --missing"
    return SourceError(f"column {column.header} must hold dates as {form}, but has {text}", origin, hint)


def _are_near(moments: Iterable[str]) -> bool:
    """Deadlines lie around the present. A column that reaches far back is of the past."""
    return min(moments) >= str(date.today().year - 2 * YEARS_AHEAD)


def _read(column: Written, texts: list[str], clues: Clues, last: date) -> _Dates:
    if clues.date_format and (declared := _declared(column, texts, clues.date_format, last)):
        return declared
    if clues.is_verbatim and not (clues.trained and clues.trained.date_formats):
        return _Dates([], {})
    in_order = {form for order in ORDERS for form in order}
    own = _fitting(
        texts, [each for each in clues.trained.date_formats if each not in in_order] if clues.trained else [], last
    )
    rest = [each for each in texts if each not in own.moments and is_date_like(each)]
    plain = _fitting(rest, UNAMBIGUOUS, last)
    ordered = _in_one_order(column, [each for each in rest if each not in plain.moments], clues, last)
    formats = dict.fromkeys(own.formats + plain.formats + ordered.formats)
    return _Dates(list(formats), own.moments | plain.moments | ordered.moments)


def _declared(column: Written, texts: list[str], form: str, last: date) -> _Dates | None:
    """The dates in the option's format, if it fits any cell. It must then fit all that look like dates."""
    if not any(iso_date(each, form, last) for each in column.sample) and len(column.sample) < len(texts) // 2:
        return None
    dates = _fitting(texts, [form, ISO], last)
    strays = [each for each in texts if each not in dates.moments]
    if form not in dates.formats or (is_all_digits(form) and any(each.isdecimal() for each in strays)):
        return None
    if misfits := list(filter(is_date_like, strays)):
        raise not_a_date(column, misfits, form)
    return dates


def _fitting(texts: Iterable[str], formats: Sequence[str], last: date) -> _Dates:
    """Each text in the first format that fits."""
    used, moments, choices = set(), {}, tuple(formats)
    for text in texts if formats else ():
        for form in likely_formats(text, choices):
            if moment := iso_date(text, form, last):
                moments[text] = moment
                used.add(form)
                break
    return _Dates([each for each in formats if each in used], moments)


def _in_one_order(column: Written, texts: list[str], clues: Clues, last: date) -> _Dates:
    glance = texts[:: len(texts) // _GLANCE + 1]
    likely = [order for order in ORDERS if len(_fitting(glance, order, last).moments) == len(glance)]
    readings = {order: _fitting(texts, order, last) for order in likely}
    if not any(len(each.moments) == len(texts) for each in readings.values()):
        readings = {order: _fitting(texts, order, last) for order in ORDERS}
    dated = {text for each in readings.values() for text in each.moments}
    whole = {order: each for order, each in readings.items() if len(each.moments) == len(dated)}
    if not whole:
        best = max((each.moments.keys() for each in readings.values()), key=len)
        rivals = {text for each in readings.values() if each.moments.keys() - best for text in each.moments}
        cells, origin = column.contrast(best - rivals or best, dated - best)
        message = f"column {column.header} has the day and the month in either order: it has {cells}"
        raise SourceError(message, origin, "write the dates in one format")
    pairs = combinations((each.moments for each in whole.values()), 2)
    if not (ambiguous := [text for one, other in pairs for text in dated if one[text] != other[text]]):
        return next(iter(whole.values()))
    for known in (lambda: clues.trained.date_formats if clues.trained else (), clues.settled_elsewhere):
        if len(settled := [each for order, each in whole.items() if set(order) & set(known())]) == 1:
            return settled[0]
    text, origin = column.first(ambiguous)
    choices = " or ".join(f"--date-format {shlex.quote(each.formats[0])}" for each in whole.values())
    rival = "year" if ORDERS[-1] in whole else "month"
    message = f"column {column.header} has {text}, in which either the day or the {rival} could come first"
    raise SourceError(message, origin, f"say which, with {choices}")
