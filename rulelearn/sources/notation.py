"""Typing a column whose numbers or dates are written for people. What nothing settles is not guessed."""

import shlex
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import repeat, takewhile

import numpy as np

from rulelearn.errors import Origin, SourceError, warn
from rulelearn.sources.cells import Cells, CodedCells, Kind, type_cells
from rulelearn.sources.dates import fitting_formats, iso_date
from rulelearn.sources.doubts import is_number, warn_of_day_counts, warn_of_doubts
from rulelearn.sources.marks import DECIMAL_MARKS, fitting_marks, marked_number
from rulelearn.sources.text import Texts
from rulelearn.sources.written import Written
from rulelearn.values import Value

_GLANCE = 1000
"""The first rows, which mostly settle a question without the rest."""


@dataclass(frozen=True)
class Notation:
    decimal: str | None = None
    date_format: str | None = None


def settled_notations(columns: Iterable[Texts], missing: Collection[str]) -> set[str]:
    """The decimal marks and date formats that some column admits to the exclusion of all others."""
    settled: set[str] = set()
    for column in columns:
        texts = sorted({each.decode() for each in column.stripped().spellings()} - {"", *missing})
        settled.update(fits[0] for fits in (fitting_marks(texts), fitting_formats(texts)) if len(fits) == 1)
    return settled


@dataclass(frozen=True)
class ColumnReader:
    """Cells that can be read in two ways are settled by an option, else by habit, else by the other columns."""

    header: str
    texts: Texts
    missing: Collection[str]
    origin: Callable[[int], Origin]
    separator: str | None
    declared: Notation
    habit: Notation
    settled_elsewhere: Callable[[], set[str]] = field(repr=False)

    def read(self, kind: Kind | None, warns: bool) -> Cells:
        cells = self.plainly("nominal" if kind == "nominal" else None)
        if cells.kind == "numeric":
            return self._check_plain_numbers(cells, kind, warns)
        written = Written(self.header, cells, self.origin)
        if kind != "nominal" and (numbers := self._as_numbers(written)):
            return numbers
        if kind == "numeric":
            if strays := [each for each in written.texts if not is_number(each)]:
                raise self._not_a_number(*written.first(strays))
            return self.plainly(kind)
        if (kind is None or self.declared.date_format or self.habit.date_format) and (dates := self._as_dates(written)):
            return dates
        if kind is None and warns:
            warn_of_doubts(written)
        return cells

    def plainly(self, kind: Kind | None) -> Cells:
        def not_a_number(row: int, text: str) -> SourceError:
            return self._not_a_number(repr(text[:40]), self.origin(row))

        return type_cells(self.texts, kind, self.missing, not_a_number)

    def _check_plain_numbers(self, cells: Cells, kind: Kind | None, warns: bool) -> Cells:
        """The cells, unless they only pass for plain numbers."""
        if self._may_have_thousands_points(cells):
            return self._as_numbers(self._written()) or cells
        if kind is None and self._are_digit_dates(cells):
            return self._as_dates(self._written()) or cells
        if kind is None and warns:
            warn_of_day_counts(self.header, cells, self.origin)
        cells.decimal = "." if self.declared.decimal == "." else None
        return cells

    def _written(self) -> Written:
        return Written(self.header, self.plainly("nominal"), self.origin)

    def _not_a_number(self, text: str, origin: Origin) -> SourceError:
        message = f"column {self.header} must hold numbers, but has {text}"
        return SourceError(message, origin, "if that marks a missing value, say so with --missing")

    def _may_have_thousands_points(self, cells: Cells) -> bool:
        """A quick test that clears nearly all plain columns: each fraction must be like that of 1.234."""
        if cells.is_integral or (self.separator is None and not self.declared.decimal):
            return False
        for rows in (slice(_GLANCE), slice(None)):
            texts, sizes = self.texts[rows].stripped(), np.abs(cells.numbers[rows])
            fourth_last = np.frombuffer(texts.buffer, np.uint8).take(texts.ends - 4, mode="clip")
            has_point = (texts.lengths > 4) & (fourth_last == ord("."))
            if not np.where(has_point, (sizes >= 1) & (sizes < 1000), ~(sizes % 1 > 0)).all():
                return False
        return bool(has_point.any())

    def _are_digit_dates(self, cells: Cells) -> bool:
        """Dates such as 20240131 pass for numbers, unless their format is given and fits them all."""
        form = self.declared.date_format
        return bool(form and all(len(str(v)) == 8 and iso_date(str(v), form) for v in cells.values))

    def _as_numbers(self, column: Written) -> Cells | None:
        marks = [mark for mark in DECIMAL_MARKS if self.declared.decimal in (None, mark)]
        if not (readings := _readings(column.texts, marked_number, marks)):
            return None
        marks = list(readings)
        doubtful = _differing(column.texts, readings.values())
        mark = self._choose_mark(*column.first(doubtful)) if doubtful else marks[0]
        cells = _respelt("numeric", column, readings[mark])
        cells.decimal = mark if doubtful or len(marks) == 1 else None
        return cells

    def _choose_mark(self, text: str, origin: Origin) -> str:
        if self.habit.decimal:
            return self.habit.decimal
        others = [mark for mark in DECIMAL_MARKS if mark in self.settled_elsewhere()]
        if others == ["."] or (others == [","] and self.separator != ","):
            return others[0]
        message = f"column {self.header} has {text}, whose mark could stand before decimals or between thousands"
        hint = "name the decimal mark, with --decimal . or --decimal ,"
        if "," in text or others or self.separator == ";":
            raise SourceError(message, origin, hint)
        if self.separator != ",":
            warn(f"{message}; it is read as a decimal point", origin, hint)
        return "."

    def _as_dates(self, column: Written) -> Cells | None:
        habit = self.habit.date_format
        forms = self._declared_format(column) or ([habit] if habit else [])
        readings = _readings(column.texts, iso_date, forms)
        readings = readings or _readings(column.texts, iso_date, fitting_formats(column.texts[:1]))
        if not (forms := list(readings)):
            if habit:
                self._refuse_strays(column, habit)
            return None
        if doubtful := _differing(column.texts, readings.values()):
            settled = [form for form in forms if form in self.settled_elsewhere()]
            if len(settled) != 1:
                text, origin = column.first(doubtful)
                choices = " or ".join(f"--date-format {shlex.quote(form)}" for form in forms)
                message = f"column {self.header} has {text}, in which either the day or the month could come first"
                raise SourceError(message, origin, f"say which, with {choices}")
            forms = settled
        cells = _respelt("nominal", column, readings[forms[0]])
        cells.date_format = forms[0]
        return cells

    def _declared_format(self, column: Written) -> list[str]:
        """The format of the option, if it fits any cell. It must then fit all."""
        form = self.declared.date_format
        if not form or not any(iso_date(each, form) for each in column.texts):
            return []
        self._refuse_strays(column, form)
        return [form]

    def _refuse_strays(self, column: Written, form: str) -> None:
        if strays := [each for each in column.texts if not iso_date(each, form)]:
            text, origin = column.first(strays)
            hint = "name the format with --date-format, or a mark for a missing value with --missing"
            raise SourceError(f"column {self.header} must hold dates as {form}, but has {text}", origin, hint)


def _readings(
    texts: list[str], read: Callable[[str, str], Value | None], ways: Iterable[str]
) -> dict[str, list[Value | None]]:
    """What the texts mean in each way that fits them all."""
    found = {way: list(takewhile(lambda value: value is not None, map(read, texts, repeat(way)))) for way in ways}
    return {way: values for way, values in found.items() if values and len(values) == len(texts)}


def _differing(texts: list[str], readings: Collection[Sequence[Value | None]]) -> list[str]:
    if len(readings) == 1:
        return []
    return [text for text, *values in zip(texts, *readings, strict=True) if len(set(values)) > 1]


def _respelt(kind: Kind, column: Written, meanings: Sequence[Value | None]) -> Cells:
    return CodedCells(kind, column.cells.codes, [*meanings, None])  # the code of an empty cell is -1
