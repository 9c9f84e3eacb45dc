"""The SQL that reads a column as the typer did, for an exported query and for an engine alike.

A formula reads the texts that are written in the column's notation. Each known text that it would misread is listed.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from sqlglot import exp

from rulelearn.moments import canonical_moment
from rulelearn.sources.databases import SPELT_BLOB
from rulelearn.sources.markers import MARKERS, is_marker
from rulelearn.sources.notation import Notation
from rulelearn.sources.spelling import number
from rulelearn.sql.dates import Dates, Naming
from rulelearn.sql.numerals import Numerals
from rulelearn.sql.operands import (
    Dialect,
    InexpressibleError,
    Kind,
    Operand,
    Sql,
    cast,
    constant,
    exact,
    fill,
    number_or_symbol,
)
from rulelearn.values import EXACT_IN_A_FLOAT, Number, Value

Meanings: TypeAlias = Mapping[str, Value | None]

MOST_LISTED = 2000
_BLANKS_IN_SQL = {
    "duckdb": r"E' \t\r' || CHR(160)",
    "postgres": r"E' \t\r\u00A0'",
    "spark": r"' \t\r\u00A0'",
    "sqlite": "CHAR(9, 13, 32, 160)",
}


def text_of(cell: Sql, dialect: Dialect) -> Sql:
    """Whatever the column's type and collation: with no blanks around it, and NULL if nothing is left."""
    text = cell.copy() if dialect == "sqlite" else cast(cell, "TEXT")
    text = fill(":x COLLATE C", dialect, x=text) if dialect == "duckdb" else text
    return fill("NULLIF(:x, '')", x=exp.Trim(this=text, expression=exp.Var(this=_BLANKS_IN_SQL[dialect])))


@dataclass(frozen=True)
class Reading:
    header: str
    notation: Notation
    meanings: Meanings
    """Of the texts that the column is known to have."""
    trained: Collection[Value] = ()
    """A text that differs from one of these only in case is that value."""
    is_complete: bool = False
    """Whether the column will never have another text."""
    may_have_fractions: bool = False
    """Although the known texts have none."""

    @cached_property
    def kinds(self) -> tuple[Kind | None, Kind | None]:
        """Of its numbers and of its symbols, if it has any."""
        has_symbols = bool(self._symbols) or not (self._numbers or self._is_numeric)
        are_dates = self._dates and all(canonical_moment(v) == v for v in self._symbols)
        symbols = (Kind.DATE if are_dates else Kind.SYMBOL) if has_symbols else None
        if not (self._numbers or self._is_numeric):
            return None, symbols
        are_whole = bool(self._numbers) and all(isinstance(each, int) for each in self._numbers.values())
        return Kind.INTEGER if are_whole and (self._too_long or not self.may_have_fractions) else Kind.REAL, symbols

    @cached_property
    def exceptions(self) -> dict[str, Value | None]:
        """The known texts that the formula would misread."""
        return {text: value for text, value in self.meanings.items() if not self._is_regular(text, value)}

    def sql(self, text: Sql, dialect: Dialect, named: Naming, typed: Sql | None = None) -> Operand:
        """The value of a cell, from its `text_of`. `typed` is the cell itself, if it may be a number by its type."""
        self._refuse_unless_exact(dialect)
        number_kind, symbol_kind = self.kinds
        is_used_once = not (self.exceptions or self._dates or self._by_lower_case or all(self.kinds))
        if not is_used_once or (number_kind and (dialect == "sqlite" or self.notation.decimal == ",")):
            text = named("text", text)
        numbers = self._number(text, number_kind, dialect, named, typed) if number_kind else None
        if numbers and not symbol_kind:
            return numbers
        symbols = self._symbol(text, dialect, named)
        if not numbers:
            return Operand(symbols, symbol_kind or Kind.SYMBOL)
        found = named("number", numbers.sql)
        symbols = named("symbol", fill("CASE WHEN :number IS NULL THEN :symbol END", number=found, symbol=symbols))
        return number_or_symbol(Operand(found, numbers.kind), Operand(symbols, Kind.SYMBOL), dialect)

    def _number(self, text: Sql, kind: Kind, dialect: Dialect, named: Naming, typed: Sql | None) -> Operand:
        numerals = self._numerals
        bare = numerals.bare(text, typed, dialect)
        bare = named("numeral", bare) if numerals.replacements and dialect == "sqlite" else bare
        formula = numerals.sql(bare, typed, kind, dialect, has_words=self._has_words)
        listed = {
            each: None if isinstance(value, str) else value
            for each, value in self.exceptions.items()
            if not isinstance(value, str | None) or numerals.number(each) is not None
        }
        return Operand(_listed(text, listed, formula, dialect), kind)

    def _symbol(self, text: Sql, dialect: Dialect, named: Naming) -> Sql:
        word = text
        if self._by_lower_case:
            word = _listed(exp.Lower(this=text.copy()), self._by_lower_case, text, dialect)
        if self._markers:
            is_marked = exp.Lower(this=text.copy()).isin(*map(exp.Literal.string, self._markers))
            word = exp.case().when(is_marked.not_(), word)
        if self._dates:
            moment = self._dates.sql(text, dialect, named)
            word = moment if self.kinds[1] is Kind.DATE else fill("COALESCE(:a, :b)", a=moment, b=word)
        listed = {each: value for each, value in self.exceptions.items() if isinstance(value, str | None)}
        return _listed(text, listed, word, dialect)

    def _is_regular(self, text: str, value: Value | None) -> bool:
        number_kind, symbol_kind = self.kinds
        if number_kind and (found := self._numerals.number(text)) is not None:
            return found == value
        if self._dates and self._dates.fits(text):
            return self._dates.gives(text, value)
        if symbol_kind is not Kind.SYMBOL or text.lower() in self._markers:
            return value is None
        return value == (self._by_lower_case.get(text.lower(), text) if text.isascii() else text)

    def _refuse_unless_exact(self, dialect: Dialect) -> None:
        if self.kinds[0] is Kind.REAL and self._too_long and dialect != "sqlite":
            raise self.refusal(f"in which {self._too_long} would be rounded", "keep fractions in another column")
        if self.notation.date_formats and not self._dates and not self.is_complete:
            raise self.refusal(
                f"whose dates are written as {self.notation.date_formats[0]}", "write them as 2024-01-31"
            )
        if any(map(SPELT_BLOB.fullmatch, self._symbols)):
            raise self.refusal("which holds BLOBs", "store them as text, with hex()")
        if len(self.exceptions) > MOST_LISTED:
            raise self.too_irregular()

    def too_irregular(self) -> InexpressibleError:
        why = f"which has too many spellings like {next(iter(self.exceptions))[:40]!r} to list"
        return self.refusal(why, "write its numbers as -1200.5, or its dates as 2024-01-31")

    def refusal(self, why: str, remedy: str) -> InexpressibleError:
        return InexpressibleError(f"SQL cannot read column {self.header}, {why}", hint=remedy)

    @property
    def _is_numeric(self) -> bool:
        return self.notation.kind == "numeric"

    @cached_property
    def _numbers(self) -> dict[str, Number]:
        return {text: value for text, value in self.meanings.items() if not isinstance(value, str | None)}

    @cached_property
    def _symbols(self) -> list[str]:
        return [each for each in self.meanings.values() if isinstance(each, str)]

    @cached_property
    def _has_words(self) -> bool:
        """Which a database might take for numbers, as it does `inf` and `1_000`."""
        others = (text for text in self.meanings if text not in self._numbers)
        return not self._is_numeric or not all(is_marker(each) or number(each) is not None for each in others)

    @cached_property
    def _too_long(self) -> str | None:
        """A whole number that a float may not hold."""
        large = (text for text, value in self._numbers.items() if abs(value) > EXACT_IN_A_FLOAT)
        return next((text for text in large if isinstance(self._numbers[text], int) and "e" not in text.lower()), None)

    @cached_property
    def _numerals(self) -> Numerals:
        if not self._is_numeric:
            return Numerals(are_plain=True)
        return Numerals.of_amounts([each for each in self._numbers if number(each) is None], self.notation)

    @cached_property
    def _dates(self) -> Dates | None:
        moments = {text: v for text, v in self.meanings.items() if isinstance(v, str) and canonical_moment(v) == v}
        return Dates.of(self.notation, moments) if self.notation.date_formats else None

    @cached_property
    def _markers(self) -> list[str]:
        if not self.notation.is_ordered:
            return []
        return sorted({each.lower() for each in self.meanings if is_marker(each)} if self.is_complete else MARKERS)

    @cached_property
    def _by_lower_case(self) -> dict[str, str]:
        """Databases agree only on the case of ASCII."""
        alike = defaultdict(set)
        for value in () if self.is_complete or self.notation.is_verbatim else self.trained:
            if isinstance(value, str) and value.isascii() and value.lower() != value.upper():
                alike[value.lower()].add(value)
        return {lower: values.pop() for lower, values in sorted(alike.items()) if len(values) == 1}


def _listed(text: Sql, meanings: Meanings, otherwise: Sql, dialect: Dialect) -> Sql:
    spellings = defaultdict(list)
    for each, value in meanings.items():
        spellings[value].append(constant(each).sql)
    branches = [
        exp.If(
            this=text.isin(*texts) if len(texts) > 1 else text.eq(texts[0]),
            true=exp.Null() if value is None else exact(constant(value), dialect),
        )
        for value, texts in spellings.items()
    ]
    return exp.Case(ifs=branches, default=otherwise.copy()) if branches else otherwise
