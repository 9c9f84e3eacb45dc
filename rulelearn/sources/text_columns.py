"""A column of a text file as cells. Plain numbers are parsed in bulk, and all else goes to the typer."""

from collections.abc import Callable

import numpy as np

from rulelearn.errors import Origin
from rulelearn.sources.arrays import Labels
from rulelearn.sources.cells import Cells, NumberCells
from rulelearn.sources.clues import Clues
from rulelearn.sources.column_warnings import warn_of_day_counts
from rulelearn.sources.markers import is_marker
from rulelearn.sources.notation import Notation
from rulelearn.sources.spelling import column_of_numbers
from rulelearn.sources.text import Texts

_GLANCE = 1000
"""The first rows, which mostly settle a question without the rest."""


def text_cells(header: str, texts: Texts, clues: Clues, origin: Callable[[int], Origin]) -> Cells:
    if clues.may_hold_plain_numbers and (cells := _plain_numbers(texts, clues)):
        if clues.kind is None and clues.form != "fact" and not clues.is_key:
            warn_of_day_counts(header, cells, origin)
        return cells
    return _labels(texts).cells(header, clues, origin)


def _plain_numbers(texts: Texts, clues: Clues) -> Cells | None:
    """What the typer would make of the texts, if they leave it nothing to decide."""
    missing, markers = [each.encode() for each in clues.missing], set[bytes]()
    parsed = column_of_numbers(texts, missing)
    if not (parsed or clues.is_key or clues.form == "fact") and (markers := _markers(texts, missing)):
        parsed = column_of_numbers(texts, [*missing, *markers])
    if not (parsed and parsed[1].any()):
        return None
    decimal = "." if clues.decimal == "." else None
    cells = NumberCells(*parsed, Notation("numeric", decimal, clues.trained_unit))
    cells.respellings = dict.fromkeys(sorted(each.decode() for each in markers))
    if clues.is_key and clues.kind is None:
        return cells if cells.is_integral and not _has_signs(texts) else None
    return None if (clues.separator or clues.decimal) and _may_have_thousands_points(texts, cells) else cells


def _markers(texts: Texts, missing: list[bytes]) -> set[bytes]:
    """The texts that end in no digit, if all of them are markers."""
    found: set[bytes] = set()
    for block in (each.stripped() for each in texts.blocks()):
        last = np.frombuffer(block.buffer, np.uint8).take(block.ends - 1)
        distinct, _ = block[(last - ord("0") > 9) & (block.lengths > 0)].without_repeats()
        spellings = set(distinct.spellings()).difference(missing)
        if not all(is_marker(each.decode()) for each in spellings):
            return set()
        found |= spellings
    return found


def _has_signs(texts: Texts) -> bool:
    data = np.frombuffer(texts.buffer, np.uint8)
    return any((data.take(block.starts) < ord("0")).any() for block in texts.blocks())


def _may_have_thousands_points(texts: Texts, cells: Cells) -> bool:
    """A quick test that clears nearly all plain columns: each fraction must be like that of 1.234."""
    if cells.is_integral:
        return False
    for rows in (slice(_GLANCE), slice(None)):
        part, sizes = texts[rows].stripped(), np.abs(cells.numbers[rows])
        fourth_last = np.frombuffer(part.buffer, np.uint8).take(part.ends - 4, mode="clip")
        has_point = (part.lengths > 4) & (fourth_last == ord("."))
        if not np.where(has_point, (sizes >= 1) & (sizes < 1000), ~(sizes % 1 > 0)).all():
            return False
    return bool(has_point.any())


def _labels(texts: Texts) -> Labels:
    distinct, places = texts.without_repeats()
    return Labels.trimmed(places, distinct.decoded(), None)
