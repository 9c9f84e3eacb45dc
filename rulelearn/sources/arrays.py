"""Columns that come with a type, as those of Parquet and data frames do, and the cells that they stand for."""

import datetime
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import count
from typing import Any, TypeAlias
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from rulelearn.errors import Origin
from rulelearn.moments import canonical_moment
from rulelearn.sources.cells import Cells, CodedCells, NumberCells
from rulelearn.sources.clues import Clues, Form
from rulelearn.sources.notation import Notation
from rulelearn.sources.spelling import number
from rulelearn.sources.text import Mask, Positions
from rulelearn.sources.typer import type_column
from rulelearn.sources.written import Written
from rulelearn.values import LARGEST_INTEGER

BLANKS = " \t\r\N{NO-BREAK SPACE}"


class UnsupportedTypeError(Exception):
    """Values that are neither symbols nor numbers, such as lists. Its argument names their type."""


@dataclass(frozen=True)
class Labels:
    """Row i holds `spellings[choices[i]]`. The empty text is an empty cell."""

    choices: Positions
    spellings: Sequence[str]
    form: Form | None
    """With none, they are as the table's source writes all its cells."""

    @classmethod
    def of(cls, texts: Iterable[str], form: Form | None) -> "Labels":
        places: dict[str, int] = defaultdict(count().__next__)
        choices = np.fromiter(map(places.__getitem__, texts), np.int32)
        is_explained = form == "text" and any(map(str.isspace, places))  # a blank cell makes text of numbers
        return cls.trimmed(choices, list(places), None if is_explained else form)

    @classmethod
    def trimmed(cls, choices: Positions, spellings: list[str], form: Form | None) -> "Labels":
        """Without the blanks around each spelling, of which no two are then the same."""
        bare = [each.strip(BLANKS) for each in spellings]
        if bare == spellings:
            return cls(choices, bare, form)
        places: dict[str, int] = defaultdict(count().__next__)
        return cls(np.fromiter(map(places.__getitem__, bare), np.int32)[choices], list(places), form)

    def __getitem__(self, rows: slice | Positions | Mask) -> "Labels":
        return Labels(self.choices[rows], self.spellings, self.form)

    @property
    def filled(self) -> Mask:
        return np.array(list(map(bool, self.spellings)), bool)[self.choices]

    def texts(self) -> list[str]:
        return [self.spellings[each] for each in self.choices.tolist()]

    def cells(self, header: str, clues: Clues, origin: Callable[[int], Origin]) -> Cells:
        choices, texts = self.choices, self.spellings
        if not (is_used := np.bincount(choices, minlength=len(texts)) > 0).all():
            choices, texts = (
                (np.cumsum(is_used) - 1)[choices],
                [texts[each] for each in np.flatnonzero(is_used).tolist()],
            )
        typing = type_column(
            Written.of_rows(header, choices, texts, origin), replace(clues, form=self.form or clues.form)
        )
        cells = CodedCells(typing.notation, choices, typing.meanings)
        cells.respellings = typing.respellings
        return cells


@dataclass(frozen=True)
class Quantities:
    """Finite numbers, as int64, float64 or float32."""

    numbers: NDArray[Any]
    filled: Mask

    def __getitem__(self, rows: slice | Positions | Mask) -> "Quantities":
        return Quantities(self.numbers[rows], self.filled[rows])

    def texts(self) -> list[str]:
        """Numbers by type say nothing of how the table's texts are written."""
        return [""] * len(self.filled)

    def cells(self, header: str, clues: Clues, origin: Callable[[int], Origin]) -> Cells:
        numbers, filled = _widened(self.numbers) if self.numbers.dtype == np.float32 else self.numbers, self.filled
        for mark in map(number, clues.missing):
            filled = filled if mark is None else filled & (numbers != mark)
        cells = NumberCells(numbers, filled, Notation("numeric", unit=clues.trained_unit))
        if clues.kind == "numeric" or (clues.may_hold_plain_numbers and filled.any()):
            return cells
        numerals = [np.format_float_positional(v, trim="-") if isinstance(v, float) else str(v) for v in cells.values]
        choices = np.where(filled, cells.codes, len(numerals))
        return Labels(choices, [*numerals, ""], "numeral").cells(header, clues, origin)


Array: TypeAlias = Labels | Quantities


def from_numpy(values: NDArray[Any], filled: Mask, text_form: Form | None = "text") -> Array:
    """A copy of the values. Times with a zone are given in UTC."""
    match values.dtype.kind:
        case "i" | "u" if values.max(initial=0, where=filled) <= LARGEST_INTEGER:
            return Quantities(values.astype(np.int64), filled.copy())
        case "f" if not (np.isinf(values) & filled).any():
            filled = filled & ~np.isnan(values)
            return Quantities(np.where(filled, values, 0).astype("f4" if values.itemsize == 4 else "f8"), filled)
        case "b":
            return Labels(np.where(filled, values, 2), ["false", "true", ""], "label")
        case "M":
            return _moments(values, filled & ~np.isnat(values))
        case "m":
            return from_numpy(values / np.timedelta64(1, "s"), filled)
    objects = np.where(filled, values.astype(object), "").tolist()
    types = set(map(type, objects))
    if types <= {str}:
        return Labels.of(objects, text_form)
    has_text = any(isinstance(each, str) and each for each in objects)
    return Labels.of(map(spelling, objects), text_form if has_text else "numeral")


def _moments(values: NDArray[np.datetime64], filled: Mask) -> Labels:
    distinct, places = np.unique(values[filled], return_inverse=True)
    choices = np.full(len(values), len(distinct), np.int32)
    choices[filled] = places
    spelt = np.datetime_as_string(distinct if np.can_cast("M8[s]", distinct.dtype) else distinct.astype("M8[s]"))
    shortest = (each.rstrip("0").rstrip(".") if "." in each else each for each in spelt.tolist())
    return Labels(choices, [*(each.removesuffix("T00:00:00") for each in shortest), ""], "moment")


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
            return canonical_moment(value.isoformat()) or value.isoformat()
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
