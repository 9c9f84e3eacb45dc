"""Dates that pass for numbers, such as 930705 and 20240131."""

import re
from collections.abc import Sequence

from rulelearn.sources.cells import Cells
from rulelearn.sources.dates import iso_date, last_day
from rulelearn.sources.markers import is_marker
from rulelearn.sources.names import stem

_DATE_NAME = re.compile(
    r"date(?!d)|datum|fecha|(?:^|_)(?:dt|day|dob|born|birthday|since|until|issued)(?:_|$)|_(?:at|on)$"
)
_COMPACT = re.compile(r"(?:19|20)?[0-9]{2}(?:0[1-9]|1[0-2])[0-3][0-9]")
_TIME = re.compile(r"[T ][0-2][0-9](?::[0-5][0-9]){1,2}$")
_MONTH = re.compile(r"(?:19|20)[0-9]{2}(?:0[1-9]|1[0-2])")
_FORMATS = {6: ("%y%m%d", "%d%m%y", "%m%d%y"), 8: ("%Y%m%d", "%d%m%Y", "%m%d%Y")}
_MOST_DATES = 200 * 366
_MANY_DAYS = 25
"""With so many days of the month, and never one that its month lacks, the values need no name to vouch for them."""


def compact_format(name: str, cells: Cells) -> str | None:
    """The format, year first, if every value is a date in it and that is no accident."""
    if stem(name) or cells.notation.unit or not is_compact(cells.some_value):
        return None
    if cells.kind == "numeric" and len(cells.values) > _MOST_DATES:
        return None
    texts = list({_day(each) for each in cells.values if not is_marker(str(each))})
    form = "%y%m%d" if len(texts[0]) == 6 else "%Y%m%d"
    if not _all_fit(texts, form) or all(map(_MONTH.fullmatch, texts)):
        return None
    firsts, months, days = ({each[place:][:2] for each in texts} for place in (-6, -4, -2))
    if form == "%y%m%d" and _all_fit(texts, "%d%m%y") and not len(days) >= max(_MANY_DAYS, 2 * len(firsts)):
        return None
    return form if _DATE_NAME.search(name) or (len(days) >= _MANY_DAYS and len(months) > 2) else None


def possible_formats(name: str, cells: Cells) -> list[str]:
    """Those in which the digits of a column that is named like a date would all be dates."""
    if stem(name) or not _DATE_NAME.search(name) or len(cells.values) > _MOST_DATES:
        return []
    texts = [_day(each) for each in cells.values if not is_marker(str(each))]
    if len(set(map(len, texts))) != 1 or all(map(_MONTH.fullmatch, texts)):
        return []
    return [each for each in _FORMATS.get(len(texts[0]), ()) if _all_fit(texts, each)]


def is_compact(value: object) -> bool:
    return bool(_COMPACT.fullmatch(_day(value)))


def _day(value: object) -> str:
    return _TIME.sub("", str(value))


def _all_fit(texts: Sequence[str], form: str) -> bool:
    last = last_day(looks_ahead=False)
    return all(each.isdecimal() and iso_date(each, form, last) for each in texts)
