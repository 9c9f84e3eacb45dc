"""The features of one chain, as a space to search: where to start, and what lies one change away."""

import math
from collections.abc import Hashable, Iterator

import numpy as np

from rulelearn.engine.vectors import EXACT_BELOW
from rulelearn.features.aggregates.feature import Aggregation, Feature, Field, Filter
from rulelearn.features.aggregates.join import Join
from rulelearn.tasks.attributes import Flag, Floats, Nominal, Numeric
from rulelearn.values import Value, canonical, significant

_MOST_FILTERS = 4
_MOST_VALUES = 24
_QUANTILES = np.array([0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95])
_SHIFTS = 0.5 ** np.arange(2, 12)


class Refinements:
    def __init__(self, join: Join) -> None:
        self._join, self._chain = join, join.chain
        self.effort = len(join.examples) + len(join.owners) // 4
        self._aggregations = list(self._all_aggregations())
        tests = (test for field in join.chain.fields for test in self._tests_of(field))
        self._tests = [each for each in tests if each.operator not in each.field.barred]

    def starts(self) -> Iterator[Feature]:
        """What needs the last join: each aggregation of its things, bare and for each value that they have."""
        last = len(self._chain.places) - 1
        tests = [each for each in self._tests if each.field.place == last]
        for aggregation in (each for each in self._aggregations if each.place == last):
            yield (bare := Feature(self._chain, aggregation))
            if aggregation.function != "value":
                yield from (bare.with_filter(each) for each in tests if each.operator == "=" or not aggregation.field)

    def neighbours(self, feature: Feature) -> Iterator[Feature]:
        """With another aggregation, a filter less, a bound moved, or a filter more."""
        yield from (feature._replace(aggregation=each) for each in self._aggregations if each.function != "value")
        for test in feature.filters:
            yield (rest := feature.without(test))
            if test.is_bound:
                yield from map(rest.with_filter, self._shifted(rest, test))
        if len(feature.filters) < _MOST_FILTERS and feature.aggregation.function != "value":
            fitting = (each for each in self._tests if not any(_clash(each, old) for old in feature.filters))
            yield from map(feature.with_filter, fitting)

    def simplifications(self, feature: Feature) -> list[Feature]:
        return [feature.without(each) for each in feature.filters] if feature.aggregation.field else []

    def family(self, feature: Feature) -> Hashable:
        return feature.aggregation.field

    def values(self, feature: Feature) -> Floats:
        return self._join.values(feature)

    def cost(self, feature: Feature) -> float:
        """The evidence that chance would find among so many alternatives, which is also the price of being long."""
        choice = 2 * math.log(len(self._aggregations))
        aggregation = {"exists": 0, "value": 0, "count": 1}.get(feature.aggregation.function, choice)
        bounds = [each.value for each in feature.filters if each.is_bound]
        digits = sum(len(str(each).replace(".", "").strip("-0")) for each in bounds)
        filters = len(feature.filters) * (2 + 2 * math.log(len(self._tests) + 1))
        return 3 * len(self._chain.places) + aggregation + filters + 2 * len(bounds) + digits

    def _all_aggregations(self) -> Iterator[Aggregation]:
        places = self._chain.places
        last = len(places) - 1
        many = range(next((at for at, place in enumerate(places) if place.is_many), len(places)), len(places))
        yield Aggregation("exists", last)
        yield from (Aggregation("count", place) for place in many)
        for field in (each for each in self._chain.fields if isinstance(each.attribute, Numeric)):
            if field.extreme:
                yield Aggregation(field.extreme, field.place, field)
            elif field.place in many:
                functions = ("sum", "mean", "min", "max") if self._adds_exactly(field) else ("min", "max")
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
        axis, numbers = self._join.axis(test.field), self._join.numbers(test.field)[self._join.chosen(rest, test.field)]
        share = (numbers <= axis.position(test.value)).sum() / max(len(numbers), 1)
        shares = (share + np.concatenate([-_SHIFTS, [0], _SHIFTS])).clip(0, 1)
        digits = () if isinstance(test.value, str) else (1, 2, 3)
        rounded = [axis.scale.cleared(canonical(significant(float(test.value), each))) for each in digits]
        return (test._replace(value=each) for each in (*rounded, *_bounds(axis, numbers, shares)))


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
