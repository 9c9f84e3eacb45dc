"""The typed cells of one column, as arrays that need no dictionary of the knowledge base."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from itertools import count
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.dictionary import Codes, Dictionary
from rulelearn.errors import SourceError
from rulelearn.sources.spelling import Numbers, column_of_numbers, has_leading_zero, number, plain_number
from rulelearn.sources.text import Mask, Texts
from rulelearn.values import Value, canonical, sort_key

Kind: TypeAlias = Literal["nominal", "numeric"]

EMPTY = -1
"""The code of an empty cell."""
_SPACES = " \N{NO-BREAK SPACE}"


class Cells:
    """What every column offers. One of the two views is stored, and the other is made when asked for."""

    kind: Kind
    filled: Mask
    is_integral: bool = False
    """Known to be stored as integers."""
    decimal: str | None = None
    """The decimal mark, if the numbers were written with a decimal comma or thousands marks."""
    date_format: str | None = None
    """How the dates were written, if the column holds dates."""

    def __len__(self) -> int:
        return len(self.filled)

    def __bool__(self) -> bool:
        return True

    @property
    def numbers(self) -> NDArray[np.float64]:
        """Each row's number: NaN where it is empty or a symbol. Integers past 2**53 are rounded here alone."""
        raise NotImplementedError

    @property
    def codes(self) -> NDArray[np.int32]:
        """Each row's position in `values`, or EMPTY."""
        raise NotImplementedError

    @property
    def values(self) -> Sequence[Value]:
        """The distinct values, in the order of `sort_key`."""
        raise NotImplementedError

    def encode(self, dictionary: Dictionary) -> Codes:
        """The filled cells as constants of a knowledge base."""
        raise NotImplementedError

    def count_known(self, values: Sequence[Value]) -> int:
        """How many of these distinct values the column has."""
        return sum(each in self._known for each in values)

    def repeats(self, other: "Cells") -> bool:
        """Whether each row holds what it does in another column of the table."""
        return self.values == other.values and bool((self.codes == other.codes).all())

    @cached_property
    def _known(self) -> frozenset[Value]:
        return frozenset(self.values)

    def equal_to(self, value: Value) -> Mask:
        found: Mask = self.codes == self.values.index(value) if value in self.values else np.zeros(len(self), bool)
        return found


class NumberCells(Cells):
    """Numbers that one array holds exactly."""

    def __init__(self, numbers: Numbers, filled: Mask) -> None:
        self.kind, self.filled = "numeric", filled
        self._present = numbers if filled.all() else numbers[filled]
        self.is_integral = numbers.dtype == np.int64

    @property
    def numbers(self) -> NDArray[np.float64]:
        if len(self._present) == len(self):
            return self._present.astype(np.float64, copy=False)
        numbers = np.full(len(self), np.nan)
        numbers[self.filled] = self._present
        return numbers

    @cached_property
    def codes(self) -> NDArray[np.int32]:
        codes = np.full(len(self), EMPTY, np.int32)
        codes[self.filled] = np.unique(self._present, return_inverse=True)[1]
        return codes

    @cached_property
    def values(self) -> Sequence[Value]:
        distinct = np.unique(self._present, return_counts=True)[0].tolist()
        return distinct if self._present.dtype == np.int64 else [canonical(each) for each in distinct]

    def encode(self, dictionary: Dictionary) -> Codes:
        return dictionary.encode_numbers(self._present)


class CodedCells(Cells):
    """Any values, each stored once."""

    def __init__(self, kind: Kind, choices: NDArray[np.int32], meanings: Sequence[Value | None]) -> None:
        """Row i holds `meanings[choices[i]]`, where None is an empty cell."""
        self._values = sorted({each for each in meanings if each is not None}, key=sort_key)
        positions: dict[Value | None, int] = {None: EMPTY, **dict(zip(self._values, count()))}
        self._codes = np.array([positions[each] for each in meanings], np.int32)[choices]
        self.kind, self.filled = kind, self._codes != EMPTY

    @property
    def numbers(self) -> NDArray[np.float64]:
        numbers = [np.nan if isinstance(each, str) else each for each in self._values]
        return np.array([*numbers, np.nan], np.float64)[self._codes]

    @property
    def codes(self) -> NDArray[np.int32]:
        return self._codes

    @property
    def values(self) -> Sequence[Value]:
        return self._values

    def encode(self, dictionary: Dictionary) -> Codes:
        return dictionary.encode_all(self._values)[self._codes[self.filled]]


def type_cells(
    texts: Texts, kind: Kind | None, missing: Collection[str], not_a_number: Callable[[int, str], SourceError]
) -> Cells:
    """Applies the typing rule. With no `kind`, a column is numeric if all its filled cells spell numbers."""
    if kind != "nominal":
        parsed = column_of_numbers(texts, [each.encode() for each in missing])
        if parsed and parsed[1].any():
            return NumberCells(*parsed)
    choices, spellings = _distinct(texts)
    absent = {"", *missing}
    present = [each for each in spellings if each not in absent]
    if kind is None:
        is_numeric = present and all(number(each) is not None and not has_leading_zero(each) for each in present)
        kind = "numeric" if is_numeric else "nominal"
    meanings: dict[str, Value] = {}
    for spelling in present:
        value = number(spelling) if kind == "numeric" else plain_number(spelling)
        if value is None and kind == "numeric":
            raise not_a_number(int(np.argmax(choices == spellings.index(spelling))), spelling)
        meanings[spelling] = spelling if value is None else value
    return CodedCells(kind, choices, [meanings.get(each) for each in spellings])


def _distinct(texts: Texts) -> tuple[NDArray[np.int32], list[str]]:
    """Each cell's position among the distinct texts, and those in order of first appearance."""
    positions: dict[bytes, int] = defaultdict(count().__next__)
    parts = []
    for block in texts.blocks():
        spellings, places = block.stripped().without_repeats()
        parts.append(np.fromiter(map(positions.__getitem__, spellings), np.int32, len(spellings))[places])
    return np.concatenate([np.empty(0, np.int32), *parts]), [each.decode().strip(_SPACES) for each in positions]
