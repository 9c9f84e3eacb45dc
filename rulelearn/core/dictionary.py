"""Interned values: each constant is a 32-bit code, so that relations are arrays of integers."""

import functools
from collections.abc import Callable, Sequence
from itertools import filterfalse, pairwise, repeat
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.values import EXACT_IN_A_FLOAT, Number, Value, canonical, order_key, sort_key

Codes: TypeAlias = NDArray[np.int32]

NO_CODE = -(2**31)
LARGEST_CODE = 2**31 - 1


def distinct_codes(codes: Codes) -> tuple[Codes, NDArray[np.intp]]:
    """The distinct codes in order, and the place of each code among them. Those that lie close need no sorting."""
    if not len(codes) or int(codes.max()) - int(low := codes.min()) > 4 * len(codes):
        return np.unique(codes, return_inverse=True)
    is_used = np.bincount(offsets := codes - low) > 0
    return np.flatnonzero(is_used).astype(np.int32) + low, (np.cumsum(is_used) - 1)[offsets]


class Dictionary:
    """A natural number below 2**31 is its own code. Other values count down from -1 as they are first seen.

    So ids and counts are loaded, compared and added without a look-up, and all codes lie close around zero.
    """

    def __init__(self) -> None:
        self._codes: dict[Value, int] = {}
        self._values: list[Value] = []
        self._numbers = np.empty(16)
        self._numbers_known = 0
        self._measures: dict[Callable[[Value], Number | None], dict[int, Number | None]] = {}

    def encode(self, value: Value) -> int:
        if not isinstance(value, str):
            value = canonical(value)
            if isinstance(value, int) and 0 <= value <= LARGEST_CODE:
                return value
        code = self._codes.get(value)
        if code is None:
            self._values.append(value)
            code = self._codes[value] = -len(self._values)
        return code

    def encode_all(self, values: Sequence[Value]) -> Codes:
        return np.fromiter(map(functools.cache(self.encode), values), np.int32, len(values))

    def encode_numbers(self, numbers: NDArray[np.int64] | NDArray[np.float64]) -> Codes:
        codes = np.minimum(np.maximum(numbers, 0), LARGEST_CODE).astype(np.int32)
        interned = codes != numbers
        if interned.any():
            distinct, places = np.unique(numbers[interned], return_inverse=True)
            codes[interned] = self._encode_distinct(distinct)[places]
        return codes

    def _encode_distinct(self, numbers: NDArray[np.int64] | NDArray[np.float64]) -> Codes:
        """New fractions, of which a column of means holds little else, are interned all at once."""
        codes = np.fromiter(map(self._codes.get, numbers.tolist(), repeat(0)), np.int32, len(numbers))
        is_fraction = (codes == 0) & (np.floor(numbers) < numbers) & (abs(numbers) < EXACT_IN_A_FLOAT)
        fractions, known = numbers[is_fraction].tolist(), len(self._values)
        codes[is_fraction] = ~np.arange(known, known + len(fractions))
        self._values += fractions
        self._codes.update(zip(fractions, codes[is_fraction].tolist(), strict=True))
        codes[codes == 0] = list(map(self.encode, numbers[codes == 0].tolist()))
        return codes

    def decode(self, code: int) -> Value:
        return int(code) if code >= 0 else self._values[~code]

    def decode_all(self, codes: Codes) -> list[Value]:
        values = self._values
        return [code if code >= 0 else values[~code] for code in codes.tolist()]

    def numbers(self, codes: Codes) -> NDArray[np.float64]:
        """Each value as a float, and NaN for a symbol."""
        numbers = codes.astype(np.float64)
        interned = codes < 0
        return (
            np.where(interned, self._interned_numbers().take(~codes, mode="clip"), numbers)
            if interned.any()
            else numbers
        )

    def measured(self, measure: Callable[[Value], Number | None], codes: Codes) -> NDArray[np.float64]:
        """The measure of each value, or NaN for None. It is taken once, as many rules read the same dates."""
        distinct, places = distinct_codes(codes)
        known, wanted = self._measures.setdefault(measure, {}), distinct.tolist()
        known.update((code, measure(self.decode(code))) for code in filterfalse(known.__contains__, wanted))
        return np.array(list(map(known.__getitem__, wanted)), np.float64)[places]

    def ranks(self, codes: Codes) -> NDArray[np.int64]:
        """Integers that order the codes as `sort_key` orders their values."""
        if codes.min(initial=0) >= 0:
            return codes.astype(np.int64)
        distinct, places = distinct_codes(codes)
        keys = [sort_key(value) for value in self.decode_all(distinct)]
        ranks = np.empty(len(keys), np.int64)
        ranks[sorted(range(len(keys)), key=keys.__getitem__)] = np.arange(len(keys))
        return ranks[places]

    def levels(self, codes: Codes) -> NDArray[np.int64]:
        """Integers that order the codes as `order_key` orders their values. Two spellings of a moment share one."""
        if codes.min(initial=0) >= 0:
            return codes.astype(np.int64)
        distinct, places = distinct_codes(codes)
        keys = [order_key(value) for value in self.decode_all(distinct)]
        order = sorted(range(len(keys)), key=keys.__getitem__)
        levels = np.zeros(len(keys), np.int64)
        levels[order[1:]] = np.cumsum([keys[low] != keys[high] for low, high in pairwise(order)])
        return levels[places]

    def _interned_numbers(self) -> NDArray[np.float64]:
        known, total = self._numbers_known, len(self._values)
        if total > len(self._numbers):
            self._numbers = np.resize(self._numbers, 2 * total)
        self._numbers[known:total] = [np.nan if isinstance(value, str) else value for value in self._values[known:]]
        self._numbers_known = total
        return self._numbers
