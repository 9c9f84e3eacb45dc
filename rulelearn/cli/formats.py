"""Rows as text: a table to read, CSV or JSON. Each comes in pieces, so that a large answer is never one string."""

import functools
import itertools
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import TypeAlias

from rulelearn.layout import aligned, column_widths
from rulelearn.values import Value

Row: TypeAlias = Sequence[Value]

_BATCH = 2000
_CACHED_CELLS = 2**16
_FORMULA = re.compile(r"(?![+\-][0-9]+\Z)\s*[=+\-@].|[\t\r]", re.DOTALL)
_NEEDS_QUOTES = re.compile(r'[,;\t"\r\n]|^\s|\s$|^$')


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def render(shape: Format, columns: Sequence[str], rows: Iterable[Row]) -> Iterator[str]:
    r"""The text of the rows, in pieces. With no columns, they are the answer to a yes-or-no question.

    >>> "".join(render(Format.CSV, ["X", "N"], [("=1+1", -2)]))
    "X,N\n'=1+1,-2\n"
    """
    batches = _batches(rows)
    if shape is Format.JSON:
        return _json(columns, batches)
    if not columns:
        return iter(["true\n" if next(batches, None) else "false\n"])
    return _csv(columns, batches) if shape is Format.CSV else _table(columns, batches)


def apart_from_terms(value: Value) -> Value:
    """CSV and JSON have only texts. Where terms stand among them, a symbol is spelt as in a program."""
    from rulelearn.spelling import spell

    return spell(value) if isinstance(value, str) else value


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    remaining = iter(rows)
    while batch := list(itertools.islice(remaining, _BATCH)):
        yield batch


def _table(columns: Sequence[str], batches: Iterator[list[Row]]) -> Iterator[str]:
    """Values are spelt as in a program. The first batch sets the widths, which later ones can only widen."""
    from rulelearn.language.printer import show

    spell = functools.lru_cache(_CACHED_CELLS)(show)
    widths: list[int] = []
    for batch in batches:
        lines = [[spell(value) for value in row] for row in batch]
        needed = column_widths([columns, *lines])
        if not widths:
            lines = [list(columns), ["-" * width for width in needed], *lines]
        widths = list(map(max, needed, widths or needed))
        yield "\n".join(aligned(lines, range(len(columns)), widths)) + "\n"
    if not widths:
        yield "no answers\n"


def _csv(columns: Sequence[str], batches: Iterator[list[Row]]) -> Iterator[str]:
    spell = functools.lru_cache(_CACHED_CELLS)(_csv_cell)
    yield ",".join(map(spell, columns)) + "\n"
    for batch in batches:
        yield "".join(",".join(map(spell, row)) + "\n" for row in batch)


def _csv_cell(value: Value) -> str:
    """A symbol that a spreadsheet would run as a formula gets the apostrophe that marks text there."""
    if not isinstance(value, str):
        return repr(value)
    text = "'" + value if _FORMULA.match(value) else value
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _json(columns: Sequence[str], batches: Iterator[list[Row]]) -> Iterator[str]:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    opening = "[\n  "
    for batch in batches:
        yield opening + ",\n  ".join(encode(dict(zip(columns, row, strict=True))) for row in batch)
        opening = ",\n  "
    yield "[]\n" if opening.startswith("[") else "\n]\n"
