"""Sums that are exact until one last rounding, so that no order of addition and no other row changes a digit."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from rulelearn.core.dictionary import Codes, Dictionary
from rulelearn.core.ranges import OverRanges, Places, range_totals
from rulelearn.engine.arithmetic import divide
from rulelearn.engine.vectors import EXACT_BELOW, Floats
from rulelearn.values import Number, canonical


class Sums:
    """Over ranges of some values. A symbol adds nothing. For `earlier`, see `range_totals`."""

    def __init__(self, values: Codes, dictionary: Dictionary, earlier: Places | None = None) -> None:
        self._values, self._dictionary, self._earlier = values, dictionary, earlier
        numbers = np.nan_to_num(dictionary.numbers(values), copy=False)
        is_huge = abs(numbers) >= EXACT_BELOW
        numbers[is_huge] = 0
        self._count_huge = range_totals(is_huge) if is_huge.any() else None
        self._parts = [range_totals(part, earlier) for part in _split(numbers)]

    def of(self, starts: Places, stops: Places, divisors: Places) -> Codes:
        """Each range's sum over its divisor. Raises OverflowError for a result that cannot be stored."""
        totals = _rounded_once([part(starts, stops) for part in self._parts])
        is_huge = abs(totals) >= EXACT_BELOW
        if self._count_huge:
            is_huge |= self._count_huge(starts, stops) > 0
        results = self._dictionary.encode_numbers(np.where(is_huge, 0.0, totals / divisors))
        if is_huge.any():
            columns = [each(starts[is_huge], stops[is_huge]).tolist() for each in self._unbounded]
            results[is_huge] = self._dictionary.encode_all(list(map(_quotient, *columns, divisors[is_huge].tolist())))
        return results

    @cached_property
    def _unbounded(self) -> tuple[OverRanges, OverRanges]:
        """The totals in Python's own numbers, and how many floats each holds."""
        numbers = [0 if isinstance(each, str) else each for each in self._dictionary.decode_all(self._values)]
        exact = np.array([Fraction(each) if isinstance(each, float) else each for each in numbers], object)
        return range_totals(exact, self._earlier), range_totals(np.array([isinstance(x, float) for x in numbers]))


def _split(numbers: Floats) -> Iterator[Floats]:
    """Arrays that add up to the numbers. Each spans so few bits that any sum of its items is exact."""
    width = 53 - len(numbers).bit_length()
    while True:
        shift = width - math.frexp(abs(numbers).max(initial=0))[1]
        yield (part := np.ldexp(np.trunc(np.ldexp(numbers, shift)), -shift))
        if not (numbers := numbers - part).any():
            return


def _rounded_once(parts: Sequence[Floats]) -> Floats:
    total, error, is_inexact = parts[0], np.zeros_like(parts[0]), np.zeros(len(parts[0]), np.bool_)
    for part in parts[1:]:
        total, lost = _two_sum(total, part)
        error, lost = _two_sum(error, lost)
        is_inexact |= lost != 0
    total = total + error
    total[is_inexact] = list(map(math.fsum, zip(*(part[is_inexact] for part in parts), strict=True)))
    return total


def _two_sum(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """The rounded sum and what the rounding lost, by Knuth's method."""
    total = first + second
    taken = total - first
    return total, (first - (total - taken)) + (second - taken)


def _quotient(total: int | Fraction, floats: int, divisor: int) -> Number:
    try:
        return canonical(divide(float(total) if floats else int(total), divisor))
    except OverflowError:
        raise OverflowError("the sum") from None
