"""Columns that only say again when a row happened. Later rows lie outside their range."""

import numpy as np

from rulelearn.features.database.dates import Dates
from rulelearn.sources.table import Column
from rulelearn.tasks.attributes import Floats

_AGREEMENT = 0.98
_MOST_ROWS = 600
_TWO_YEARS = 730


def restates(numbers: Floats, times: Floats) -> bool:
    """Whether the numbers rise, or fall, with time in nearly every pair of rows that differ (Goodman's gamma).

    >>> days = np.arange(730.0)
    >>> restates(days // 365, days), restates(days % 365 // 31, days), restates(days[:365] // 31, days[:365])
    (True, False, True)
    """
    known = np.flatnonzero(~np.isnan(numbers + times))
    known = known[np.lexsort((numbers[known], times[known]))][:: len(known) // _MOST_ROWS + 1]
    signs = np.sign(numbers[known, None] - numbers[known]) * np.sign(times[known, None] - times[known])
    differing = np.count_nonzero(signs)
    return bool(differing > len(known) ** 2 / 10 and abs(signs.sum()) >= _AGREEMENT * differing)


def names_days(column: Column, dates: Dates) -> bool:
    """Whether it is the day of the month, in so short a history that a test of it picks out single days."""
    return dates.columns[2:] == (column,) and bool(np.nanmax(dates.first) - np.nanmin(dates.first) < _TWO_YEARS)
