"""Where to draw the line between two numbers, or two dates."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rulelearn.moments import canonical_moment
from rulelearn.values import Number, Value, canonical

_SINGLE_PRECISION = 2.0**-22
_CALENDAR = ("Y", "M", "D")
_CLOCK = ("h", "m", "s", "ms", "us")
_DAY_LENGTH = len("2024-05-01")


class Scale:
    """The distinct values of a column, in order."""

    def __init__(self, values: Sequence[Value] | NDArray[np.float64]) -> None:
        self._values = values

    def threshold(self, low: Value, high: Value) -> Value:
        """The roundest value strictly between two of the column's, and not one of its own.

        A threshold on a value would flip that value's rows in a database that keeps fewer digits. It is `low` only
        if nothing fits between, as with neighbours in a column of whole numbers or of days, which are kept exactly.

        >>> Scale([39.81, 40]).threshold(39.81, 40), Scale([50, 51]).threshold(50, 51)
        (39.9, 50)
        >>> Scale([0.2, 0.3, 0.4]).threshold(0.2, 0.4)
        0.35
        >>> Scale(["2024-05-20", "2024-06-09"]).threshold("2024-05-20", "2024-06-09")
        '2024-06-01'
        """
        found = self._roundest(low, high)
        return found if found == low else self.cleared(found)

    def cleared(self, threshold: Value) -> Value:
        """If it lies on a value, one in the gap above, which has the same values at or below it."""
        place = bisect_left(self._values, threshold)
        if place + 1 < len(self._values) and self._values[place] == threshold:
            return self._roundest(threshold, self._value(place + 1))
        return threshold

    def only_between(self, low: Value, high: Value) -> int | None:
        """Among whole numbers, the one that is above `low` and at most `high`, if there is just one.

        >>> Scale([1, 12, 31]).only_between(11, 12), Scale([1.5, 12]).only_between(11, 12)
        (12, None)
        """
        if isinstance(low, str) or isinstance(high, str) or math.floor(high) - math.floor(low) != 1:
            return None
        return math.floor(high) if self.is_whole else None

    def _value(self, place: int) -> Value:
        value = self._values[place]
        return value if isinstance(value, str) else canonical(value)

    @cached_property
    def is_whole(self) -> bool:
        if isinstance(self._values, np.ndarray):
            return bool((self._values == np.floor(self._values)).all())
        return all(len(each) <= _DAY_LENGTH if isinstance(each, str) else each % 1 == 0 for each in self._values)

    def _roundest(self, low: Value, high: Value) -> Value:
        if isinstance(low, str) or isinstance(high, str):
            moments = _round_moments(str(low), str(high), _CALENDAR if self.is_whole else _CALENDAR + _CLOCK)
            return next((each for each in moments if str(low) < each < str(high)), low)
        margin = 0 if self.is_whole else min(max(-low, high) * _SINGLE_PRECISION, high / 4 - low / 4)
        numbers = _round_numbers(low, high, self.is_whole)
        return canonical(next((each for each in numbers if low + margin < each < high - margin), low))


def _round_numbers(low: Number, high: Number, is_whole: bool) -> Iterator[Number]:
    """The middle, rounded to a unit wider than the gap and then to narrower ones, of which some multiple must fit."""
    is_exact = is_whole and isinstance(low, int) and isinstance(high, int)
    middle = (int(low) + int(high)) // 2 if is_exact else low / 2 + high / 2
    widest = math.floor(math.log10(min(max(high - low, math.ulp(0)), 1e306))) + 1
    return (round(middle, -power) for power in range(widest, widest - 3, -1))


def _round_moments(low: str, high: str, units: Sequence[str]) -> Iterator[str]:
    """The starts of the year, the month, the day and so on that are nearest to the middle."""
    first, last = canonical_moment(low), canonical_moment(high)
    if not (first and last):
        return
    start, end = np.array([first, last], "datetime64[us]")
    middle = start + (end - start) // 2
    for unit in units:
        before = middle.astype(f"datetime64[{unit}]")
        for moment in sorted((before, before + 1), key=lambda each: abs(each - middle)):
            if spelt := canonical_moment(str(moment.astype("datetime64[us]"))):
                yield spelt
