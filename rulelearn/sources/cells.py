"""The typed cells of one column, as arrays that need no dictionary of the knowledge base."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import count
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.dictionary import Codes, Dictionary
from rulelearn.moments import canonical_moment
from rulelearn.sources.notation import Kind, Notation
from rulelearn.sources.spelling import Numbers
from rulelearn.sources.text import Mask, Positions
from rulelearn.values import Value, canonical, sort_key

EMPTY = -1
"""The code of an empty cell."""
NUMERIC = Notation("numeric")


class Cells:
    """What every column offers. One of the two views is stored, and the other is made when asked for."""

    notation: Notation
    filled: Mask
    is_integral: bool = False
    """Known to be stored as integers."""
    respellings: Mapping[str, Value | None] = MappingProxyType({})
    """The texts that were taken for marks of no value, or for other spellings of a value."""

    @property
    def kind(self) -> Kind:
        return self.notation.kind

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

    @property
    def some_value(self) -> Value | None:
        """One of the values, at little cost."""
        return self.values[0] if self.values else None

    @property
    def words(self) -> list[str]:
        """The values that are neither numbers nor dates."""
        symbols = [each for each in self.values if isinstance(each, str)]
        return [each for each in symbols if canonical_moment(each) != each] if self.notation.date_formats else symbols

    def encode(self, dictionary: Dictionary) -> Codes:
        """The filled cells as constants of a knowledge base."""
        raise NotImplementedError

    def count_known(self, values: Sequence[Value]) -> int:
        """How many of these distinct values the column has."""
        return sum(each in self._known for each in values)

    def positions(self, other: "Cells") -> NDArray[np.intp]:
        """Where each of the other column's values stands among this one's, or EMPTY."""
        return np.array([self._known.get(each, EMPTY) for each in other.values], np.intp)

    def repeats(self, other: "Cells") -> bool:
        """Whether most rows hold what they do in the table's key."""
        return bool(2 * (np.append(other.positions(self), EMPTY)[self.codes] == other.codes).sum() > len(self))

    @cached_property
    def _known(self) -> dict[Value, int]:
        return dict(zip(self.values, count()))

    def equal_to(self, value: Value) -> Mask:
        found: Mask = self.codes == self.values.index(value) if value in self.values else np.zeros(len(self), bool)
        return found


class NumberCells(Cells):
    """Numbers that one array holds exactly."""

    def __init__(self, numbers: Numbers, filled: Mask, notation: Notation = NUMERIC) -> None:
        self.notation, self.filled = notation, filled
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

    @property
    def some_value(self) -> Value | None:
        return canonical(self._present[0].item()) if len(self._present) else None

    @property
    def words(self) -> list[str]:
        return []

    def encode(self, dictionary: Dictionary) -> Codes:
        return dictionary.encode_numbers(self._present)


class CodedCells(Cells):
    """Any values, each stored once."""

    def __init__(self, notation: Notation, choices: Positions, meanings: Sequence[Value | None]) -> None:
        """Row i holds `meanings[choices[i]]`, where None is an empty cell."""
        order = [place for place, each in enumerate(meanings) if each is not None]
        are_symbols = set(map(type, meanings)) <= {str, type(None)}
        keys: Sequence[Any] = meanings if are_symbols else [each is None or sort_key(each) for each in meanings]
        order.sort(key=keys.__getitem__)
        places = np.array(order, np.intp)
        ordered, is_first = np.fromiter(meanings, object, len(meanings))[places], np.ones(len(order), bool)
        is_first[1:] = ordered[1:] != ordered[:-1]
        self._values: list[Value] = ordered[is_first].tolist()
        positions = np.full(len(meanings), EMPTY, np.int32)
        positions[places] = np.cumsum(is_first) - 1
        self._codes = positions[choices]
        self.notation, self.filled = notation, self._codes != EMPTY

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
        return dictionary.encode_distinct(self._values)[self._codes if self.filled.all() else self._codes[self.filled]]
