"""Where to draw the line between two numbers."""

import math

from rulelearn.values import Number, canonical

_LAST_EXACT_INTEGER = 2.0**53


def threshold_between(low: float, high: float) -> Number:
    """A short number `t` with `low <= t < high`, near the middle so that it leaves room on both sides.

    >>> threshold_between(39.81, 40.0), threshold_between(50, 51), threshold_between(70, 85)
    (39.9, 50, 80)
    """
    if abs(low) >= _LAST_EXACT_INTEGER:
        # Several integers round to `low`, and all of them must fall on the same side.
        return canonical(math.nextafter(low, high))
    middle = (low + high) / 2
    # From a unit wider than the gap down to one that is narrower, of which some multiple must fit.
    widest = math.floor(math.log10(min(high - low, 1e307))) + 1
    for power in range(widest, widest - 3, -1):
        for candidate in (round(middle, -power), round(low, -power)):
            if abs(candidate) < _LAST_EXACT_INTEGER and low <= candidate < high:
                return canonical(float(candidate))
    return canonical(low)


def are_separable(low: float, high: float) -> bool:
    """False for huge neighbours, between which no threshold is sure to divide the exact values."""
    return low < high and (max(-low, high) < _LAST_EXACT_INTEGER or math.nextafter(low, high) < high)
