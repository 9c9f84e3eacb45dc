"""Days and moments in ISO 8601, and the one spelling of each in which text order is time order."""

import re
from datetime import UTC, datetime

ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ][0-9:.]+)?")
_ISO = re.compile(
    r"(?P<day>[0-9]{4}-[0-9]{2}-[0-9]{2})"
    r"(?:[T ](?P<time>[0-9]{2}:[0-9]{2}(?::[0-9]{2})?)(?:(?<=:..:..)\.(?P<fraction>[0-9]{1,9}))?"
    r" ?(?P<zone>Z|UTC|[-+][0-9]{2}(?::?[0-9]{2})?)?)?"
)


def canonical_moment(text: str) -> str | None:
    """In UTC if it names a zone, with seconds, and with no trailing zeros. Midnight is its day.

    >>> canonical_moment("2024-05-01 10:00"), canonical_moment("2024-05-01T19:00:00.50+09:00")
    ('2024-05-01T10:00:00', '2024-05-01T10:00:00.5')
    >>> canonical_moment("2024-05-01T00:00:00Z"), canonical_moment("2024-02-30"), canonical_moment("soon")
    ('2024-05-01', None, None)
    """
    if not (parts := _ISO.fullmatch(text)):
        return None
    day, time, fraction, zone = parts.groups("")
    try:
        moment = datetime.fromisoformat(f"{day}T{time or '00:00'}{zone.replace('UTC', 'Z')}")
        spelt = (moment.astimezone(UTC).replace(tzinfo=None) if zone else moment).isoformat()
    except (ValueError, OverflowError):
        return None
    fraction = fraction.rstrip("0")  # kept as text, since a datetime has no nanoseconds
    return f"{spelt}.{fraction}" if fraction else spelt.removesuffix("T00:00:00")
