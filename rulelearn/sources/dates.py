"""The common spellings of dates, and their ISO form, in which text order is time order."""

import re
from collections.abc import Iterable
from datetime import date, datetime
from functools import cache, lru_cache

from rulelearn.moments import canonical_moment

ISO = "%Y-%m-%d"
UNAMBIGUOUS = (
    *(ISO, "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d.%m.%y"),
    *("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%B %d %Y"),
)
ORDERS = (
    ("%d/%m/%Y", "%d-%m-%Y", "%d/%m/%y", "%d-%m-%y"),
    ("%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y", "%m-%d-%y"),
    ("%y-%m-%d",),
)
"""Day first, month first and year first. One column keeps to one of them."""
FORMATS = (*UNAMBIGUOUS, *(form for order in ORDERS for form in order))
YEARS_AHEAD = 10

_LONGEST = 48
_DATE_LIKE = re.compile(
    r"[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9] | \w{1,9}[-/. ]\w{1,9}(?:[-/.]|,?[ ])[0-9]{4}"
    r"| (?:[0-9]{1,2}/[0-9]{1,2}/ | [0-9]{2}([-.])[0-9]{2}\1 | [0-9]{1,2}-[A-Za-z]{3}-)[0-9]{2}",
    re.VERBOSE,
)
_TIME = re.compile(
    r"(?:T|,? )(?P<hour>[01]?[0-9]|2[0-3])(?P<rest>:[0-5][0-9](?::[0-5][0-9](?:\.[0-9]+)?)?)"
    r"(?: ?(?P<half>[AaPp])[Mm])? ?(?P<zone>Z|UTC|[-+][0-9]{2}(?::?[0-9]{2})?)?$"
)
_FIELDS = {"%d": " ?[0-9]{1,2}", "%m": "[0-9]{1,2}", "%y": "[0-9]{2}", "%Y": "[0-9]{4}", "%b": r"\D+", "%B": r"\D+"}
_ZEROS = str.maketrans("123456789", "0" * 9)
_ONLY_DIGITS = re.compile(r"(?:%[YymdHMS])+")


def last_day(looks_ahead: bool) -> date:
    """A year of two digits is the latest that puts its date no later than this."""
    today = date.today()
    return date(today.year + YEARS_AHEAD, 12, 31) if looks_ahead else today


def iso_date(text: str, form: str, last: date) -> str | None:
    """The moment that a text spells in a format of `strptime`. A time of day may follow it.

    >>> last = date(2025, 12, 31)
    >>> iso_date("31.03.26", "%d.%m.%y", last), iso_date("3/4/2024 1:05 PM", "%m/%d/%Y", last)
    ('1926-03-31', '2024-03-04T13:05:00')
    """
    if len(text) > _LONGEST:
        return None
    if form == ISO and (moment := canonical_moment(text)):
        return moment
    time = None if "%H" in form or "%I" in form else _TIME.search(text)
    day = _parse(text[: time.start()] if time else text, form, last)
    return canonical_moment(day + _iso_time(time)) if day and time else day


def is_date_like(text: str) -> bool:
    """Whether it has the shape of a common format. With dots or dashes, `1.2.10` is a version."""
    return bool(_DATE_LIKE.match(text))


def fitting_formats(texts: Iterable[str]) -> list[str]:
    """The common formats in which every text is a date.

    >>> fitting_formats(["03/04/2024"]), fitting_formats(["03/04/2024", "03/14/2024"])
    (['%d/%m/%Y', '%m/%d/%Y'], ['%m/%d/%Y'])
    """
    forms, last = list(FORMATS), last_day(looks_ahead=False)
    for text in texts:
        if not (forms := [form for form in forms if is_date_like(text) and iso_date(text, form, last)]):
            break
    return forms


def likely_formats(text: str, formats: tuple[str, ...]) -> list[str]:
    """Those that are worth a try. `strptime` is slow, and compiles its formats anew once it has seen five."""
    return _of_shape(text[:_LONGEST].translate(_ZEROS), formats)


def is_all_digits(form: str) -> bool:
    """Whether its dates pass for numbers, as 20240131 does."""
    return bool(_ONLY_DIGITS.fullmatch(form))


def is_date_format(form: str) -> bool:
    """Whether a format gives the year, the month and the day."""
    sample = datetime.fromisoformat("2013-11-25T00:00+00:00")
    try:
        return datetime.strptime(sample.strftime(form), form).date() == sample.date()
    except (ValueError, re.error):
        return False


@lru_cache(maxsize=1 << 14)  # strptime is slow, and timestamps share few days
def _parse(text: str, form: str, last: date) -> str | None:
    try:
        moment = datetime.strptime(text, form)
        if is_all_digits(form) and moment.strftime(form) != text:
            return None
        if "%y" in form:
            year = last.year - (last.year - moment.year) % 100
            is_later = (year, moment.month, moment.day) > (last.year, last.month, last.day)
            moment = moment.replace(year=year - 100 if is_later else year)
    except ValueError:
        return None
    return canonical_moment(moment.isoformat())


@lru_cache(maxsize=1 << 10)
def _of_shape(shape: str, formats: tuple[str, ...]) -> list[str]:
    return [form for form in formats if _pattern(form).match(shape)]


@cache
def _pattern(form: str) -> re.Pattern[str]:
    parts = re.findall(r"%.|\s+|.", form)
    loose = (
        _FIELDS.get(each, ".*" if each[0] == "%" or each.isspace() else re.escape(each.translate(_ZEROS)))
        for each in parts
    )
    return re.compile("".join(loose) + "(?!0)", re.IGNORECASE)


def _iso_time(time: re.Match[str]) -> str:
    hour = int(time["hour"])
    if time["half"]:
        hour = hour % 12 + (12 if time["half"] in "Pp" else 0)
    return f"T{hour:02}{time['rest']}{time['zone'] or ''}"
