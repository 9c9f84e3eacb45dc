"""The members of some groups in order of position, where a window is a range and its aggregate a look-up."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.dictionary import Codes, Dictionary, distinct_codes
from rulelearn.core.ranges import OverRanges, Places, range_minima, range_totals, running_total
from rulelearn.core.rows import Rows
from rulelearn.core.tuple_set import number_rows
from rulelearn.engine.sums import Sums
from rulelearn.engine.vectors import EXACT_BELOW, Mask
from rulelearn.language.syntax import Aggregate
from rulelearn.values import in_time_order


class Limit(NamedTuple):
    """A bound of many windows: `position operator value`."""

    operator: str
    values: Codes
    is_defined: Mask


class _Scale:
    """Numbers the distinct positions in the order of `<`: the numbers first, then the symbols."""

    def __init__(self, positions: Codes, dictionary: Dictionary) -> None:
        self._dictionary = dictionary
        distinct, places = distinct_codes(positions)
        self._is_huge = bool((abs(dictionary.numbers(distinct)) >= EXACT_BELOW).any())
        is_symbol, numbers, symbols = self._keys(distinct)
        levels = np.empty(len(distinct), np.int64)
        self._numbers, levels[~is_symbol] = np.unique(numbers, return_inverse=True)
        self._symbols, levels[is_symbol] = np.unique(symbols, return_inverse=True)
        self.first_symbol, self.size = len(self._numbers), len(self._numbers) + len(self._symbols)
        self.levels = (levels + is_symbol * self.first_symbol)[places]

    def locate(self, values: Codes, is_after: bool) -> tuple[Places, Mask]:
        """The level at which each value would go in, before or after its equal, and whether it is a symbol."""
        distinct, places = distinct_codes(values)
        is_symbol, numbers, symbols = self._keys(distinct)
        levels = np.empty(len(distinct), np.int64)
        levels[~is_symbol] = self._numbers.searchsorted(numbers, "right" if is_after else "left")
        levels[is_symbol] = self._symbols.searchsorted(symbols, "right" if is_after else "left") + self.first_symbol
        return levels[places], is_symbol[places]

    def _keys(self, codes: Codes) -> tuple[Mask, NDArray[Any], NDArray[Any]]:
        numbers = self._dictionary.numbers(codes)
        is_symbol = np.isnan(numbers)
        symbols = np.array([in_time_order(str(each)) for each in self._dictionary.decode_all(codes[is_symbol])], object)
        if self._is_huge:
            return is_symbol, np.array(self._dictionary.decode_all(codes[~is_symbol]), object), symbols
        return is_symbol, numbers[~is_symbol], symbols


class Series:
    """Each member is a group's number, a position and a tuple of the aggregate. No two are equal."""

    def __init__(self, aggregate: Aggregate, members: Rows, dictionary: Dictionary, may_repeat: bool) -> None:
        """`may_repeat` says whether one tuple can stand at two positions."""
        self._function, self._rank, self._dictionary = aggregate.function, aggregate.rank, dictionary
        self._scale = _Scale(members[1], dictionary)
        self._spacing = self._scale.size + 1
        keys = members[0].astype(np.int64) * self._spacing + self._scale.levels
        is_ranked = self._function == "latest"
        order = np.lexsort((_scores(members[2], dictionary), keys)) if is_ranked else np.argsort(keys)
        self._keys, self._groups, self._values = keys[order], members[0, order], members[2, order]
        self._is_number = ~np.isnan(dictionary.numbers(self._values))
        self._count_numbers = range_totals(self._is_number)
        is_added = self._function in ("count", "sum", "mean")
        self._earlier = _earlier_copies(np.delete(members, 1, axis=0), order) if is_added and may_repeat else None

    @cached_property
    def can_answer(self) -> bool:
        """For `latest`, the values must rise with the positions, as they do where the two are one."""
        if self._function != "latest":
            return True
        return bool(((np.diff(_scores(self._values, self._dictionary)) >= 0) | (np.diff(self._groups) != 0)).all())

    def ranges(self, groups: Places, limits: Sequence[Limit]) -> tuple[Places, Places, Mask]:
        """Where each window starts and stops, and whether its bounds or its aggregate meet what they cannot take."""
        first_symbol, size = self._scale.first_symbol, self._scale.size
        low, high = np.zeros_like(groups), np.full_like(groups, size)
        by_symbol, by_number, is_undefined = np.zeros((3, len(groups)), np.bool_)
        for operator, values, is_defined in limits:
            levels, is_symbol = self._scale.locate(values, is_after=operator in (">", "<="))
            if operator in ("<", "<="):
                high = np.where(is_defined, np.minimum(high, levels), high)
            else:
                low = np.where(is_defined, np.maximum(low, levels), low)
            by_symbol |= is_defined & is_symbol
            by_number |= is_defined & ~is_symbol
            is_undefined |= ~is_defined
        low, high = np.maximum(low, by_symbol * first_symbol), np.minimum(high, np.where(by_number, first_symbol, size))
        starts, stops = self._find(groups, low), self._find(groups, np.maximum(low, high))
        is_faulty = is_undefined & (starts < stops)
        if (by_symbol.any() and first_symbol) or (by_number.any() and first_symbol < size):
            first, middle, last = (self._find(groups, level) for level in (0, first_symbol, size))
            is_faulty |= (by_symbol & (first < middle)) | (by_number & (middle < last))
        stops = np.where(is_undefined, starts, stops)
        if self._function != "count":
            numbers = self._count_numbers(starts, stops)
            is_faulty |= (numbers < stops - starts) & ((numbers > 0) | (self._function in ("sum", "mean")))
        return starts, stops, is_faulty

    def reduce(self, starts: Places, stops: Places) -> tuple[Mask, Codes]:
        """Which ranges have a result, and those results."""
        everywhere = np.ones(len(starts), np.bool_)
        if self._function == "count":
            return everywhere, self._count(starts, stops).astype(np.int32)
        if self._function == "sum":
            return everywhere, self._sums.of(starts, stops, np.ones_like(starts))
        sizes = self._count(starts, stops) if self._function == "mean" else stops - starts
        answered = sizes > 0
        starts, stops = starts[answered], stops[answered]
        if self._function == "mean":
            return answered, self._sums.of(starts, stops, sizes[answered])
        if self._function == "latest":
            return answered, self._values[self._latest(starts, stops)]
        return answered, self._values[self._extreme(starts, stops) % len(self._values)]

    def _find(self, groups: Places, levels: Places | int) -> Places:
        return np.asarray(self._keys.searchsorted(groups * self._spacing + levels))

    @cached_property
    def _count(self) -> OverRanges:
        return range_totals(self._is_number | (self._function == "count"), self._earlier)

    @cached_property
    def _sums(self) -> Sums:
        return Sums(self._values, self._dictionary, self._earlier)

    @cached_property
    def _extreme(self) -> OverRanges:
        """A score's remainder is its member's place. Any number beats any symbol."""
        scores, size = _scores(self._values, self._dictionary), len(self._values)
        scores = scores if self._function == "min" else size - scores
        return range_minima((scores + ~self._is_number * (size + 1)) * size + np.arange(size))

    @cached_property
    def _steps(self) -> Places:
        """How often the value has changed, up to each member."""
        return running_total(np.diff(self._dictionary.levels(self._values)) != 0)

    def _latest(self, starts: Places, stops: Places) -> Places:
        numbers = self._count_numbers(starts, stops)
        last = np.where(numbers > 0, starts + numbers, stops) - 1
        first: Places = self._steps.searchsorted(self._steps[last] - (self._rank - 1))
        return np.maximum(starts, first)


def _scores(values: Codes, dictionary: Dictionary) -> Places:
    """Numbers the distinct values from 0, in the order of `<`, and the spellings of one moment by their text."""
    distinct, places = distinct_codes(values)
    scores = np.empty(len(distinct), np.int64)
    scores[np.lexsort((dictionary.ranks(distinct), dictionary.levels(distinct)))] = np.arange(len(distinct))
    return scores[places]


def _earlier_copies(tuples: Rows, order: Places) -> Places | None:
    """For tuples taken in this order, the place of each one's previous copy, or -1. None if all differ."""
    numbers, count = number_rows(tuples)
    if count == len(numbers):
        return None
    by_tuple = np.argsort(numbers := numbers[order], kind="stable")
    is_copy = np.diff(numbers[by_tuple]) == 0
    earlier = np.full(len(numbers), -1)
    earlier[by_tuple[1:][is_copy]] = by_tuple[:-1][is_copy]
    return earlier
