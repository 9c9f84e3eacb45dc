"""The features of one chain, as a space to search: where to start, and what lies one change away."""

import math
from collections.abc import Hashable, Iterator
from itertools import islice

import numpy as np

from rulelearn.engine.vectors import EXACT_BELOW
from rulelearn.features.aggregates.feature import Aggregation, Feature, Field, Filter
from rulelearn.features.aggregates.join import Join
from rulelearn.features.aggregates.windows import first_windows, is_short, offered_windows
from rulelearn.tasks.attributes import Flag, Floats, Nominal, Numeric
from rulelearn.values import Value, canonical, significant

_MOST_FILTERS = 4
_MOST_VALUES = 24
_MOST_PAIRS = 600
"""Of an aggregation and a value, to start from. More are reached by climbing."""
_QUANTILES = np.array([0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95])
_SHIFTS = 0.5 ** np.arange(2, 12)


class Refinements:
    def __init__(self, join: Join) -> None:
        self._join, self._chain = join, join.chain
        self.effort = len(join.examples) + len(join.owners) // 2
        self._windows = offered_windows(join)
        self._aggregations = list(self._all_aggregations())
        tests = (test for field in join.chain.fields for test in self._tests_of(field))
        self._tests = [each for each in tests if each.operator not in each.field.barred]
        self._divisors = [
            each.field
            for each in self._aggregations
            if each.function == "sum" and not (join.numbers(each.field) < 0).any()
        ]

    def starts(self) -> Iterator[Feature]:
        """What needs the last join: each aggregation of its things, bare and for each value that they have."""
        last = len(self._chain.places) - 1
        tests = [each for each in self._tests if each.field.place == last]
        windows = [None, *first_windows(self._windows)]
        aggregations = [each for each in self._aggregations if each.place == last]
        are_few = len(aggregations) * sum(each.operator == "=" for each in tests) <= _MOST_PAIRS
        for aggregation in aggregations:
            bare = [Feature(self._chain, aggregation, (), each) for each in windows]
            if aggregation.function != "share":
                yield from filter(self._is_sound, bare)
            if aggregation.function != "value" and (not aggregation.field or (are_few and not self._chain.shared)):
                for test in (each for each in tests if each.operator == "=" or not aggregation.field):
                    tested = (each._replace(filters=(test,)) for each in (bare[0], *reversed(bare)))
                    yield from islice(filter(self._is_sound, tested), 1)

    def neighbours(self, feature: Feature) -> Iterator[Feature]:
        return filter(self._is_sound, self._changed(feature))

    def _changed(self, feature: Feature) -> Iterator[Feature]:
        """With another aggregation or window, a filter less, a bound moved, or a filter more."""
        function, place, field, _ = feature.aggregation
        yield from (feature._replace(aggregation=each) for each in self._aggregations if each.function != "value")
        if function in ("sum", "mean", "ratio"):
            divisors = (each for each in self._divisors if each and each.place == place and each is not field)
            yield from (feature._replace(aggregation=Aggregation("ratio", place, field, each)) for each in divisors)
        if self._windows:
            yield feature._replace(window=None, is_change=False)
            yield from (feature._replace(window=w, is_change=is_so) for w in self._windows for is_so in (False, True))
        for test in feature.filters:
            yield (rest := feature.without(test))
            if test.is_bound:
                yield from map(rest.with_filter, self._shifted(rest, test))
        if len(feature.filters) < _MOST_FILTERS and function != "value":
            fitting = (each for each in self._tests if not any(_clash(each, old) for old in feature.filters))
            yield from map(feature.with_filter, fitting)

    def _is_sound(self, feature: Feature) -> bool:
        """Whether it takes linear time in any engine, and will mean the same later as it does now."""
        (function, place, field, _), window, chain = feature.aggregation, feature.window, self._chain
        reads_outcome = any(each and each.is_outcome for each in (field, *(test.field for test in feature.filters)))
        if chain.is_own and not (reads_outcome or is_short(window, self._join.spans.history / (1 + feature.is_change))):
            return False
        if window is None:
            drifts = function in ("count", "sum") or (function != "since" and bool(self._windows))
            return not (feature.is_change or (chain.is_growing and drifts))
        if feature.is_change and function not in ("count", "sum", "mean"):
            return False
        says_nothing_new = window.unit == "rows" and function in ("count", "sum")  # beside the share and the mean
        adds = function in ("count", "sum", "mean", "share", "ratio") and self._join.pairs(place) is None
        return adds and not says_nothing_new

    def simplifications(self, feature: Feature) -> list[Feature]:
        return [feature.without(each) for each in feature.filters] if feature.aggregation.field else []

    def family(self, feature: Feature) -> Hashable:
        return feature.aggregation.field

    def values(self, feature: Feature) -> Floats:
        return self._join.values(feature)

    def cost(self, feature: Feature) -> float:
        """The evidence that chance would find among so many alternatives, which is also the price of being long."""
        function, choice = feature.aggregation.function, 2 * math.log(len(self._aggregations))
        aggregation = {"exists": 0, "value": 0, "count": 1, "ratio": 2 * choice}.get(function, choice)
        bounds = [each.value for each in feature.filters if each.is_bound]
        digits = sum(len(str(each).replace(".", "").strip("-0")) for each in bounds)
        filters = len(feature.filters) * (2 + 2 * math.log(len(self._tests) + 1))
        window = (bool(feature.window) + feature.is_change) * 2 * math.log(len(self._windows) + 1)
        return 3 * len(self._chain.places) + aggregation + filters + 2 * len(bounds) + digits + window

    def _all_aggregations(self) -> Iterator[Aggregation]:
        places = self._chain.places
        last = len(places) - 1
        many = range(next((at for at, place in enumerate(places) if place.is_many), len(places)), len(places))
        if not self._chain.shared:  # it would pair an example with its siblings, and a count says as much
            yield Aggregation("exists", last)
        yield from (Aggregation(function, place) for place in many for function in ("count", "share"))
        if self._chain.shared and self._chain.clock:
            yield Aggregation("since", last)
        for field in (each for each in self._chain.fields if isinstance(each.attribute, Numeric)):
            if field.extreme:
                yield Aggregation(field.extreme, field.place, field)
            elif field.place in many:
                sums = () if _is_level(self._join.numbers(field)) else ("sum",)
                functions = (*sums, "mean", "min", "max") if self._adds_exactly(field) else ("min", "max")
                yield from (Aggregation(each, field.place, field) for each in functions if each not in field.barred)
            elif not many and field.place == last:
                yield Aggregation("value", last, field)

    def _adds_exactly(self, field: Field) -> bool:
        return not self._join.axis(field).exact and np.nansum(np.abs(self._join.numbers(field))) < EXACT_BELOW

    def _tests_of(self, field: Field) -> Iterator[Filter]:
        attribute = field.attribute
        if isinstance(attribute, Flag):
            yield from (Filter(field, operator, *attribute.arguments) for operator in ("=", "!="))
            return
        if field.passes("missing").any():
            yield Filter(field, "missing")
        if isinstance(attribute, Nominal):
            counts = np.bincount(attribute.codes[self._join.things[field.place]] + 1, minlength=1)[1:]
            common = [each for each in np.argsort(-counts, kind="stable")[:_MOST_VALUES] if counts[each] > 1]
            large = [each for each in common if len(common) > 2 and 10 * counts[each] > counts.sum()]
            yield from (Filter(field, "=", attribute.values[each]) for each in common)
            yield from (Filter(field, "!=", attribute.values[each]) for each in large)
        else:  # a comparison holds if any of a thing's numbers passes it
            operators = {"min": ("<=",), "max": (">",), "": ("<=", ">")}[field.extreme]
            for bound in _bounds(self._join.axis(field), self._join.numbers(field), _QUANTILES):
                yield from (Filter(field, operator, bound) for operator in operators)

    def _shifted(self, rest: Feature, test: Filter) -> Iterator[Filter]:
        """Bounds near this one, at ever finer distances among the numbers that the other filters leave."""
        axis, numbers = self._join.axis(test.field), self._join.numbers(test.field)
        numbers = numbers[self._join.chosen(rest.filters, test.field)]
        share = (numbers <= axis.position(test.value)).sum() / max(len(numbers), 1)
        shares = (share + np.concatenate([-_SHIFTS, [0], _SHIFTS])).clip(0, 1)
        digits = () if isinstance(test.value, str) else (1, 2, 3)
        rounded = [axis.scale.cleared(canonical(significant(float(test.value), each))) for each in digits]
        return (test._replace(value=each) for each in (*rounded, *_bounds(axis, numbers, shares)))


def _is_level(numbers: Floats) -> bool:
    """Whether the numbers are so alike, as air pressures are, that their sum would only count the rows."""
    filled = numbers[~np.isnan(numbers)]
    return len(filled) > 0 and bool(0 < 10 * filled.std() < abs(filled.mean()))


def _clash(one: Filter, other: Filter) -> bool:
    """Two filters of one field make sense only as an interval, or as two exclusions."""
    return one.field is other.field and (one == other or {one.operator, other.operator} not in ({"<=", ">"}, {"!="}))


def _bounds(axis: Numeric, numbers: Floats, shares: Floats) -> list[Value]:
    """Short numbers that have these shares of the numbers at or below them."""
    ordered = np.sort(numbers[~np.isnan(numbers)])
    if not len(ordered):
        return []
    above = np.unique(np.searchsorted(ordered, ordered[(shares * len(ordered) - 0.5).astype(int)], "right"))
    return [axis.threshold(float(ordered[each - 1]), float(ordered[each])) for each in above if each < len(ordered)]
