"""The rows of a file or of the engine's catalog, before their columns are given kinds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from sqlglot import exp

from rulelearn.backends.connection import NUMBER, Connection
from rulelearn.errors import Origin
from rulelearn.sources.arrays import BLANKS
from rulelearn.sources.clues import Form
from rulelearn.sources.typed import unsupported_type
from rulelearn.sql.operands import Sql, cast, fill, labelled, name
from rulelearn.sql.reading import text_of

Type = exp.DataType.Type

_LABELS = {Type.BOOLEAN, Type.ENUM}
_TEXTS = {*exp.DataType.TEXT_TYPES, Type.UUID, Type.TIME, Type.NULL}
_WIDE_NUMBERS = {Type.DECIMAL, Type.UBIGINT, Type.INT128, Type.UINT128}
_MOMENTS = {
    Type.DATE,
    Type.TIMESTAMP,
    Type.TIMESTAMPNTZ,
    Type.DATETIME,
    Type.TIMESTAMP_S,
    Type.TIMESTAMP_MS,
    Type.TIMESTAMP_NS,
}
_IN_UTC = {"duckdb": "TIMEZONE('UTC', :x)", "spark": "TO_UTC_TIMESTAMP(:x, CURRENT_TIMEZONE())"}


@dataclass(frozen=True)
class Field:
    """A column as text or as numbers, with NULL for an empty cell."""

    sql: Sql
    form: Form | None
    """None for numbers by type."""
    is_whole: bool = False
    is_blank: Sql | None = None
    """Whether a cell of the type of text has only blanks."""


@dataclass(frozen=True, eq=False)
class Scan:
    connection: Connection
    name: str
    fields: tuple[Field, ...]
    numbered: Callable[[], str] = field(repr=False)
    """Gives the name of the same rows with NUMBER."""
    _answers: dict[str, list[tuple[Any, ...]]] = field(default_factory=dict, repr=False)

    def select(self, *columns: Sql | str) -> exp.Select:
        return exp.select(*columns).from_(exp.Table(this=name(self.name)))

    def ask(self, query: exp.Query) -> list[tuple[Any, ...]]:
        """The few rows of a summary, which is worked out only once."""
        if (text := query.sql()) not in self._answers:
            self._answers[text] = list(self.connection.rows(query))
        return self._answers[text]

    def has_row(self, condition: Sql | str) -> bool:
        return bool(self.ask(self.select("1").where(condition).limit(1)))

    @cached_property
    def _is_filled(self) -> Sql:
        return any_of([each.sql.is_(exp.null()).not_() for each in self.fields])

    def size(self, keeps_empty: bool) -> int:
        size, filled = self._counts
        if keeps_empty and 0 < filled < size:
            return int(self.ask(self._from_numbered(exp.Max(this=_number())).where(self._is_filled))[0][0])
        return filled

    def keyed_rows(self, columns: list[Sql]) -> exp.Select:
        rows = self.select(*columns)
        return rows.where(self._is_filled) if self.has_empty_rows() else rows

    def numbered_rows(self, columns: list[Sql], label: str, keeps_empty: bool) -> exp.Select:
        """An empty row that is kept has a number, unless no filled one follows it."""
        if not self.has_empty_rows():
            return self._from_numbered(*columns, labelled(cast(_number(), "BIGINT"), label))
        number = _number() if keeps_empty else fill("ROW_NUMBER() OVER (ORDER BY :x)", x=_number())
        rows = self._from_numbered(*columns, labelled(cast(number, "BIGINT"), label))
        return rows.where(_number() <= self.size(keeps_empty) if keeps_empty else self._is_filled)

    def last_row(self, *columns: Sql) -> tuple[Any, ...]:
        """Of the last row that holds anything."""
        return self.ask(self._from_numbered(*columns).where(_number().eq(self.size(keeps_empty=True))))[0]

    def without_last_row(self) -> "Scan":
        rows = self._from_numbered(exp.Star()).where(_number() < self.size(keeps_empty=True))
        self.connection.view(view := f"{self.name}_above", rows)
        return Scan(self.connection, view, self.fields, lambda: view)

    @cached_property
    def _counts(self) -> tuple[int, int]:
        """Of all rows, and of those that hold anything."""
        [(size, filled)] = self.ask(self.select("COUNT(*)", exp.Count(this=self._is_filled.copy())))
        return size, filled

    def has_empty_rows(self) -> bool:
        size, filled = self._counts
        return filled < size

    def _from_numbered(self, *columns: Sql) -> exp.Select:
        return exp.select(*columns).from_(exp.Table(this=name(self.numbered())))


def matches(text: Sql, pattern: str) -> Sql:
    """Whether all of the text fits. The pattern must mean the same to RE2 and to Java."""
    return exp.RegexpLike(this=text.copy(), expression=exp.Literal.string(rf"^(?:{pattern})\z"))


def typed_field(connection: Connection, header: str, kind: exp.DataType, origin: Origin) -> Field:
    cell: Sql = exp.Column(this=name(header))
    if kind.this in _TEXTS:
        text = text_of(cell, connection.dialect)
        return Field(text, "text", is_blank=matches(cast(cell, "TEXT"), f"[{BLANKS}]+"))
    if kind.this in _LABELS:
        return Field(text_of(cell, connection.dialect), "label")
    if kind.this in _WIDE_NUMBERS:
        return Field(cast(cell, "TEXT"), "numeral")
    if kind.this in exp.DataType.INTEGER_TYPES - {Type.BIT}:
        return Field(cast(cell, "BIGINT"), None, is_whole=True)
    if kind.this in exp.DataType.FLOAT_TYPES:
        wide = cell if kind.this == Type.DOUBLE else cast(cast(cell, "TEXT"), "DOUBLE")  # 0.1, not 0.10000000149
        return Field(fill("CASE WHEN NOT ISNAN(:x) THEN :wide END", x=cell, wide=wide), None)
    if kind.this in (Type.TIMESTAMPTZ, Type.TIMESTAMPLTZ):
        return Field(cast(fill(_IN_UTC[connection.dialect], connection.dialect, x=cell), "TEXT"), "written")
    if kind.this in _MOMENTS:
        return Field(cast(cell, "TEXT"), "written")
    raise unsupported_type(header, kind.sql(connection.dialect), origin)


def any_of(conditions: list[Sql]) -> Sql:
    """True or NULL. It is a flat CASE, since a chain of ORs over a wide table would nest too deep."""
    return exp.Case(ifs=[exp.If(this=each, true=exp.true()) for each in conditions])


def _number() -> exp.Column:
    return exp.Column(this=name(NUMBER))
