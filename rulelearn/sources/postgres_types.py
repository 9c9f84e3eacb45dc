"""A column of PostgreSQL as an array, by the type that it declares."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulelearn.sources.arrays import Array, Labels, from_numpy
from rulelearn.sources.clues import Form
from rulelearn.sources.databases import spelt_blob

SESSION = {
    "TimeZone": "UTC",
    "DateStyle": "ISO",
    "bytea_output": "hex",
    "extra_float_digits": "3",
}
"""The settings under which cells are spelt as this module expects."""

_NUMBERS = {"int2": "i8", "int4": "i8", "int8": "i8", "float4": "f4", "float8": "f8", "interval": "f8"}
_MOMENTS = ("date", "timestamp", "timestamptz")
_FORMS: dict[str, Form | None] = {"bool": "label", "numeric": "numeral", "money": None}
_ORDERED = (*_NUMBERS, *_MOMENTS, *_FORMS, "text", "varchar", "bpchar", "uuid")
_USUAL_MOMENT = re.compile(r"\d{4}-[-\d:.T]+|")


def formula(kind: str) -> str:
    """The SQL for what a cell `{}` means. A value that is neither number nor date, such as JSON, is its text."""
    if kind == "interval":
        return "CAST(EXTRACT(EPOCH FROM {}) AS DOUBLE PRECISION)"
    return "{}" if kind in _ORDERED else "CAST({} AS TEXT)"


class Gatherer:
    """Takes a column in batches, so that no Python object is kept for each cell."""

    def __init__(self, kind: str) -> None:
        self._kind = kind
        self._parts: list[NDArray[Any]] = [np.empty(0, _NUMBERS.get(kind, "i4"))]
        self._filled: list[NDArray[np.bool_]] = [np.empty(0, bool)]
        self._places: dict[str | None, int] = defaultdict(count().__next__)

    def selection(self, column: str) -> str:
        cell = formula(self._kind).format(column)
        return cell if self._kind in _NUMBERS else f"CAST({cell} AS TEXT)"

    def add(self, cells: Sequence[Any]) -> None:
        if self._kind not in _NUMBERS:
            self._parts.append(np.fromiter(map(self._places.__getitem__, cells), np.int32, len(cells)))
            return
        objects = np.array(cells, object)
        self._filled.append(filled := objects != None)  # noqa: E711 - compares each cell
        self._parts.append(np.where(filled, objects, 0).astype(_NUMBERS[self._kind]))

    def array(self) -> Array:
        values, kind = np.concatenate(self._parts), self._kind
        if kind in _NUMBERS:
            return from_numpy(values, np.concatenate(self._filled))
        texts, form = [each or "" for each in self._places], _FORMS.get(kind, "text")
        if kind in _MOMENTS:
            texts = [each.removesuffix("+00").removesuffix(" 00:00:00").replace(" ", "T", 1) for each in texts]
            form = "moment" if all(map(_USUAL_MOMENT.fullmatch, texts)) else None  # infinity is a stray word
        elif kind == "numeric":
            texts = ["" if each == "NaN" else each for each in texts]
        elif kind == "bytea":
            texts = [each and spelt_blob(bytes.fromhex(each[2:])) for each in texts]
        return Labels.of(texts, form)[values]
