"""The features of one path, as a space to search: where to start, and what lies one change away."""

import math
from collections.abc import Iterator

import numpy as np

from rulelearn.engine.vectors import EXACT_BELOW
from rulelearn.features.database.feature import Childless, Feature, Field, Filter, Summary, place_of
from rulelearn.features.database.join import Join
from rulelearn.tasks.attributes import Floats, Numeric
from rulelearn.tasks.quantities import word_flags
from rulelearn.values import Value, canonical, significant

_MOST_FILTERS = 4
_MOST_VALUES = 24
_QUANTILES = np.array([0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95])
_SHIFTS = 0.5 ** np.arange(2, 12)


class Moves:
    def __init__(self, join: Join) -> None:
        self.join, self._path = join, join.path
        self._is_single = not any(step.is_down for step in join.path)
        fields = list(join.schema.fields(join.path))
        self._measures = [each for each in fields if self._is_measure(each)]
        self._summaries = list(self._all_summaries())
        self._tests: list[Filter | Childless] = [test for each in fields for test in self._tests_of(each)]
        self._tests += self._absences()

    def starts(self) -> Iterator[Feature]:
        """What needs the last step: each summary of its rows, bare and for each value that they have."""
        last = len(self._path) - 1
        values = [each for each in self._tests if isinstance(each, Filter) and each.operator == "="]
        for summary in self._summaries:
            if summary.place == last:
                yield Feature(self._path, summary)
                tests = values if summary.field else self._tests
                if summary.function != "value":
                    yield from (Feature(self._path, summary, (each,)) for each in tests if place_of(each) == last)

    def near(self, feature: Feature) -> Iterator[Feature]:
        """With another summary, a filter less, a bound moved, or a filter more."""
        yield from (feature._replace(summary=each) for each in self._summaries if each.function != "value")
        for test in feature.filters:
            yield (rest := feature.without(test))
            if isinstance(test, Filter) and test.is_bound:
                yield from (rest.filtered(*rest.filters, each) for each in self._shifted(rest, test))
        if len(feature.filters) < _MOST_FILTERS and feature.summary.function != "value":
            fresh = (each for each in self._tests if not any(_clash(each, old) for old in feature.filters))
            yield from (feature.filtered(*feature.filters, each) for each in fresh)

    def cost(self, feature: Feature) -> float:
        """The evidence that chance would find among so many alternatives, which is also the price of being long."""
        summary = {"exists": 0, "value": 0, "count": 1}.get(
            feature.summary.function, 2 * math.log(len(self._summaries))
        )
        bounds = [each.value for each in feature.filters if isinstance(each, Filter) and each.is_bound]
        digits = sum(len(str(each).replace(".", "").strip("-0")) for each in bounds)
        filters = len(feature.filters) * (2 + 2 * math.log(len(self._tests) + 1))
        return 3 * len(self._path) + summary + filters + 2 * len(bounds) + digits

    def _is_measure(self, field: Field) -> bool:
        return field.is_date or self._path[field.place].end.cells(field.column).kind == "numeric"

    def _adds_exactly(self, field: Field) -> bool:
        is_plain = not (field.is_date or self.join.ruler(field).exact)
        return is_plain and np.nansum(np.abs(self.join.numbers(field))) < EXACT_BELOW

    def _all_summaries(self) -> Iterator[Summary]:
        last = len(self._path) - 1
        yield Summary("exists", last)
        if self._is_single:
            yield from (Summary("value", last, each) for each in self._measures if each.place == last)
            return
        many = range(next(place for place, step in enumerate(self._path) if step.is_down), last + 1)
        yield from (Summary("count", place) for place in many)
        for field in self._measures:
            functions = ("sum", "mean", "min", "max") if self._adds_exactly(field) else ("min", "max")
            yield from (Summary(each, field.place, field) for each in functions if field.place in many)

    def _tests_of(self, field: Field) -> Iterator[Filter]:
        schema, table = self.join.schema, self._path[field.place].end
        cells = table.cells(field.column)
        tells_future = field.is_date and schema.as_of  # that a date is lacking now says that it never came
        if not (cells.filled.all() or tells_future):
            yield Filter(field, "missing")
        if field in self._measures:
            for bound in _bounds(self.join.ruler(field), self.join.numbers(field), _QUANTILES):
                yield from (Filter(field, operator, bound) for operator in ("<=", ">"))
            if not tells_future:
                words = word_flags(schema.quantity(table, field.column))
                yield from (Filter(field, "=", *each.arguments) for each in words)
        elif cells.kind == "nominal":
            counts = np.bincount(self.join.codes(field) + 1, minlength=1)[1:]
            common = [each for each in np.argsort(-counts, kind="stable")[:_MOST_VALUES] if counts[each] > 1]
            yield from (Filter(field, "=", cells.values[each]) for each in common)
            if len(common) > 2:
                yield from (
                    Filter(field, "!=", cells.values[each]) for each in common if 10 * counts[each] > counts.sum()
                )

    def _absences(self) -> Iterator[Childless]:
        """One negated atom cannot leave out later rows, so under an as-of only undated tables can be absent."""
        schema = self.join.schema
        for place, step in enumerate(self._path):
            walked = [each.link for each in self._path[place : place + 2]]
            for link in schema.links:
                is_open = schema.allows(link.table, None) and not schema.clock(link.table)
                if link.parent is step.end and link not in walked and is_open:
                    yield Childless(place, link)

    def _shifted(self, rest: Feature, test: Filter) -> Iterator[Filter]:
        """Bounds near this one, at ever finer distances among the numbers that the other filters leave."""
        numbers = self.join.numbers(test.field)[self.join.chosen(rest)]
        ruler, numbers = self.join.ruler(test.field), numbers[~np.isnan(numbers)]
        share = (numbers <= ruler.position(test.value)).sum() / max(len(numbers), 1)
        shares = (share + np.concatenate([-_SHIFTS, [0], _SHIFTS])).clip(0, 1)
        rounded = [ruler.scale.cleared(canonical(significant(float(test.value), digits))) for digits in (1, 2, 3)]
        return (test._replace(value=each) for each in (*rounded, *_bounds(ruler, numbers, shares)))


def _clash(one: Filter | Childless, other: Filter | Childless) -> bool:
    """Two filters of one field make sense only as an interval, or as two exclusions."""
    if one == other or not (isinstance(one, Filter) and isinstance(other, Filter) and one.field == other.field):
        return one == other
    return {one.operator, other.operator} not in ({"<=", ">"}, {"!="})


def _bounds(ruler: Numeric, numbers: Floats, shares: Floats) -> list[Value]:
    """Short numbers that have these shares of the numbers at or below them."""
    ordered = np.sort(numbers[~np.isnan(numbers)])
    if not len(ordered):
        return []
    above = np.unique(np.searchsorted(ordered, ordered[(shares * len(ordered) - 0.5).astype(int)], "right"))
    return [ruler.threshold(float(ordered[each - 1]), float(ordered[each])) for each in above if each < len(ordered)]
