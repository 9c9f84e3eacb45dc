"""The conditions that could be added to a rule, all scored at once from a histogram of the rows it covers."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rulelearn.core.bitset import unpack
from rulelearn.search.objective import foil_gain
from rulelearn.search.table.candidates import Candidate, ClassExamples, Step, Weights
from rulelearn.search.table.histogram import Bins, Histogram
from rulelearn.tasks.attributes import Attribute, Condition, Flag, Floats, Nominal, Numeric, RowNumbers

_REMEMBERED_CONDITIONS = 256


class _Span(NamedTuple):
    """A condition as a run of one attribute's bins or, if negated, all its other bins."""

    operator: str
    first: int
    end: int
    is_negated: bool = False


class Refinements:
    def __init__(self, attributes: Sequence[Attribute], weights: Weights, negation: bool) -> None:
        self._attributes, self._histogram = attributes, Histogram(attributes, weights.of_rows)
        self._rows_of = lru_cache(_REMEMBERED_CONDITIONS)(Condition.rows)
        self._spans = [
            [span for span in _spans(attribute, bins) if negation or not span.is_negated]
            for attribute, bins in zip(attributes, self._histogram.bins, strict=True)
        ]
        lengths = [len(spans) for spans in self._spans]
        self._offsets = np.cumsum([0, *lengths])
        self._testable = np.flatnonzero(lengths)
        table = np.array([span[1:] for spans in self._spans for span in spans], np.intp).reshape(-1, 3)
        starts = np.repeat(self._histogram.starts[:-1], lengths)
        self._firsts, self._ends, self._negated = (
            table[:, 0] + starts,
            table[:, 1] + starts,
            np.flatnonzero(table[:, 2]),
        )
        self.choices = {each: len(attributes) * count for each, count in zip(attributes, lengths, strict=True)}
        """From how many a condition on each attribute is picked: first the attribute, then the test."""

    def specialise(self, rule: Candidate, examples: ClassExamples, count: int) -> Iterator[Candidate]:
        """The rule with each of its `count` best next conditions."""
        for condition in self._best(rule, examples, count):
            step = Step(condition, self._rows_of(condition))
            yield examples.tally(rule.rows & step.rows, (*rule.steps, step))

    def _best(self, rule: Candidate, examples: ClassExamples, count: int) -> Iterator[Condition]:
        """The best condition on each of the `count` attributes that gain most. Ties go to the earlier attribute."""
        if not len(self._testable):
            return
        rows = np.flatnonzero(unpack(rule.rows, len(examples.is_positive)))
        counts = self._histogram.count(rows, examples.is_positive)
        running = np.zeros((2, counts.shape[1] + 1))
        np.cumsum(counts, axis=1, out=running[:, 1:])
        kept = running.take(self._ends, axis=1) - running.take(self._firsts, axis=1)
        kept[:, self._negated] = [[rule.wrong], [rule.right]] - kept[:, self._negated]
        gains = _gains(kept, rule, examples)
        peaks = np.maximum.reduceat(gains, self._offsets[self._testable])
        for place in np.argsort(-peaks, kind="stable")[:count]:
            if peaks[place] < 0:
                return
            column = self._testable[place]
            attribute, bins = self._attributes[column], self._histogram.bins[column]
            span = self._spans[column][gains[self._offsets[column] : self._offsets[column + 1]].argmax()]
            if isinstance(attribute, Numeric) and span.operator in ("<=", ">"):
                own = counts[:, self._histogram.starts[column] : self._histogram.starts[column + 1]]
                yield _comparison(attribute, bins, span, own, rows, rule, examples)
            elif isinstance(attribute, Nominal) and span.operator in ("=", "!="):
                yield Condition(attribute, span.operator, attribute.values[int(bins.labels[span.first - 1])])
            else:
                yield Condition(attribute, span.operator)


def _gains(kept: Floats, rule: Candidate, examples: ClassExamples) -> Floats:
    """`gain_over` the rule, of keeping so much of its negatives and positives; -1 if that is too little, or all."""
    (wrong, right), gains = kept, np.full(kept.shape[1], -1.0)
    is_allowed = (right >= examples.min_right) & (right + wrong < rule.covered)
    gains[is_allowed] = foil_gain(right[is_allowed], wrong[is_allowed], rule.right, rule.wrong, prior=0)
    return gains


def _comparison(
    attribute: Numeric,
    bins: Bins,
    span: _Span,
    counts: Floats,
    rows: RowNumbers,
    rule: Candidate,
    examples: ClassExamples,
) -> Condition:
    """Bins only find the neighbourhood of a threshold. The numbers in the two nearest bins settle it."""
    cut = span.end if span.operator == "<=" else span.first
    known = counts[:, 1 : len(bins.labels) + 1]
    filled = np.flatnonzero(known.any(axis=0)) + 1
    place = int(np.searchsorted(filled, cut))
    if place in (0, len(filled)):
        return Condition(attribute, "known")
    left, right = filled[place - 1], filled[place]
    if not bins.is_coarse:
        return Condition(attribute, span.operator, attribute.threshold(*bins.labels[[left - 1, right - 1]].tolist()))
    numbers = attribute.order[rows]
    end = bins.labels[right] if right < len(bins.labels) else math.inf
    near = rows[(numbers >= bins.labels[left - 1]) & (numbers < end)]
    values, ranks = np.unique(attribute.order[near], return_inverse=True)
    places = ranks + len(values) * examples.is_positive[near]
    tally = np.bincount(places, examples.weights.of_rows[near], 2 * len(values)).reshape(2, -1)
    below = counts[:, 1:left].sum(axis=1, keepdims=True) + tally.cumsum(axis=1)[:, :-1]
    kept = below if span.operator == "<=" else known.sum(axis=1, keepdims=True) - below
    best = _gains(kept, rule, examples).argmax()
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
