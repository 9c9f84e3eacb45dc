"""Types a column in the engine as the embedded reader would, by showing that reader a few cells of each shape."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from sqlglot import exp

from rulelearn.backends.table_scans import Field, Scan
from rulelearn.backends.table_shapes import PLAIN_DECIMAL, PLAIN_INTEGER, Shape, marked, matches, shape_of, unmarked
from rulelearn.errors import Origin, SourceError
from rulelearn.export.sql.operands import Dialect, Kind, Operand, Sql, cast, fill, tagged
from rulelearn.sources import cells
from rulelearn.sources.arrays import Labels
from rulelearn.sources.clues import Form
from rulelearn.sources.dates import ISO
from rulelearn.sources.notation import Notation
from rulelearn.sources.spelling import number
from rulelearn.sources.table import Column, Table

_WITNESSES = 100
"""About so many cells stand for a column, each shape in its share, since warnings depend on what is rare."""
_INTEGERS = {Shape.INTEGER, Shape.LONG_INTEGER}
_MARKED = {Shape.GAPS, Shape.EITHER_MARK, Shape.POINT_MARK, Shape.COMMA_MARK}
_MAY_BE_PLAIN = {*_INTEGERS, Shape.THOUSANDS, Shape.DECIMAL}


@dataclass(frozen=True)
class Typing:
    value: Operand
    notation: Notation
    filled: int


def unreadable_here(what: str, source: str, remedy: str) -> SourceError:
    return SourceError(f"an engine cannot read {what}", Origin(source), f"{remedy}, or leave out --engine")


@dataclass(frozen=True)
class Typist:
    scan: Scan
    table: Table
    column: Column
    settled_elsewhere: Callable[[], set[str]]

    def typing(self) -> Typing:
        return self._of_numbers() if self._field.form in ("integer", "float") else self._of_texts()

    def _of_numbers(self) -> Typing:
        marks = [each for each in map(number, self.table.missing) if each is not None]
        sql = _unless(self._field.sql, [exp.Literal.number(repr(each)) for each in marks])
        [(filled,)] = self.scan.ask(self.scan.select(exp.Count(this=sql.copy())))
        value = Operand(sql, Kind.INTEGER) if self._field.form == "integer" else self._narrowest(sql)
        return Typing(
            value, Notation(self.table.clues(self.column).kind or ("numeric" if filled else "nominal")), filled
        )

    def _of_texts(self) -> Typing:
        read = self._read_witnesses().notation
        filled = sum(count for count, _, _ in self._census.values())
        if read.kind == "numeric":
            value = self._numeric(read.decimal)
        else:
            value = self._dates(read.date_formats[0]) if read.date_formats else self._nominal()
        return Typing(value, read, filled)

    def _read_witnesses(self) -> cells.Cells:
        """Whatever stops the reader from taking a column for numbers or dates, some witness has too."""
        total = sum(count for count, _, _ in self._census.values())
        shares = ((ends, math.ceil(_WITNESSES * count / total / 2)) for count, *ends in self._census.values())
        texts = [text for ends, share in shares for text in ends * share]
        texts.sort(key=lambda text: "," not in text)  # a doubtful comma is an error only if it comes first
        forms: dict[str, Form] = {"written": "written", "label": "text", "numeral": "numeral"}
        clues = replace(self.table.clues(self.column), settled_elsewhere=self.settled_elsewhere)
        labels = Labels.of(texts, forms[self._field.form])
        return labels.cells(self.column.header, clues, lambda _: Origin(self.table.source))

    def _numeric(self, decimal: str | None) -> Operand:
        text = self._text
        if self._census.keys() <= _INTEGERS:
            return Operand(fill("TRY_CAST(:x AS BIGINT)", x=text), Kind.INTEGER)
        if decimal == "," or self._census.keys() & _MARKED:
            if stray := self._first(exp.not_(matches(text, marked(decimal or ".")))):
                raise self._not_a_number(stray)
            text = unmarked(text, decimal or ".")
        if self._census.keys() & {Shape.LONG_INTEGER, Shape.LEADING_ZERO, *_MARKED}:
            is_rounded = fill("ABS(TRY_CAST(:x AS DOUBLE)) >= 9007199254740992", x=text)
            self._refuse_rounding(exp.and_(matches(text, "[-+]?[0-9]+"), is_rounded))
        return self._narrowest(fill("TRY_CAST(:x AS DOUBLE)", x=text))

    def _narrowest(self, real: Sql) -> Operand:
        """2.0 is the constant 2."""
        summary = fill("MAX(ABS(:x))", x=real), fill("COUNT(CASE WHEN :x <> ROUND(:x) THEN 1 END)", x=real)
        [(largest, fractions)] = self.scan.ask(self.scan.select(*summary))
        if largest == math.inf:
            raise self._refusal("which has infinity among its numbers", "make those cells empty")
        if fractions or (largest or 0) >= 2**63:
            return Operand(real, Kind.REAL)
        return Operand(cast(real, "BIGINT"), Kind.INTEGER)

    def _dates(self, form: str) -> Operand:
        if form != ISO or self._census.keys() != {Shape.ISO_DATE}:
            raise self._dates_refused(form)
        return Operand(fill("REPLACE(:x, ' ', 'T')", x=self._text), Kind.SYMBOL)

    def _nominal(self) -> Operand:
        """A number that is written plainly is a number in any column."""
        text, symbol = self._text, Operand(self._text, Kind.SYMBOL)
        if not self._census.keys() & _MAY_BE_PLAIN:
            return symbol
        is_whole = exp.and_(matches(text, PLAIN_INTEGER), fill("TRY_CAST(:x AS BIGINT) IS NOT NULL", x=text))
        is_fraction = matches(text, PLAIN_DECIMAL)
        is_plain = exp.or_(is_whole, is_fraction)
        if self._census.keys() <= _MAY_BE_PLAIN and not self._first(exp.not_(is_plain)):
            return self._numeric(None)
        real = Operand(fill("TRY_CAST(:x AS DOUBLE)", x=text), Kind.REAL)
        as_real, as_symbol = (tagged(each, self.scan.connection.dialect) for each in (real, symbol))
        return Operand(exp.case().when(is_whole, text).when(is_fraction, as_real).else_(as_symbol), Kind.TAGGED)

    @property
    def _field(self) -> Field:
        return self.scan.fields[self.column.position]

    @cached_property
    def _text(self) -> Sql:
        return _unless(self._field.sql, [exp.Literal.string(each) for each in self.table.missing])

    @cached_property
    def _census(self) -> dict[Shape, tuple[int, str, str]]:
        """How many cells have each shape, and the first and last of them in the alphabet."""
        shape = exp.Var(this=f"{_shape_of_x(self.scan.connection.dialect)} AS shape")
        texts = self.scan.select(self._text.as_("x"), "COUNT(*) AS n").group_by("1").subquery("texts")
        shapes = exp.select(shape, "x", "n").from_(texts).where("x IS NOT NULL")
        census = exp.select("shape", "SUM(n)", "MIN(x)", "MAX(x)").from_(shapes.subquery("shapes")).group_by("shape")
        return {Shape(shape): (count, first, last) for shape, count, first, last in sorted(self.scan.ask(census))}

    def _first(self, condition: Sql) -> str | None:
        first: str | None = self.scan.ask(self.scan.select(exp.Min(this=self._text.copy())).where(condition))[0][0]
        return first

    def _refuse_rounding(self, is_rounded: Sql) -> None:
        if text := self._first(is_rounded):
            raise self._refusal(f"in which {text} would be rounded", "write all its numbers as plain integers")

    def _not_a_number(self, text: str) -> SourceError:
        message = f"column {self.column.header} must hold numbers, but has {text[:40]!r}"
        return SourceError(message, Origin(self.table.source), "if that marks a missing value, say so with --missing")

    def _dates_refused(self, form: str) -> SourceError:
        return self._refusal(f"whose dates are written as {form}", "write them as in 2024-01-31 or 2024-01-31 09:30")

    def _refusal(self, why: str, remedy: str) -> SourceError:
        return unreadable_here(f"column {self.column.header}, {why}", self.table.source, remedy)


@cache
def _shape_of_x(dialect: Dialect) -> str:
    """As text, since so large a tree takes longer to copy than a small table does to read."""
    return shape_of(exp.column("x")).sql(dialect)


def _unless(cell: Sql, marks: Sequence[Sql]) -> Sql:
    return exp.case().when(cell.isin(*marks).not_(), cell) if marks else cell
