"""Two-way tests of a node's rows: one value or a threshold on one side, and everything else on the other."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rulelearn.core.distributions import n_log_n
from rulelearn.learners.trees import sweeps
from rulelearn.learners.trees.outcomes import Outcomes
from rulelearn.learners.trees.sweeps import RANK_SHIFT, ROW_MASK, Floats, Integers
from rulelearn.tasks.attributes import MISSING, Attribute, Condition, Flag, Nominal, Numeric, RowNumbers


class Span(NamedTuple):
    """The rows of a node."""

    start: int
    end: int
    size: float
    sums: Floats


class Split(NamedTuple):
    condition: Condition
    gain: float
    """In bits a row."""
    price: float
    """The bits that name the test among all that were tried."""
    column: int
    low: int
    high: int
    """The rows from `low` to `high` in that column's line are set apart."""
    part_passes: bool
    """Whether those pass the condition, or all the others do."""


class SplitCriteria(NamedTuple):
    """What a test must achieve. `charge` is the share that it pays of the bits which name it."""

    min_leaf: int = 1
    min_gain: float = 0.0
    charge: float = 0.0
    by_ratio: bool = False


class SortedRows:
    """The training rows in the order of each attribute, as `sweeps` lays them out."""

    def __init__(self, attributes: Sequence[Attribute], outcomes: Outcomes, rows: RowNumbers | None = None) -> None:
        """Of the given rows alone, if any are. Conditions are about the whole attributes all the same."""
        self._attributes = attributes
        self._rows = np.arange(len(outcomes)) if rows is None else rows
        self.outcomes = outcomes = outcomes if rows is None else outcomes.take(rows)
        self._arrays = outcomes.labels, outcomes.numbers, outcomes.weights
        size, sums, width = len(outcomes), outcomes.sums(), len(attributes)
        self.everything = Span(0, size, outcomes.leaf(sums).size, sums)
        self._lines = np.empty((width, size), np.int64)
        for line, attribute in zip(self._lines, attributes, strict=True):
            line[:] = _line(attribute if rows is None else attribute.take(rows))
        self._is_numeric = np.array([isinstance(each, Numeric) for each in attributes], bool)
        self._bits = n_log_n(np.arange(0 if len(outcomes.weights) else size + 1))
        self._gains, self._sizes, self._parts = np.empty(width), np.empty(width), np.empty((width, 3), np.int64)
        self._is_inside, self._spare = np.empty(size, np.uint8), np.empty(size, np.int64)

    def best_split(self, span: Span, criteria: SplitCriteria) -> Split | None:
        gains, sizes, parts, bits = self._gains, self._sizes, self._parts, self._bits
        labels, numbers, weights = self._arrays
        least, min_gain, charge, by_ratio = criteria
        sweeps.best_tests.sized((span.end - span.start) * len(gains))(
            self._lines, self._is_numeric, labels, numbers, weights, bits, *span, least, charge, gains, sizes, parts
        )
        column = sweeps.choose.sized(len(gains))(gains, sizes, bits, span.size, min_gain * span.size, by_ratio)
        if column < 0:
            return None
        low, high, choices = parts[column].tolist()
        attribute, is_smaller = self._attributes[column], 2 * sizes.item(column) <= span.size
        condition, part_passes = _condition(attribute, self._rows, self._lines[column], span, low, high, is_smaller)
        price = math.log2(choices * len(gains))
        return Split(condition, gains.item(column) / span.size, price, column, low, high, part_passes)

    def divide(self, span: Span, split: Split) -> tuple[Span, Span]:
        """The rows that pass the condition, and the others. The span itself is then no longer valid."""
        start, end, _, total = span
        inside, outside, middle = np.zeros(len(total)), np.zeros(len(total)), start + split.high - split.low
        line, marks = self._lines[split.column], self._is_inside
        size, others = sweeps.add_up.sized(end - start)(
            line, *self._arrays, start, end, split.low, split.high, inside, outside, marks
        )
        sweeps.divide.sized((end - start) * len(self._lines))(self._lines, start, end, marks, self._spare)
        part, rest = Span(start, middle, size, inside), Span(middle, end, others, outside)
        return (part, rest) if split.part_passes else (rest, part)


def _line(attribute: Attribute) -> Integers:
    if isinstance(attribute, Numeric):
        return _numeric_line(attribute.order)
    ranks = attribute.truths + 1 if isinstance(attribute, Flag) else attribute.codes - MISSING
    return np.sort(ranks.astype(np.int64) << RANK_SHIFT | np.arange(len(ranks)))


def _numeric_line(numbers: Floats) -> Integers:
    is_missing = np.isnan(numbers)
    numbers = np.where(is_missing, -np.inf, numbers)
    rows = np.argsort(numbers)
    ordered = numbers[rows]
    rises = np.append(not is_missing.any(), ordered[1:] > ordered[:-1])
    return np.cumsum(rises, dtype=np.int64) << RANK_SHIFT | rows


def _condition(
    attribute: Attribute, rows: RowNumbers, line: Integers, span: Span, low: int, high: int, is_smaller: bool
) -> tuple[Condition, bool]:
    """The test that sets `line[low:high]` apart, and whether that part passes it.

    Where either side could be tested, the smaller is. What training never saw then goes with the majority.
    """
    start, end, *_ = span
    rank = line.item(high - 1) >> RANK_SHIFT
    if isinstance(attribute, Flag):
        return Condition(attribute, "holds"), rank == 2
    if rank == 0:
        has_words = isinstance(attribute, Numeric) and attribute.words is not None  # they share the rank of the missing
        return Condition(attribute, "known" if has_words else "missing"), not has_words
    if isinstance(attribute, Nominal):
        first, last = (high, end - 1) if low == start else (start, low - 1)
        other = line.item(first) >> RANK_SHIFT
        if not is_smaller and (low == start or high == end) and other and other == line.item(last) >> RANK_SHIFT:
            return Condition(attribute, "=", attribute.values[other - 1]), False
        return Condition(attribute, "=", attribute.values[rank - 1]), True
    below, above = (attribute.order.item(rows.item(line.item(place) & ROW_MASK)) for place in (high - 1, high))
    tests_low = low > start if line.item(start) >> RANK_SHIFT == 0 else is_smaller
    return Condition(attribute, "<=" if tests_low else ">", attribute.threshold(below, above)), tests_low
