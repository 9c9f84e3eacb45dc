"""Which bindings each example sees. They are sorted by owner and day once, so a window is a span of them."""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from rulelearn.features.aggregates.feature import Window
from rulelearn.tasks.attributes import Floats, RowNumbers


class Times(NamedTuple):
    days: Floats
    """For each binding, when it became known."""
    nows: Floats
    """For each example, as are the limits."""
    limits: Floats
    operator: str
    """`<` or `<=`: how a day that may be read compares with the limit."""


class Span(NamedTuple):
    """For each example, its first binding and the one after its last."""

    starts: RowNumbers
    ends: RowNumbers
    zeros: Floats
    """NaN where there is not even a count."""


class Spans:
    def __init__(self, groups: RowNumbers, owners: RowNumbers, times: Times | None) -> None:
        """`groups` has for each example the owner of its bindings, or -1."""
        self._groups, self._times = groups, times
        self._days, ranks = np.unique(times.days if times else np.zeros(len(owners)), return_inverse=True)
        self._width = len(self._days) + 1
        self.history = float(self._days[-1] - self._days[0]) if len(self._days) else 0.0
        self._keys = owners * self._width + ranks
        starts = np.searchsorted(self._keys, groups * self._width)
        if times:
            ends = self._place(times.limits if times.operator == "<" else np.nextafter(times.limits, np.inf))
        else:
            ends = np.searchsorted(owners, groups, "right")
        self.whole = Span(starts, ends, np.where(groups >= 0, 0.0, np.nan))
        self.last = cache(self._last)

    def before(self, window: Window) -> Span:
        """The window of the same size that ends where this one starts."""
        return self.last(window._replace(size=2 * window.size))._replace(ends=self.last(window).starts)

    def spacing(self) -> float:
        """The usual days from one of an owner's moments to the next. NaN if none has two."""
        owners, ranks = np.divmod(self._keys[self._moments[:-1]], self._width)
        gaps = np.diff(self._days[ranks])[np.diff(owners) == 0]
        return float(np.median(gaps)) if len(gaps) else np.nan

    def depths(self) -> RowNumbers:
        """For each example, how many distinct moments it sees."""
        return np.searchsorted(self._moments, self.whole.ends) - np.searchsorted(self._moments, self.whole.starts)

    def _last(self, window: Window | None) -> Span:
        starts, ends, zeros = self.whole
        if window is None:
            return self.whole
        assert self._times
        if window.unit == "days":
            return Span(np.minimum(self._place(self._times.nows - window.size), ends), ends, zeros)
        since = self._moments[(np.searchsorted(self._moments, ends) - int(window.size)).clip(min=0)]
        return Span(np.maximum(since, starts), ends, np.where(starts < ends, zeros, np.nan))

    def _place(self, days: Floats) -> RowNumbers:
        """For each example, its first binding that is not before the day."""
        return np.searchsorted(self._keys, self._groups * self._width + np.searchsorted(self._days, days))

    @cached_property
    def _moments(self) -> RowNumbers:
        """Where each moment of each owner begins, and where the last one ends."""
        return np.append(np.flatnonzero(np.diff(self._keys, prepend=-1)), len(self._keys))
