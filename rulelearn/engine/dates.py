"""The functions of a date. A date with a zone is taken in UTC."""

from collections.abc import Callable
from datetime import date, datetime, timedelta
from functools import cache, partial
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from rulelearn.moments import ISO_DATE
from rulelearn.values import Number, Value, canonical, in_time_order

_EPOCH = datetime(1970, 1, 1)

FIELDS = ("year", "month", "day", "hour", "minute", "second")

_OF_A_MOMENT: dict[str, Callable[[datetime], Number]] = {
    "days": lambda moment: canonical((moment - _EPOCH) / timedelta(days=1)),
    "weekday": datetime.isoweekday,
    **{each: attrgetter(each) for each in FIELDS},
}


def of_date(function: str, value: Value) -> Number | None:
    """None if the value is no date. `days` counts from 1970-01-01, with the time of day as a fraction.

    >>> [of_date("days", each) for each in ("1970-02-01", "1970-01-01 18:00", "1970-01-02T03:00+09:00", "soon")]
    [31, 0.75, 0.75, None]
    """
    return _OF_A_MOMENT[function](moment) if (moment := moment_of(value)) else None


def moment_of(value: Value) -> datetime | None:
    if not (isinstance(value, str) and ISO_DATE.fullmatch(spelt := in_time_order(value))):
        return None
    try:
        return datetime.fromisoformat(spelt)
    except ValueError:
        return None


@cache
def measure(function: str) -> Callable[[Value], Number | None]:
    """Always the same object, so that a dictionary can remember its results."""
    return partial(of_date, function)


def days_of_parts(
    year: NDArray[np.float64], month: NDArray[np.float64], day: NDArray[np.float64]
) -> NDArray[np.float64]:
    """`days(Year, Month, Day)`, or NaN where the calendar has no such day."""
    is_date = (year >= 1) & (year <= date.max.year) & (month >= 1) & (month <= 12) & (day >= 1)
    is_date &= (year % 1 == 0) & (month % 1 == 0) & (day % 1 == 0)
    months = np.where(is_date, (year - _EPOCH.year) * 12 + month - 1, 0).astype(np.int64).astype("datetime64[M]")
    first, following = (each.astype("datetime64[D]").astype(np.int64) for each in (months, months + 1))
    return np.where(is_date & (day <= following - first), first + day - 1, np.nan)
