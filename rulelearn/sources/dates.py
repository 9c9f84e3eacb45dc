"""The common spellings of dates, and their ISO form, in which text order is time order."""

import re
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache

ISO = "%Y-%m-%d"
FORMATS = (
    *(ISO, "%Y/%m/%d", "%Y.%m.%d"),
    *("%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y"),
    *("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%B %d %Y"),
)

_LONGEST = 48
_DATE_LIKE = re.compile(r"[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]|\w{1,9}[-/. ]\w{1,9}(?:[-/.]|,? )[0-9]{4}")
_TIME = re.compile(
    r"(?:T|,? )(?P<hour>[01]?[0-9]|2[0-3])(?P<rest>:[0-5][0-9](?::[0-5][0-9](?:\.[0-9]+)?)?)"
    r"(?: ?(?P<half>[AaPp])[Mm]|(?P<zone>Z|[-+][0-9]{2}(?::?[0-9]{2})?))?$"
)


def iso_date(text: str, form: str) -> str | None:
    """The date that a text spells in a format of `strptime`. A time of day may follow it.

    >>> iso_date("31.03.2025", "%d.%m.%Y"), iso_date("3/4/2024 1:05 PM", "%m/%d/%Y"), iso_date("31.02.2025", "%d.%m.%Y")
    ('2025-03-31', '2024-03-04T13:05', None)
    """
    if len(text) > _LONGEST:
        return None
    has_own_time = "%H" in form or "%I" in form
    time = None if has_own_time else _TIME.search(text)
    if not (moment := _parse(text[: time.start()] if time else text, form)):
        return None
    return moment.isoformat() if has_own_time else moment.date().isoformat() + (_iso_time(time) if time else "")


def fitting_formats(texts: Sequence[str]) -> list[str]:
    """The common formats in which every text is a date.

    >>> fitting_formats(["03/04/2024"]), fitting_formats(["03/04/2024", "03/14/2024"])
    (['%d/%m/%Y', '%m/%d/%Y'], ['%m/%d/%Y'])
    """
    if not texts or not _DATE_LIKE.match(texts[0]):
        return []
    return [form for form in FORMATS if all(iso_date(each, form) for each in texts)]


def is_date_format(form: str) -> bool:
    """Whether a format gives the year, the month and the day."""
    sample = datetime.fromisoformat("2013-11-25T00:00+00:00")
    try:
        return datetime.strptime(sample.strftime(form), form).date() == sample.date()
    except (ValueError, re.error):
        return False


@lru_cache(maxsize=1 << 14)  # strptime is slow, and timestamps share few days
def _parse(text: str, form: str) -> datetime | None:
    try:
        return datetime.strptime(text, form)
    except ValueError:
        return None


def _iso_time(time: re.Match[str]) -> str:
    hour = int(time["hour"])
    if time["half"]:
        hour = hour % 12 + 12 * (time["half"] in "Pp")
    return f"T{hour:02}{time['rest']}{time['zone'] or ''}"
