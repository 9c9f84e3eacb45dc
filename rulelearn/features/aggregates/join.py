"""A chain joined once for some examples, as arrays of row numbers, on which many features are then computed.

Examples with the same parent share its bindings, and each sees a span of them. So a sum is a difference of two prefix
sums, and no example is ever paired with its siblings.
"""

import math
from functools import cache, lru_cache, reduce
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.features.aggregates.feature import Chain, Feature, Field, Filter
from rulelearn.features.aggregates.spans import Span, Spans, Times
from rulelearn.tasks.attributes import Floats, RowNumbers

Mask: TypeAlias = NDArray[np.bool_]

_ROUNDING = 1e-10
"""Sums that differ by less than this share may be the same sum, added in another order."""


class Join:
    """Each binding is one way along the chain: it has an owner among the examples, and a thing at each place."""

    def __init__(
        self,
        chain: Chain,
        examples: RowNumbers,
        groups: RowNumbers,
        owners: RowNumbers,
        things: list[RowNumbers],
        times: Times | None = None,
    ) -> None:
        """`groups` has for each example the owner of its bindings: itself, a sibling, or -1 outside the domain."""
        order = np.lexsort((times.days, owners) if times else (owners,))
        self.chain, self.examples, self.owners = chain, examples, owners[order]
        self.things, self.times = [each[order] for each in things], times and times._replace(days=times.days[order])
        self.spans = Spans(groups, self.owners, self.times)
        self.numbers = cache(lambda field: field.numbers(self.things[field.place], examples[self.owners]))
        self.axis = cache(lambda field: field.axis(self.numbers(field)))
        self._mask, self._has = lru_cache(512)(self._passes), cache(self._has_number)
        self._ranks, self._prefix = cache(self._ranked), lru_cache(8)(self._prefix_sums)
        self.pairs = cache(self._numbered_pairs)

    def values(self, feature: Feature, exactly: bool = False) -> Floats:
        """For each example, or NaN. `exactly`, a sum is not blurred by the rounding of the sums before it."""
        values = self._within(feature, self.spans.last(feature.window), exactly)
        if feature.window and feature.is_change:
            values = values - self._within(feature, self.spans.before(feature.window), exactly)
        return values

    def chosen(self, filters: tuple[Filter, ...], field: Field | None) -> Mask:
        """The bindings that pass the filters, and have a number in any `field`."""
        return reduce(np.logical_and, map(self._mask, filters), self._has(field))

    def _within(self, feature: Feature, span: Span, exactly: bool) -> Floats:
        (function, place, field, per), filters = feature.aggregation, feature.filters

        def total(field: Field | None, adds: bool, filters: tuple[Filter, ...] = filters) -> Floats:
            parts = self._prefix(filters, place, field, adds, exactly and adds)
            return sum((each[span.ends] - each[span.starts] for each in parts), span.zeros)

        match function:
            case "exists":
                return (total(None, False) > 0).astype(np.float64)
            case "count" | "sum":
                return total(field, function == "sum")
            case "mean":
                return _quotient(total(field, True), total(field, False))
            case "share":
                return _quotient(total(None, False), total(None, False, ()))
            case "ratio":
                return _quotient(total(field, True), total(per, True))
            case "since":
                assert self.times
                return self.times.nows - self._extreme(filters, None, 1, span)
        return self._extreme(filters, field, -1 if function == "min" else 1, span)

    def _prefix_sums(
        self, filters: tuple[Filter, ...], place: int, field: Field | None, adds: bool, exactly: bool
    ) -> list[Floats]:
        chosen = self.chosen(filters, field)
        if (pairs := self.pairs(place)) is not None:  # a thing counts once, from its first binding on
            places, firsts = np.flatnonzero(chosen)[::-1], np.full(len(chosen), -1)
            firsts[pairs[places]] = places
            chosen = np.bincount(firsts + 1, minlength=len(chosen) + 1)[1:] > 0
        terms = np.where(chosen, self.numbers(field), 0) if adds else chosen
        return [_running(each) for each in (_split(terms) if exactly else [terms])]

    def _extreme(self, filters: tuple[Filter, ...], field: Field | None, sign: int, span: Span) -> Floats:
        """Of the field, or else of the days, from the owner's first binding to the span's end."""
        distinct, keys = self._ranks(field, sign)
        best = np.maximum.accumulate(np.append(0, keys * self.chosen(filters, field)))
        is_own = best[span.ends] > best[span.starts]
        return np.where(is_own, distinct[best[span.ends] % len(distinct)], np.nan)

    def _ranked(self, field: Field | None, sign: int) -> tuple[Floats, RowNumbers]:
        """The distinct numbers, and for each binding its place among them, raised above those of earlier owners."""
        numbers = self.times.days if self.times and not field else self.numbers(field)
        distinct, ranks = np.unique(sign * numbers, return_inverse=True)
        return np.append(sign * distinct, np.nan), (self.owners + 1) * (len(distinct) + 1) + ranks

    def _has_number(self, field: Field | None) -> Mask:
        return ~np.isnan(self.numbers(field)) if field else np.ones(len(self.owners), bool)

    def _passes(self, test: Filter) -> Mask:
        field, operator, value = test
        if not test.is_bound:
            return field.passes(operator, value)[self.things[field.place]]
        numbers: Floats = self.numbers(field)
        bound: float = self.axis(field).position(value)
        return numbers <= bound if operator == "<=" else numbers > bound

    def _numbered_pairs(self, place: int) -> RowNumbers | None:
        """Numbers the bindings so that those of one owner and one thing at the place agree. None if no two do."""
        distinct, pairs = np.unique(self.things[place] * len(self.examples) + self.owners, return_inverse=True)
        return None if len(distinct) == len(self.owners) else pairs


def _running(terms: Floats | Mask) -> Floats:
    sums = np.zeros(len(terms) + 1, np.int32 if terms.dtype == bool else np.float64)
    np.cumsum(terms, out=sums[1:])
    return sums  # type: ignore[return-value]


def _split(terms: Floats | Mask) -> list[Floats]:
    """A coarse part, which adds up with no rounding, and the rest. So a large term blurs no other owner's sums."""
    unit = 2.0 ** max(math.frexp(float(np.abs(terms).sum()))[1] - 52, -1000)
    coarse = np.rint(terms / unit) * unit
    return [coarse, terms - coarse]


def _quotient(above: Floats, below: Floats) -> Floats:
    return above / np.where(below > 0, below, np.nan)


def merged(values: Floats) -> Floats:
    """Each run of values that are all but equal becomes its first, so that no threshold divides them.

    >>> merged(np.array([0.1 + 0.2, 0.3, np.nan, 0.4])).tolist()
    [0.3, 0.3, nan, 0.4]
    """
    distinct = np.unique(values[~np.isnan(values)])
    if (distinct == np.rint(distinct)).all():
        return values
    sizes = np.maximum(np.abs(distinct), np.median(np.abs(distinct)))
    firsts = distinct[np.diff(distinct, prepend=-np.inf) > _ROUNDING * sizes]
    return np.where(np.isnan(values), np.nan, firsts[np.searchsorted(firsts, values, "right") - 1])
