"""The windows that suit a chain: round numbers between the spacing of its rows and the length of their history."""

import numpy as np

from rulelearn.features.aggregates.feature import Window
from rulelearn.features.aggregates.join import Join

_DAYS = (0.0625, 0.125, 0.25, 0.5, 1, 3, 7, 14, 30, 90, 180, 365, 730, 1825, 3650)
"""The parts of a day are powers of two, which every engine subtracts from a moment with no rounding."""
_ROWS = (1, 3, 5, 10, 20, 50)
_LONG, _SHORT = 1 / 4, 1 / 100
"""Shares of the whole history. A longer window would still be filling up for many of the rows."""


def offered_windows(join: Join) -> list[Window]:
    """The shortest first in each unit."""
    if join.times is None or np.isnan(spacing := join.spans.spacing()):
        return []
    longest, depth = _LONG * join.spans.history, np.quantile(join.spans.depths(), 0.75)
    days = [Window(each, "days") for each in _DAYS if 0.99 * spacing <= each <= longest]
    return [*days, *(Window(each, "rows") for each in _ROWS if each < depth)]


def is_short(window: Window | None, history: float) -> bool:
    return window is not None and window.unit == "days" and window.size <= _SHORT * history


def first_windows(windows: list[Window]) -> list[Window]:
    """Those from which a search starts: in each unit the shortest, and a middling one."""
    units = [[each for each in windows if each.unit == unit] for unit in ("rows", "days")]
    return list(
        dict.fromkeys([*(each[0] for each in units if each), *(each[len(each) // 2] for each in units if each)])
    )
