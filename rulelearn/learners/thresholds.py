"""Where to draw the line between two numbers."""

import math

from rulelearn.values import LARGEST_INTEGER, SMALLEST_INTEGER, Number, canonical

_LAST_EXACT_INTEGER = 2.0**53


def threshold_between(low: float, high: float) -> Number:
    """A short number `t` with `low <= t < high`, near the middle so that it leaves room on both sides.

    >>> threshold_between(39.81, 40.0), threshold_between(50, 51), threshold_between(70, 85)
    (39.9, 50, 80)
    """
    if abs(low) >= _LAST_EXACT_INTEGER:
        return _last_that_rounds_to(low)
    middle = (low + high) / 2
    # From a unit wider than the gap down to one that is narrower, of which some multiple must fit.
    widest = math.floor(math.log10(min(high - low, 1e307))) + 1
    for power in range(widest, widest - 3, -1):
        for candidate in (round(middle, -power), round(low, -power)):
            if abs(candidate) < _LAST_EXACT_INTEGER and low <= candidate < high:
                return canonical(float(candidate))
    return canonical(low)


def are_separable(low: float, high: float) -> bool:
    """False for huge neighbours, which may differ only by how they were rounded."""
    return low < high and (max(-low, high) < _LAST_EXACT_INTEGER or math.nextafter(low, high) < high)


def _last_that_rounds_to(huge: float) -> Number:
    """Learners compare floats and models compare exact integers. With this threshold they agree on every row."""
    if not SMALLEST_INTEGER <= huge <= LARGEST_INTEGER:
        return huge
    halfway = (int(huge) + int(math.nextafter(huge, math.inf))) // 2
    return halfway if float(halfway) == huge else halfway - 1
