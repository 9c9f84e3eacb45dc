"""Where a quantity's residuals slope or bend along a number, as in MARS (Friedman, 1991), from a histogram."""

from collections.abc import Iterator, Sequence

import numpy as np

from rulelearn.learners.scorecard.terms import Ramp
from rulelearn.search.table.histogram import Histogram
from rulelearn.search.table.refinement import Tally
from rulelearn.tasks.attributes import Attribute, Floats, Numeric
from rulelearn.values import canonical

_KNOTS = 64
"""A knot is the roundest number in about this fraction of a column."""
_NARROWEST, _WIDEST = 1e-50, 1e50
"""Beyond these, the squares of a number would leave the range of floats."""


class RampSearch:
    def __init__(self, attributes: Sequence[Attribute], histogram: Histogram) -> None:
        self._numbers = [
            (each, bins.labels.astype(np.float64), start + 1)
            for each, bins, start in zip(attributes, histogram.bins, histogram.starts, strict=False)
            if isinstance(each, Numeric) and not (each.exact or each.origin) and len(bins.labels) > 2
            if np.abs(bins.labels).max() < _WIDEST and np.ptp(bins.labels) > _NARROWEST
        ]
        shape = len(self._numbers), max((len(lows) for _, lows, _ in self._numbers), default=0)
        self._cells, self._places, self._is_bin = np.zeros(shape, np.intp), np.ones(shape), np.zeros(shape, bool)
        for line, (_, lows, start) in enumerate(self._numbers):
            self._cells[line, : len(lows)], self._is_bin[line, : len(lows)] = start + np.arange(len(lows)), True
            self._places[line, : len(lows)] = (lows - lows[0]) / np.ptp(lows)

    def best(self, tally: Tally, lines: int, knots: int, least: float) -> Iterator[Ramp]:
        """Lines along the numbers that slope most, and both ramps from the knots that bend most."""
        if not self._numbers:
            return
        weights, residuals = tally.sums[:, self._cells] * self._is_bin
        slopes, bends = _slopes_and_bends(self._places, weights, residuals, least)
        for line in np.argsort(-slopes, kind="stable")[:lines]:
            if slopes[line] > 0:
                yield from self._ramps(line, None, tally)
        for line in np.argsort(-bends.max(axis=1), kind="stable")[:knots]:
            if bends[line].max() > 0:
                yield from self._ramps(line, int(bends[line].argmax()), tally)

    def _ramps(self, line: int, place: int | None, tally: Tally) -> Iterator[Ramp]:
        attribute, lows, _ = self._numbers[line]
        numbers = attribute.numbers[tally.rows]
        low, high = canonical(float(np.nanmin(numbers))), canonical(float(np.nanmax(numbers)))
        if place is None:
            yield from [Ramp(attribute, low, high)] if low < high else []
            return
        reach = len(lows) // (2 * _KNOTS)
        knot = attribute.threshold(lows[max(place - reach, 0)], lows[min(place + reach + 1, len(lows) - 1)])
        if not isinstance(knot, str) and low < knot < high:
            yield from (Ramp(attribute, knot, high), Ramp(attribute, knot, low))


def _slopes_and_bends(places: Floats, weights: Floats, residuals: Floats, least: float) -> tuple[Floats, Floats]:
    """The fall in squared error from a line along each number, and the further fall from a knot at each bin."""
    total = weights.sum(axis=1, keepdims=True) + 1e-12
    places = places - (weights * places).sum(axis=1, keepdims=True) / total
    residuals = residuals - weights * residuals.sum(axis=1, keepdims=True) / total
    moments = np.array([weights, weights * places, weights * places**2, residuals, residuals * places])
    whole = moments.sum(axis=2, keepdims=True)
    count, first, second, residual, product = whole - moments.cumsum(axis=2)
    spread, tilt = whole[2] + 1e-12 * total, whole[4]
    ramp, along = first - places * count, second - places * first
    square = along - places * ramp
    unexplained = square - ramp**2 / total - along**2 / spread
    is_allowed = (count >= least) & (total - count >= least) & (unexplained > 1e-6 * np.abs(square) + 1e-12 * total)
    bends = (product - places * residual - along * tilt / spread) ** 2 / np.where(is_allowed, unexplained, np.inf)
    return (tilt**2 / spread)[:, 0].astype(np.float32).astype(np.float64), bends.astype(np.float32).astype(np.float64)
