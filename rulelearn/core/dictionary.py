"""Interned values: each constant is a 32-bit code, so that relations are arrays of integers."""

import functools
from collections.abc import Callable, Sequence
from itertools import compress, filterfalse, pairwise, repeat
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.repeats import distinct_items
from rulelearn.spelling import spell
from rulelearn.terms import LIST, term_text
from rulelearn.values import (
    EXACT_IN_A_FLOAT,
    GroundTerm,
    Number,
    Shape,
    Value,
    canonical,
    in_preorder,
    order_key,
    sort_key,
)

Codes: TypeAlias = NDArray[np.int32]
Cell: TypeAlias = tuple[Any, ...]
"""A functor, and then the codes of its arguments. A list's cell has two: its first item, and the rest."""

NO_CODE = -(2**31)
LARGEST_CODE = 2**31 - 1
_FEW = 1000


def distinct_codes(codes: Codes) -> tuple[Codes, NDArray[np.intp]]:
    """The distinct codes in order, and the place of each code among them. Those that lie close need no sorting."""
    if not len(codes) or int(codes.max()) - int(low := codes.min()) > 4 * len(codes):
        return np.unique(codes, return_inverse=True)
    is_used = np.bincount(offsets := codes - low) > 0
    return np.flatnonzero(is_used).astype(np.int32) + low, (np.cumsum(is_used) - 1)[offsets]


class Dictionary:
    """A natural number below 2**31 is its own code. Other values count down from -1 as they are first seen.

    So ids and counts are loaded, compared and added without a look-up, and all codes lie close around zero. A compound
    term is interned by its cell, so equal terms share their code, and building or opening one takes constant time.
    """

    def __init__(self) -> None:
        self._codes: dict[Value | Cell, int] = {}
        self._values: list[Value | Cell] = []
        self._terms: dict[int, GroundTerm] = {}
        """Those that have been encoded or decoded whole, which most cells never are."""
        self.has_cells = False
        self._numbers = np.empty(16)
        self._numbers_known = 0
        self._measures: dict[Callable[[Value], Number | None], dict[int, Number | None]] = {}

    @property
    def size(self) -> int:
        return len(self._values)

    def encode(self, value: Value) -> int:
        if not isinstance(value, str):
            value = canonical(value)
            if isinstance(value, int) and 0 <= value <= LARGEST_CODE:
                return value
        code = self._codes.get(value)
        if code is None:
            if isinstance(value, GroundTerm):
                return self._encode_term(value)
            self._values.append(value)
            code = self._codes[value] = -len(self._values)
        return code

    def build(self, cell: Cell) -> int:
        """The code of the term with this cell."""
        code = self._codes.get(cell)
        if code is None:
            self._values.append(cell)
            code = self._codes[cell] = -len(self._values)
            self.has_cells = True
        return code

    def cell(self, code: int) -> Cell | None:
        """None for a symbol or a number."""
        return value if code < 0 and type(value := self._values[~code]) is tuple else None

    def are_terms(self, codes: Codes) -> NDArray[np.bool_]:
        distinct, places = distinct_codes(codes)
        return np.array([self.cell(each) is not None for each in distinct.tolist()], np.bool_)[places]

    def build_list(self, items: Sequence[int], tail: int) -> int:
        for item in reversed(items):
            tail = self.build((LIST, item, tail))
        return tail

    def unroll(self, code: int) -> tuple[list[int], int]:
        """The items of a list, and what follows the last of them: in a proper list, `[]`."""
        items = []
        while (cell := self.cell(code)) and cell[0] == LIST:
            _, item, code = cell
            items.append(item)
        return items, code

    def _encode_term(self, term: GroundTerm) -> int:
        parts = [self.encode(each) for each in term.arguments]
        code = self.build_list(parts[:-1], parts[-1]) if term.functor == LIST else self.build((term.functor, *parts))
        self._codes[term], self._terms[code] = code, term
        return code

    def _decode_term(self, code: int) -> GroundTerm:
        if code not in self._terms:
            functor, parts = shape = cast(Shape[int], self._shape(code))
            text = term_text(shape, self._shape, lambda part: spell(self.decode(part)))
            term = self._terms[code] = GroundTerm.of(text, functor, lambda: [self.decode(each) for each in parts])
            self._codes[term], term.walk = code, functools.partial(in_preorder, code, self._shape, self.decode)
        return self._terms[code]

    def _shape(self, code: int) -> Shape[int] | None:
        if (cell := self.cell(code)) and cell[0] == LIST:
            items, tail = self.unroll(code)
            return LIST, [*items, tail]
        return (cell[0], cell[1:]) if cell else None

    def encode_all(self, values: Sequence[Value]) -> Codes:
        """A long column's repeats are found in arrays: a Python table that outgrows the cache waits at each look-up."""
        if len(values) > _FEW and (found := distinct_items(values)):
            distinct, places = found
            return self.encode_distinct(distinct)[places]
        return np.fromiter(map(functools.cache(self.encode), values), np.int32, len(values))

    def encode_distinct(self, values: Sequence[Value]) -> Codes:
        """For values of which no two are equal. Symbols are interned all at once."""
        if set(map(type, values)) != {str}:
            return np.fromiter(map(self.encode, values), np.int32, len(values))
        codes = np.fromiter(map(self._codes.get, values, repeat(0)), np.int32, len(values))
        is_new = codes == 0
        codes[is_new] = self._intern(list(compress(values, is_new.tolist())))
        return codes

    def _intern(self, new: list[Value]) -> Codes:
        codes = ~np.arange(len(self._values), len(self._values) + len(new), dtype=np.int32)
        self._values += new
        self._codes.update(zip(new, codes.tolist(), strict=True))
        return codes

    def encode_numbers(self, numbers: NDArray[np.int64] | NDArray[np.float64]) -> Codes:
        if numbers.dtype == np.int64 and numbers.min(initial=0) >= 0 and numbers.max(initial=0) <= LARGEST_CODE:
            return numbers.astype(np.int32)
        codes = np.minimum(np.maximum(numbers, 0), LARGEST_CODE).astype(np.int32)
        interned = codes != numbers
        if interned.any():
            distinct, places = np.unique(numbers[interned], return_inverse=True)
            codes[interned] = self._encode_distinct_numbers(distinct)[places]
        return codes

    def _encode_distinct_numbers(self, numbers: NDArray[np.int64] | NDArray[np.float64]) -> Codes:
        """New fractions, of which a column of means holds little else, are interned all at once."""
        codes = np.fromiter(map(self._codes.get, numbers.tolist(), repeat(0)), np.int32, len(numbers))
        is_fraction = (codes == 0) & (np.floor(numbers) < numbers) & (abs(numbers) < EXACT_IN_A_FLOAT)
        codes[is_fraction] = self._intern(numbers[is_fraction].tolist())
        codes[codes == 0] = list(map(self.encode, numbers[codes == 0].tolist()))
        return codes

    def decode(self, code: int) -> Value:
        if code >= 0:
            return int(code)
        value = self._values[~code]
        return self._decode_term(int(code)) if isinstance(value, tuple) else value

    def decode_all(self, codes: Codes) -> list[Value]:
        if self.has_cells:
            return list(map(self.decode, codes.tolist()))
        values = cast(list[Value], self._values)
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
        self._numbers[known:total] = [
            np.nan if isinstance(each, str | tuple) else each for each in self._values[known:]
        ]
        self._numbers_known = total
        return self._numbers
