"""The number that a cell's text spells, in SQL, with a twin in Python that says which texts that gets right."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from sqlglot import exp

from rulelearn.sources.amounts import CURRENCIES, UNITS, amount
from rulelearn.sources.decimal_marks import GROUP_MARKS, MINUS
from rulelearn.sources.notation import Notation
from rulelearn.sources.spelling import number
from rulelearn.sql.operands import Dialect, Kind, Sql, fill
from rulelearn.values import Number

# Both keep to what PostgreSQL casts without an error. Other numbers are few enough to list.
_ANY = "^[-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?[012]?[0-9]?[0-9])?$"
_PLAIN = "^(?:0|-?(?:[1-9][0-9]{0,17}|[1-8][0-9]{18}|(?:0|[1-9][0-9]*)[.][0-9]*[1-9]))$"
_MATCHED = {
    "duckdb": "REGEXP_EXTRACT(:x, :pattern)",
    "postgres": "SUBSTRING(:x FROM :pattern)",
    "spark": "REGEXP_EXTRACT(:x, :pattern, 0)",
}
_WHOLE = {
    "duckdb": "TRY_CAST(:x AS BIGINT)",
    "postgres": "TRIM_SCALE(CAST(:x AS NUMERIC))",
    "spark": "TRY_CAST(TRY_CAST(:x AS DECIMAL(38, 0)) AS BIGINT)",
}
_IS_TEXT = {
    "duckdb": "TYPEOF(:x) = 'VARCHAR'",
    "postgres": "CAST(PG_TYPEOF(:x) AS TEXT) IN ('text', 'character varying', 'character')",
    "spark": "TYPEOF(:x) = 'string'",
    "sqlite": "TYPEOF(:x) = 'text'",
}
_IS_NUMBER_IN_SQLITE = ":number = :x"  # the comparison converts a text only if all of it is a number
_IS_PLAIN_IN_SQLITE = (
    "CAST(CAST(:x AS INTEGER) AS TEXT) = :x AND CAST(:x AS REAL) BETWEEN -9e18 AND 9e18 OR "
    f"{_IS_NUMBER_IN_SQLITE} AND :x GLOB '*[0-9].*[1-9]' AND NOT :x GLOB '*[+eE]*'"
    " AND NOT LTRIM(:x, '-') GLOB '0[0-9]*'"
)


@dataclass(frozen=True)
class Numerals:
    replacements: tuple[tuple[str, str], ...] = ()
    """What makes a bare number of an amount, in order."""
    are_plain: bool = False
    """Among symbols, a number has nothing to spare: `3.5`, but not `3.50` or `03`."""

    @classmethod
    def of_amounts(cls, texts: Collection[str], notation: Notation) -> "Numerals":
        """With the steps that these texts need, which are no bare numbers, or that others like them are likely to."""
        written = "\n".join(texts)
        units = {notation.unit, *(found.unit for found in map(amount, texts) if found)}
        spelt = [
            each for each, unit in (CURRENCIES | UNITS).items() if unit in units and each in (written + "\n" + unit)
        ]
        marks = [(".", ""), (",", ".")] if notation.decimal == "," else [(",", "")]
        others = [("(", "-"), (")", ""), (MINUS, "-"), *((mark, "") for mark in GROUP_MARKS)]
        steps = [(each, "") for each in sorted(spelt, key=len, reverse=True)]
        steps += marks if texts or notation.unit or notation.decimal == "," else []
        return cls((*steps, *(step for step in others if step[0] in written)))

    def number(self, text: str) -> Number | None:
        """What `sql` makes of this text."""
        for old, new in self.replacements:
            text = text.replace(old, new)
        return number(text) if re.fullmatch(self._pattern, text) else None

    def bare(self, text: Sql, typed: Sql | None, dialect: Dialect) -> Sql:
        """The text without its unit and marks. `typed` is the cell, if the database may hold it as a number."""
        bare = text
        for old, new in self.replacements:
            bare = fill("REPLACE(:x, :a, :b)", x=bare, a=exp.Literal.string(old), b=exp.Literal.string(new))
        if typed is None or (".", "") not in self.replacements:
            return bare
        return exp.case().when(fill(_IS_TEXT[dialect], dialect, x=typed), bare).else_(text)

    def sql(self, bare: Sql, typed: Sql | None, kind: Kind, dialect: Dialect, *, has_words: bool) -> Sql:
        """NULL for a text that is no number."""
        if dialect in ("duckdb", "spark") and not has_words:
            found = _as_number(bare, kind, dialect)
            return found if kind is Kind.INTEGER else fill("NULLIF(:x, CAST('NaN' AS DOUBLE))", x=found)
        if dialect != "sqlite":
            matched = fill(_MATCHED[dialect], dialect, x=bare, pattern=exp.Literal.string(self._pattern))
            return _as_number(matched, kind, dialect)
        found = _as_number(bare, kind, dialect)
        is_number = fill(_IS_PLAIN_IN_SQLITE if self.are_plain else _IS_NUMBER_IN_SQLITE, dialect, x=bare, number=found)
        cases = exp.case()
        if typed is not None and kind is Kind.REAL:  # as text it would have only 15 digits
            cases = cases.when(fill("TYPEOF(:x) = 'real'", dialect, x=typed), typed)
        return cases.when(is_number, found)

    @property
    def _pattern(self) -> str:
        return _PLAIN if self.are_plain else _ANY


def _as_number(numeral: Sql, kind: Kind, dialect: Dialect) -> Sql:
    """PostgreSQL fails on a text that is no number, and SQLite makes 0 of it."""
    if dialect == "sqlite":  # sqlglot would write NUMERIC as REAL, which rounds 64 bits
        return exp.Cast(this=numeral.copy(), to=exp.DataType(this=exp.DataType.Type.USERDEFINED, kind="NUMERIC"))
    real = "CAST(:x AS DOUBLE PRECISION)" if dialect == "postgres" else "TRY_CAST(:x AS DOUBLE)"
    return fill(_WHOLE[dialect] if kind is Kind.INTEGER else real, dialect, x=numeral)
