"""Columns that come with a type, as those of Parquet and data frames do, and the cells that they stand for."""

import datetime
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import count
from typing import Any, TypeAlias
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from rulelearn.errors import SourceError
from rulelearn.sources.cells import Cells, CodedCells, Kind, NumberCells
from rulelearn.sources.dates import iso_date
from rulelearn.sources.spelling import number, plain_number
from rulelearn.sources.text import BLANKS, Mask, Positions
from rulelearn.values import LARGEST_INTEGER, Value

NotANumber: TypeAlias = Callable[[int, str], SourceError]


class UnsupportedTypeError(Exception):
    """Values that are neither symbols nor numbers, such as lists. Its argument names their type."""


@dataclass(frozen=True)
class Labels:
    """Row i holds `spellings[choices[i]]`. The empty text is an empty cell."""

    choices: Positions
    spellings: Sequence[str]
    kind: Kind | None
    """With none, they are numbers if all of them spell one."""

    @classmethod
    def of(cls, texts: Iterable[str], kind: Kind | None) -> "Labels":
        places: dict[str, int] = defaultdict(count().__next__)
        choices = np.fromiter(map(places.__getitem__, texts), np.int32)
        return cls(choices, [each.strip(BLANKS.decode()) for each in places], kind)

    def __getitem__(self, rows: slice | Positions | Mask) -> "Labels":
        return Labels(self.choices[rows], self.spellings, self.kind)

    @property
    def filled(self) -> Mask:
        return np.array(list(map(bool, self.spellings)), bool)[self.choices]

    def with_iso_dates(self, form: str) -> "Labels":
        return Labels(self.choices, [iso_date(each, form) or each for each in self.spellings], self.kind)

    def cells(self, kind: Kind | None, missing: Collection[str], not_a_number: NotANumber) -> Cells:
        used, choices = np.unique(self.choices, return_inverse=True)
        texts = ["" if (text := self.spellings[each]) in missing else text for each in used.tolist()]
        kind = kind or (self.kind if any(texts) else "nominal")
        kind = kind or ("numeric" if all(number(text) is not None for text in texts if text) else "nominal")
        meanings: list[Value | None] = []
        for place, text in enumerate(texts):
            value = number(text) if kind == "numeric" else plain_number(text)
            if text and value is None and kind == "numeric":
                raise not_a_number(int(np.argmax(choices == place)), text)
            meanings.append((text or None) if value is None else value)
        return CodedCells(kind, choices.astype(np.int32), meanings)


@dataclass(frozen=True)
class Quantities:
    """Finite numbers, as int64, float64 or float32."""

    numbers: NDArray[Any]
    filled: Mask

    def __getitem__(self, rows: slice | Positions | Mask) -> "Quantities":
        return Quantities(self.numbers[rows], self.filled[rows])

    def cells(self, kind: Kind | None, missing: Collection[str], not_a_number: NotANumber) -> Cells:
        numbers, filled = _widened(self.numbers) if self.numbers.dtype == np.float32 else self.numbers, self.filled
        for mark in map(number, missing):
            filled = filled if mark is None else filled & (numbers != mark)
        cells = NumberCells(numbers, filled)
        if kind == "numeric" or (kind is None and filled.any()):
            return cells
        return CodedCells("nominal", cells.codes, [*cells.values, None])


Array: TypeAlias = Labels | Quantities


def from_numpy(values: NDArray[Any], filled: Mask, zone: str = "") -> Array:
    """A copy of the values. `zone` is what follows each time, as `+00:00` does."""
    match values.dtype.kind:
        case "i" | "u" if values.max(initial=0, where=filled) <= LARGEST_INTEGER:
            return Quantities(values.astype(np.int64), filled.copy())
        case "f" if not (np.isinf(values) & filled).any():
            filled = filled & ~np.isnan(values)
            return Quantities(np.where(filled, values, 0).astype("f4" if values.itemsize == 4 else "f8"), filled)
        case "b":
            return Labels(np.where(filled, values, 2), ["false", "true", ""], "nominal")
        case "M":
            return _moments(values, filled & ~np.isnat(values), zone)
        case "m":
            return from_numpy(values / np.timedelta64(1, "s"), filled)
    objects = np.where(filled, values.astype(object), "").tolist()
    types = set(map(type, objects))
    if types <= {str}:
        return Labels.of(objects, "nominal")
    has_text = any(isinstance(each, str) and each for each in objects)
    return Labels.of(map(spelling, objects), "nominal" if has_text else None)


def _moments(values: NDArray[np.datetime64], filled: Mask, zone: str) -> Labels:
    """ISO dates if all are at midnight, and otherwise dates with times."""
    distinct, places = np.unique(values[filled], return_inverse=True)
    units = ("s", "ms", "us", "ns") if zone else ("D", "s", "ms", "us", "ns")
    exact = next((each for unit in units if ((each := distinct.astype(f"M8[{unit}]")) == distinct).all()), distinct)
    choices = np.full(len(values), len(distinct), np.int32)
    choices[filled] = places
    return Labels(choices, [*(each + zone for each in exact.astype(str).tolist()), ""], "nominal")


def spelling(value: object) -> str:
    match value:
        case bool() | np.bool_():
            return "true" if value else "false"
        case float() | np.floating() | Decimal() if math.isnan(value):
            return ""
        case float() | np.floating():
            return str(value).removesuffix(".0")
        case datetime.timedelta():
            return spelling(value.total_seconds())
        case datetime.datetime():
            return value.isoformat().removesuffix("T00:00:00")
        case str() | int() | np.integer() | Decimal() | UUID() | datetime.date() | datetime.time():
            return str(value)
    raise UnsupportedTypeError(type(value).__name__)


def _widened(narrow: NDArray[np.float32]) -> NDArray[np.float64]:
    """The shortest decimals that round to these floats: 0.1 rather than 0.10000000149."""
    wide = narrow.astype(np.float64)
    is_usual = (np.abs(wide) > 1e-13) & (np.abs(wide) < 2**24)  # here the powers of ten below are exact
    is_rare = ~is_usual & (wide != 0)
    wide[is_rare] = narrow[is_rare].astype(str).astype(np.float64)
    rows = np.flatnonzero(is_usual)
    for digits in range(6, 10):
        scale = 10.0 ** np.maximum(digits - 1 - np.floor(np.log10(np.abs(wide[rows]))), 0)
        rounded = np.round(wide[rows] * scale) / scale
        fits = rounded.astype(np.float32) == narrow[rows]
        wide[rows[fits]], rows = rounded[fits], rows[~fits]
    return wide
