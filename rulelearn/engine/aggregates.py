"""Aggregates, worked out for just the groups that the rest of the rule reaches."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.dictionary import Codes
from rulelearn.core.relation import GrowingRelation, Relation
from rulelearn.core.rows import Rows, no_rows
from rulelearn.core.tuple_set import TupleSet, number_rows
from rulelearn.engine.arithmetic import MismatchError
from rulelearn.engine.faults import Reporter
from rulelearn.engine.goals import Goal
from rulelearn.engine.pipeline import Pipeline
from rulelearn.engine.sums import Sums
from rulelearn.language.printer import show
from rulelearn.language.syntax import Aggregate, Variable
from rulelearn.terms import EMPTY_LIST

Groups = NDArray[np.integer]

_MANY_GROUPS = 8192
_FEW_MEMBERS = 16
_SPARSEST = 4
"""Places for each member, at which an array is as large as a hash table."""


class Aggregation:
    """A source of rows that hold the shared variables' values and then the result."""

    def __init__(self, aggregate: Aggregate, shared: tuple[str, ...], body: Sequence[Goal], reporter: Reporter) -> None:
        self._aggregate, self._shared, self._body, self._reporter = aggregate, shared, body, reporter
        self._dictionary = reporter.dictionary
        self._asked = TupleSet(len(shared))
        self._results = GrowingRelation(len(shared) + 1)
        self._are_groups_light = False
        """Many small groups are quicker to work out again than to remember."""

    def stored(self) -> None:
        return None

    def supply(self, key_columns: tuple[int, ...], keys: Rows) -> Sequence[Relation]:
        keys = keys[: len(self._shared)]
        is_remembered = not self._are_groups_light
        new = self._asked.add(keys) if is_remembered else TupleSet(len(keys)).add(keys)
        if not new.shape[1]:
            return self._results.known()
        rows = self.work_out(new)
        if not is_remembered:
            return [Relation(rows)]
        self._results.add_distinct(rows)
        self._results.advance()
        return self._results.known()

    def work_out(self, keys: Rows) -> Rows:
        """For distinct keys, each that has a result, with that result."""
        if not (count := keys.shape[1]):
            return no_rows(len(keys) + 1)
        groups, values, *_ = members_of(self._pipeline, keys, len(self._aggregate.terms))
        self._are_groups_light = count > _MANY_GROUPS and len(groups) < _FEW_MEMBERS * count
        answered, results = self._reduce(groups, values, count)
        return np.concatenate([keys.take(answered, axis=1), results[None]])

    @cached_property
    def _pipeline(self) -> Pipeline:
        output = [*map(Variable, self._shared), *self._aggregate.terms]
        return Pipeline(self._body, output, self._reporter, self._shared)

    def _reduce(self, groups: Codes, values: Codes, count: int) -> tuple[Groups, Codes]:
        """The groups that have a result, and those results."""
        function = self._aggregate.function
        if function == "count":
            return np.arange(count), np.bincount(groups, minlength=count).astype(np.int32)
        if function in ("bag", "set"):
            return np.arange(count), self._lists(groups, values, count)
        groups, values = self._without_stray_symbols(groups, values, count)
        if function == "latest":
            groups, values = _from_the_latest(groups, values, self._dictionary.levels(values), self._aggregate.rank)
        if function not in ("sum", "mean"):
            groups, values = _extremes(groups, values, self._dictionary.levels(values), function, count)
            if np.bincount(groups).max(initial=0) > 1:  # equal values, or spellings of one moment
                groups, values = _extremes(groups, values, self._dictionary.ranks(values), function, count)
            results = np.empty(count, np.int32)
            results[groups] = values
            answered = np.flatnonzero(np.bincount(groups, minlength=count))
            return answered, results[answered]
        return self._add_up(groups, values, count)

    def _lists(self, groups: Codes, values: Codes, count: int) -> Codes:
        """The values of each group, sorted."""
        items = values[np.lexsort((self._dictionary.ranks(values), groups))].tolist()
        stops = np.cumsum(np.bincount(groups, minlength=count)).tolist()
        build, end = self._dictionary.build_list, self._dictionary.encode(EMPTY_LIST)
        return np.array([build(items[start:stop], end) for start, stop in pairwise([0, *stops])], np.int32)

    def _without_stray_symbols(self, groups: Codes, values: Codes, count: int) -> tuple[Codes, Codes]:
        """Symbols cannot be added, nor ordered against the numbers of their group."""
        if values.min(initial=0) >= 0:
            return groups, values
        stray = np.isnan(self._dictionary.numbers(values))
        if self._aggregate.function not in ("sum", "mean"):
            stray &= np.bincount(groups[~stray], minlength=count)[groups] > 0
        if not stray.any():
            return groups, values
        symbol = show(self._dictionary.decode(values[stray][0]))
        with self._reporter.reporting(self._aggregate.origin):
            raise MismatchError(f"{self._aggregate.function} meets the symbol {symbol} where it needs a number")
        return groups[~stray], values[~stray]  # type: ignore[unreachable,unused-ignore]

    def _add_up(self, groups: Codes, values: Codes, count: int) -> tuple[Groups, Codes]:
        is_mean = self._aggregate.function == "mean"
        if not is_mean and values.min(initial=0) >= 0:  # natural numbers are their own codes, and 64 bits hold any sum
            totals = np.zeros(count, np.int64)
            np.add.at(totals, groups, values.astype(np.int64))
            return np.arange(count), self._dictionary.encode_numbers(totals)
        sizes = np.bincount(groups, minlength=count)
        answered = np.flatnonzero(sizes) if is_mean else np.arange(count)
        sizes, stops = sizes[answered], np.cumsum(sizes)[answered]
        sums = Sums(values[np.argsort(groups, kind="stable")], self._dictionary)
        with self._reporter.reporting(self._aggregate.origin):
            return answered, sums.of(stops - sizes, stops, sizes if is_mean else np.ones_like(sizes))


def members_of(pipeline: Pipeline, keys: Rows, width: int) -> Rows:
    """The pipeline gives the keys and `width` more columns. Its distinct rows, with the keys' number in their place."""
    tuples = TupleSet(len(keys) + width)
    for rows in pipeline.run(keys):
        (tuples.add_distinct if pipeline.is_distinct else tuples.add)(rows)
    members = tuples.finish()
    return np.concatenate([_places_among(keys, members[: len(keys)])[None], members[len(keys) :]])


def _places_among(keys: Rows, copies: Rows) -> Codes:
    """Which of the distinct keys each copy is. A single column of codes that lie close needs no hashing."""
    if len(keys) == 1 and keys.size and (span := int(keys.max()) - int(low := keys.min())) < _SPARSEST * copies.size:
        places = np.empty(span + 1, np.int32)
        places[keys[0] - low] = np.arange(keys.size)
        found: Codes = places.take(copies[0] - low)
        return found
    return number_rows(np.concatenate([keys, copies], axis=1))[0][keys.shape[1] :]


def _extremes(groups: Codes, values: Codes, ranks: NDArray[np.int64], function: str, count: int) -> tuple[Codes, Codes]:
    """The members with the least or greatest rank of their group."""
    ranks = ranks if function == "max" else -ranks
    best = np.full(count, np.iinfo(np.int64).min)
    np.maximum.at(best, groups, ranks)
    winners = ranks == best[groups]
    return groups[winners], values[winners]


def _from_the_latest(groups: Codes, values: Codes, levels: NDArray[np.int64], rank: int) -> tuple[Codes, Codes]:
    """The members at the `rank` greatest levels of their group."""
    order = np.lexsort((-levels, groups))
    groups, values, levels = groups[order], values[order], levels[order]
    steps = np.cumsum(np.diff(levels, prepend=0) != 0)
    kept = steps - steps[np.searchsorted(groups, groups)] < rank
    return groups[kept], values[kept]
