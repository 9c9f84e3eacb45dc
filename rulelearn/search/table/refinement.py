"""The conditions that could be added to a rule, all scored at once from a histogram of the rows it covers."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple, TypeAlias

import numpy as np

from rulelearn.core.bitset import unpack
from rulelearn.search.objective import foil_gain
from rulelearn.search.table.candidates import Candidate, ClassExamples, Step
from rulelearn.search.table.histogram import Bins, Histogram
from rulelearn.tasks.attributes import Attribute, Condition, Flag, Floats, Nominal, Numeric, RowNumbers

_REMEMBERED_CONDITIONS = 256

Objective: TypeAlias = Callable[[Floats], Floats]
"""From sums, with a line for each statistic and a column for each rule, the rules' scores. -inf forbids a rule."""


class _Span(NamedTuple):
    """A condition as a run of one attribute's bins or, if negated, all its other bins."""

    operator: str
    first: int
    end: int
    is_negated: bool = False


class Tally(NamedTuple):
    """The rows that a rule covers, and their histogram."""

    rows: RowNumbers
    statistics: Floats
    sums: Floats


class Refinements:
    def __init__(self, attributes: Sequence[Attribute], size: int, negation: bool) -> None:
        self._attributes, self.histogram = attributes, Histogram(attributes, size)
        self.rows_of = lru_cache(_REMEMBERED_CONDITIONS)(Condition.rows)
        self._spans = [
            [span for span in _spans(attribute, bins) if negation or not span.is_negated]
            for attribute, bins in zip(attributes, self.histogram.bins, strict=True)
        ]
        lengths = [len(spans) for spans in self._spans]
        self._offsets = np.cumsum([0, *lengths])
        self._testable = np.flatnonzero(lengths)
        table = np.array([span[1:] for spans in self._spans for span in spans], np.intp).reshape(-1, 3)
        starts = np.repeat(self.histogram.starts[:-1], lengths)
        self._firsts, self._ends, self._negated = (
            table[:, 0] + starts,
            table[:, 1] + starts,
            np.flatnonzero(table[:, 2]),
        )
        self.choices = {each: len(attributes) * count for each, count in zip(attributes, lengths, strict=True)}
        """From how many a condition on each attribute is picked: first the attribute, then the test."""

    def specialise(self, rule: Candidate, examples: ClassExamples, count: int) -> Iterator[Candidate]:
        """The rule with each of its `count` best next conditions."""
        rows = np.flatnonzero(unpack(rule.rows, len(examples.statistics)))
        objective = partial(_gains, rule=rule, examples=examples)
        for condition in self.best(self.tally(rows, examples.statistics), objective, count):
            step = Step(condition, self.rows_of(condition))
            yield examples.tally(rule.rows & step.rows, (*rule.steps, step))

    def tally(self, rows: RowNumbers, statistics: Floats) -> Tally:
        """`statistics` has a line for every row of the table. No row may be 0 in all of them."""
        return Tally(rows, statistics, self.histogram.sums(rows, statistics))

    def matching(self, tests: Collection[tuple[str, str]]) -> RowNumbers:
        """The places of the conditions with these names of attributes and operators, for `best` to bar."""
        named = zip(self._attributes, self._spans, strict=True)
        return np.flatnonzero([(each.name, span.operator) in tests for each, spans in named for span in spans])

    def best(
        self, tally: Tally, objective: Objective, count: int, barred: RowNumbers | None = None
    ) -> Iterator[Condition]:
        """The best condition on each of the `count` attributes that score most. Ties go to the earlier attribute."""
        if not len(self._testable):
            return
        starts = self.histogram.starts
        running = np.zeros((len(tally.sums), starts[-1] + 1))
        np.cumsum(tally.sums, axis=1, out=running[:, 1:])
        kept = running.take(self._ends, axis=1) - running.take(self._firsts, axis=1)
        kept[:, self._negated] = running[:, starts[1], None] - kept[:, self._negated]
        scores = objective(kept)
        if barred is not None:
            scores[barred] = -np.inf
        peaks = np.maximum.reduceat(scores, self._offsets[self._testable])
        for place in np.argsort(-peaks, kind="stable")[:count]:
            if peaks[place] == -np.inf:
                return
            column = self._testable[place]
            attribute, bins = self._attributes[column], self.histogram.bins[column]
            span = self._spans[column][scores[self._offsets[column] : self._offsets[column + 1]].argmax()]
            if isinstance(attribute, Numeric) and span.operator in ("<=", ">"):
                own = tally._replace(sums=tally.sums[:, starts[column] : starts[column + 1]])
                yield _comparison(attribute, bins, span, own, objective)
            elif isinstance(attribute, Nominal) and span.operator in ("=", "!="):
                yield Condition(attribute, span.operator, attribute.values[int(bins.labels[span.first - 1])])
            else:
                yield Condition(attribute, span.operator)


def _gains(kept: Floats, rule: Candidate, examples: ClassExamples) -> Floats:
    """`gain_over` the rule, of keeping so much of its negatives and positives, unless that is too little, or all."""
    (wrong, right), gains = kept, np.full(kept.shape[1], -np.inf)
    is_allowed = (right >= examples.min_right) & (right + wrong < rule.covered)
    gains[is_allowed] = foil_gain(right[is_allowed], wrong[is_allowed], rule.right, rule.wrong, prior=0)
    gains[gains < 0] = -np.inf
    return gains


def _comparison(attribute: Numeric, bins: Bins, span: _Span, tally: Tally, objective: Objective) -> Condition:
    """Bins only find the neighbourhood of a threshold. The numbers in the two nearest bins settle it."""
    cut = span.end if span.operator == "<=" else span.first
    known = tally.sums[:, 1 : len(bins.labels) + 1]
    filled = np.flatnonzero(known.any(axis=0)) + 1
    place = int(np.searchsorted(filled, cut))
    if place in (0, len(filled)):
        return Condition(attribute, "known")
    left, right = filled[place - 1], filled[place]
    if not bins.is_coarse:
        return Condition(attribute, span.operator, attribute.threshold(*bins.labels[[left - 1, right - 1]].tolist()))
    numbers = attribute.order[tally.rows]
    end = bins.labels[right] if right < len(bins.labels) else math.inf
    near = tally.rows[(numbers >= bins.labels[left - 1]) & (numbers < end)]
    values, ranks = np.unique(attribute.order[near], return_inverse=True)
    sums = np.array([np.bincount(ranks, each, len(values)) for each in tally.statistics[near].T])
    below = tally.sums[:, 1:left].sum(axis=1, keepdims=True) + sums.cumsum(axis=1)[:, :-1]
    kept = below if span.operator == "<=" else known.sum(axis=1, keepdims=True) - below
    best = objective(kept).argmax()
    return Condition(attribute, span.operator, attribute.threshold(*values[best : best + 2].tolist()))


def _spans(attribute: Attribute, bins: Bins) -> Iterator[_Span]:
    """Every condition on the attribute, the plainest first."""
    if isinstance(attribute, Flag):
        yield from (_Span("holds", 1, 2), _Span("fails", 1, 2, True))
        return
    if isinstance(attribute, Nominal):
        values = range(1, len(bins.labels) + 1)
        yield from (_Span("=", each, each + 1) for each in values)
        if len(values) > 2 or bins.has_missing:
            yield from (_Span("!=", each, each + 1, True) for each in values)
    end = len(bins.labels) + 1 if isinstance(attribute, Numeric) else bins.size
    if bins.has_missing or end < bins.size:
        yield _Span("known", 1, end)
    if bins.has_missing:
        yield _Span("missing", 1, bins.size, True)
    if isinstance(attribute, Numeric):
        for cut in range(2, end):
            yield from (_Span("<=", 1, cut), _Span(">", cut, end))
