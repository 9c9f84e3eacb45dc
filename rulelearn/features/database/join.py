"""A path followed once from some rows, as arrays of row numbers, on which many features are then computed."""

from functools import cache, cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.engine.arithmetic import days
from rulelearn.features.database.feature import Childless, Feature, Field, Filter, Path, Step
from rulelearn.features.database.schema import Schema
from rulelearn.sources.table import Column
from rulelearn.tasks.attributes import Floats, Numeric, RowNumbers

Mask: TypeAlias = NDArray[np.bool_]


class Join:
    """Each binding is one way along the path: it has an owner among the roots, and a row for each step."""

    def __init__(
        self, schema: Schema, roots: RowNumbers, path: Path, owners: RowNumbers, rows: list[RowNumbers]
    ) -> None:
        self.schema, self.roots, self.path, self.owners, self.rows = schema, roots, path, owners, rows
        self.numbers, self.passes, self.pairs = cache(self._numbers), cache(self._passes), cache(self._pairs)
        self.ruler = cache(self._ruler)

    def __len__(self) -> int:
        return len(self.owners)

    def values(self, feature: Feature, exactly: bool = False) -> Floats:
        """For each root, or NaN. To agree `exactly` with the engine, numbers are added in order of size."""
        function, place, field = feature.summary
        chosen, size = self.chosen(feature), len(self.roots)
        if function in ("count", "sum", "mean") and (pairs := self.pairs(place)) is not None:
            firsts = np.full(len(self), -1)
            firsts[pairs[chosen]] = chosen
            chosen = firsts[firsts >= 0]
        if field is None:
            counts = np.bincount(self.owners[chosen], minlength=size)
            return (counts > 0).astype(np.float64) if function == "exists" else counts + self._zeros
        numbers = self.numbers(field)[chosen]
        known = np.flatnonzero(~np.isnan(numbers))
        if exactly:
            known = known[np.argsort(numbers[known])]
        return _reduce(function, self.owners[chosen[known]], numbers[known], size) + self._zeros

    def chosen(self, feature: Feature) -> RowNumbers:
        """The bindings that pass the filters."""
        masks = [self.passes(each) for each in feature.filters]
        return np.flatnonzero(np.logical_and.reduce(masks)) if masks else np.arange(len(self))

    def codes(self, field: Field) -> NDArray[np.int32]:
        return self.path[field.place].end.cells(field.column).codes[self.rows[field.place]]

    @cached_property
    def _zeros(self) -> Floats:
        """A root that lacks its as-of date has no count or sum."""
        return np.where(self.schema.has_moment(self.roots), 0, np.nan)

    def _numbers(self, field: Field) -> Floats:
        """For each binding, its position on the field's ruler."""
        schema, table, rows = self.schema, self.path[field.place].end, self.rows[field.place]
        if not field.is_date:
            return self.ruler(field).order[rows]
        now, roots = schema.now(table, field.column), self.roots[self.owners]
        today = schema.quantity(schema.table, now).numbers[roots] if isinstance(now, Column) else days(now)
        ages: Floats = today - schema.quantity(table, field.column).numbers[rows]
        return np.where(schema.is_known(table, field.column, rows, roots), ages, np.nan) if schema.as_of else ages

    def _ruler(self, field: Field) -> Numeric:
        """What a field's thresholds are drawn on: its whole column, or the ages of its dates."""
        if field.is_date:
            return Numeric(field.column.name, self.numbers(field))
        return self.schema.quantity(self.path[field.place].end, field.column)

    def _passes(self, test: Filter | Childless) -> Mask:
        if isinstance(test, Childless):
            return ~np.isin(self.rows[test.place], self.schema.parents(test.link))
        field, operator, value = test
        cells = self.path[field.place].end.cells(field.column)
        if test.is_bound:
            numbers, bound = self.numbers(field), self.ruler(field).position(value)
            return numbers <= bound if operator == "<=" else numbers > bound
        if operator == "missing":
            return ~cells.filled[self.rows[field.place]]
        is_equal = cells.equal_to(value)[self.rows[field.place]]
        return is_equal if operator == "=" else ~is_equal

    def _pairs(self, place: int) -> RowNumbers | None:
        """Numbers the bindings so that those of one owner and one row at the place agree. None if no two do."""
        distinct, pairs = np.unique(self.owners * len(self.path[place].end) + self.rows[place], return_inverse=True)
        return None if len(distinct) == len(self) else pairs


def follow(schema: Schema, path: Path, roots: RowNumbers, most: float = np.inf) -> Join | None:
    """The rows that the path reaches and the as-of leaves. None if a step would make over `most` bindings."""
    owners, rows = np.flatnonzero(schema.has_moment(roots)), list[RowNumbers]()
    for step in path:
        if (taken := _take(schema, step, rows[-1] if rows else roots[owners], most)) is None:
            return None
        sources, reached = taken
        if clock := schema.clock(step.end):
            known = schema.is_known(step.end, clock, reached, roots[owners[sources]])
            sources, reached = sources[known], reached[known]
        owners, rows = owners[sources], [*(each[sources] for each in rows), reached]
    return Join(schema, roots, path, owners, rows)


def _take(schema: Schema, step: Step, rows: RowNumbers, most: float) -> tuple[RowNumbers, RowNumbers] | None:
    """For each way to take the step, which of the rows it leaves, and the row that it reaches."""
    parents = schema.parents(step.link)
    if not step.is_down:
        sources = np.flatnonzero(parents[rows] >= 0)
        return sources, parents[rows[sources]]
    is_left = np.zeros(len(step.start) + 1, bool)  # the last place stands for no parent
    is_left[rows] = True
    children = np.flatnonzero(is_left[parents])
    sizes = np.bincount(parents[children], minlength=len(step.start))
    counts = sizes[rows]
    if counts.sum() > most:
        return None
    # Fractions add up differently in another order, so the file's must not count.
    children = children[np.argsort(parents[children] * len(parents) + schema.ranks(step.end)[children])]
    sources = np.repeat(np.arange(len(rows)), counts)
    shifts = np.cumsum(sizes)[rows] - np.cumsum(counts)
    return sources, children[np.arange(len(sources)) + shifts[sources]]


def _reduce(function: str, owners: RowNumbers, numbers: Floats, size: int) -> Floats:
    if function in ("sum", "mean"):
        totals = np.bincount(owners, numbers, size).astype(np.float64)
        with np.errstate(invalid="ignore"):
            return totals if function == "sum" else totals / np.bincount(owners, minlength=size)
    extremes = np.full(size, np.inf if function == "min" else -np.inf)
    (np.minimum if function == "min" else np.maximum).at(extremes, owners, numbers)
    return np.where(np.isinf(extremes), np.nan, extremes)
