"""A column in the engine. The typer says what its texts mean, and the engine applies that in SQL."""

import math
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace

from sqlglot import exp

from rulelearn.backends.table_profiles import ColumnProfile
from rulelearn.backends.table_scans import Field, Scan
from rulelearn.errors import Origin, SourceError
from rulelearn.sources.clues import Clues
from rulelearn.sources.notation import Notation
from rulelearn.sources.spelling import number
from rulelearn.sources.typer import type_column
from rulelearn.sources.written import Written
from rulelearn.sql.operands import InexpressibleError, Kind, Operand, Sql, as_text, cast, fill
from rulelearn.sql.reading import Reading


@dataclass(frozen=True)
class TypedColumn:
    value: Operand
    notation: Notation
    filled: int


def unreadable_here(what: str, source: str, remedy: str) -> SourceError:
    return SourceError(f"an engine cannot read {what}", Origin(source), f"{remedy}, or leave out --engine")


@dataclass(frozen=True)
class ScannedColumn:
    scan: Scan
    field: Field
    header: str
    clues: Clues
    source: str

    def typed(self) -> TypedColumn:
        try:
            return self._of_numbers() if self.field.form is None else self._of_texts(self.field.sql, self._clues())
        except InexpressibleError as refusal:
            raise SourceError(refusal.message, Origin(self.source), f"{refusal.hint}, or leave out --engine") from None

    def _clues(self) -> Clues:
        """A cell of blanks explains why numbers have the type of text."""
        is_explained = self.field.is_blank and self.scan.has_row(self.field.is_blank)
        return replace(self.clues, form="written" if is_explained else self.field.form or "numeral")

    def _of_numbers(self) -> TypedColumn:
        clues, cell = self.clues, self.field.sql
        if marks := [exp.Literal.number(repr(each)) for each in map(number, clues.missing) if each is not None]:
            cell = exp.case().when(cell.isin(*marks).not_(), cell)
        value, filled = Operand(cell, Kind.INTEGER) if self.field.is_whole else self._narrowest(cell), self._count(cell)
        if clues.kind == "numeric" or (clues.may_hold_plain_numbers and filled):
            return TypedColumn(value, Notation("numeric", unit=clues.trained_unit), filled)
        return self._of_texts(as_text(value), self._clues())

    def _narrowest(self, real: Sql) -> Operand:
        """2.0 is the constant 2."""
        summary = fill("MAX(ABS(:x))", x=real), fill("COUNT(CASE WHEN :x <> ROUND(:x) THEN 1 END)", x=real)
        [(largest, fractions)] = self.scan.ask(self.scan.select(*summary))
        if largest == math.inf:
            what = f"column {self.header}, which has infinity among its numbers"
            raise unreadable_here(what, self.source, "make those cells empty")
        if fractions or (largest or 0) >= 2**63:
            return Operand(real, Kind.REAL)
        return Operand(cast(real, "BIGINT"), Kind.INTEGER)

    def _of_texts(self, text: Sql, clues: Clues) -> TypedColumn:
        profile = ColumnProfile(self.scan, text)
        reading = self._reading(profile.counts, clues, profile.is_complete)
        if reading.exceptions and not profile.is_complete:  # the witnesses may not be the only ones of their shapes
            if (others := profile.shaped_like(reading.exceptions)) is None:
                raise reading.too_irregular()
            with warnings.catch_warnings(action="ignore"):
                reading = self._reading(profile.counts | others, clues, is_complete=False)
        value = reading.sql(text, self.scan.connection.dialect, named=lambda _, step: step)
        if profile.is_complete:
            filled = sum(count for each, count in profile.counts.items() if reading.meanings[each] is not None)
        elif None in reading.meanings.values():
            filled = self._count(value.sql)
        else:
            filled = profile.filled or self._count(text)
        return TypedColumn(value, reading.notation, filled)

    def _reading(self, counts: Mapping[str, int], clues: Clues, is_complete: bool) -> Reading:
        texts = list(counts)
        written = Written(self.header, texts, list(counts.values()), lambda places: (places[0], Origin(self.source)))
        typing = type_column(written, clues)
        meanings = dict(zip(texts, typing.meanings, strict=True))
        mark = typing.notation.decimal or "."
        numerals = (each for each, value in meanings.items() if not isinstance(value, str | None))
        return Reading(
            self.header,
            typing.notation,
            meanings,
            clues.known_values,
            is_complete,
            may_have_fractions=not is_complete and any(mark in each or "e-" in each.lower() for each in numerals),
        )

    def _count(self, value: Sql) -> int:
        return int(self.scan.ask(self.scan.select(exp.Count(this=value.copy())))[0][0])
