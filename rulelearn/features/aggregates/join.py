"""A chain joined once for some examples, as arrays of row numbers, on which many features are then computed."""

from functools import cache, reduce

import numpy as np
from numpy.typing import NDArray

from rulelearn.features.aggregates.feature import Chain, Feature, Field, Filter
from rulelearn.tasks.attributes import Floats, RowNumbers


class Join:
    """Each binding is one way along the chain: it has an owner among the examples, and a thing at each place."""

    def __init__(
        self,
        chain: Chain,
        examples: RowNumbers,
        in_domain: NDArray[np.bool_],
        owners: RowNumbers,
        things: list[RowNumbers],
    ) -> None:
        self.chain, self.examples, self.owners, self.things = chain, examples, owners, things
        self._zeros: Floats = np.where(in_domain, 0.0, np.nan)  # outside the domain there is not even a count
        self.numbers = cache(lambda field: field.numbers(things[field.place], examples[owners]))
        self.axis = cache(lambda field: field.axis(self.numbers(field)))
        self._mask, self._has, self._pairs = cache(self._passes), cache(self._has_number), cache(self._numbered_pairs)

    def values(self, feature: Feature, exactly: bool = False) -> Floats:
        """For each example, or NaN. To agree `exactly` with the engine, numbers are added in order of size."""
        function, place, field = feature.aggregation[:3]
        chosen, size = self.chosen(feature, field), len(self.examples)
        if function in ("count", "sum", "mean") and (pairs := self._pairs(place)) is not None:
            firsts = np.full(len(self.owners), -1)
            firsts[pairs[chosen]] = chosen
            chosen = firsts[firsts >= 0]
        if field is None:
            counts = np.bincount(self.owners[chosen], minlength=size)
            return (counts > 0).astype(np.float64) if function == "exists" else counts + self._zeros
        numbers = self.numbers(field)[chosen]
        order = np.argsort(numbers) if exactly else slice(None)
        return _reduce(function, self.owners[chosen[order]], numbers[order], size) + self._zeros

    def chosen(self, feature: Feature, field: Field | None) -> RowNumbers:
        """The bindings that pass the filters, and have a number in any `field`."""
        return np.flatnonzero(reduce(np.logical_and, map(self._mask, feature.filters), self._has(field)))

    def _has_number(self, field: Field | None) -> NDArray[np.bool_]:
        return ~np.isnan(self.numbers(field)) if field else np.ones(len(self.owners), bool)

    def _passes(self, test: Filter) -> NDArray[np.bool_]:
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


def _reduce(function: str, owners: RowNumbers, numbers: Floats, size: int) -> Floats:
    if function in ("sum", "mean"):
        totals = np.bincount(owners, numbers, size).astype(np.float64)
        with np.errstate(invalid="ignore"):
            return totals if function == "sum" else totals / np.bincount(owners, minlength=size)
    extremes = np.full(size, np.inf if function == "min" else -np.inf)
    (np.minimum if function == "min" else np.maximum).at(extremes, owners, numbers)
    return np.where(np.isinf(extremes), np.nan, extremes)
