"""The rows of a file or of the engine's catalog, before their columns are given kinds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from sqlglot import exp

from rulelearn.backends.connection import NUMBER, Connection
from rulelearn.backends.table_shapes import matches, without
from rulelearn.errors import Origin, SourceError
from rulelearn.export.sql.operands import Sql, cast, fill, labelled, name

Type = exp.DataType.Type

_TEXTS = {*exp.DataType.TEXT_TYPES, Type.BOOLEAN, Type.DATE, Type.ENUM, Type.UUID, Type.TIME, Type.NULL}
_WIDE_NUMBERS = {Type.DECIMAL, Type.UBIGINT, Type.INT128, Type.UINT128}
_MOMENTS = {Type.TIMESTAMP, Type.TIMESTAMPNTZ, Type.DATETIME, Type.TIMESTAMP_S, Type.TIMESTAMP_MS, Type.TIMESTAMP_NS}
_IN_UTC = {"duckdb": "TIMEZONE('UTC', :x)", "spark": "TO_UTC_TIMESTAMP(:x, CURRENT_TIMEZONE())"}
_DAY, _SECOND = len("2024-01-31"), len("2024-01-31T23:59:59")


@dataclass(frozen=True)
class Field:
    """A column as text or as numbers, with NULL for an empty cell."""

    sql: Sql
    form: Literal["written", "label", "numeral", "integer", "float"]
    """A label is text by its type, and a numeral is a number that only text holds exactly."""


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


def stripped(text: Sql, blanks: str) -> Sql:
    """NULL if nothing is left. Few cells have blanks around them, and looking costs less than stripping."""
    bare = fill("NULLIF(:x, '')", x=without(text, rf"^[{blanks}]+|[{blanks}]+\z"))
    is_bare = matches(text, f"(?s)[^{blanks}](.*[^{blanks}])?")
    return fill("CASE WHEN :is_bare THEN :x ELSE :bare END", is_bare=is_bare, x=text, bare=bare)


def typed_field(connection: Connection, scan: str, header: str, kind: exp.DataType, origin: Origin) -> Field:
    cell: Sql = exp.Column(this=name(header))
    if kind.this in _TEXTS:
        return Field(stripped(cast(cell, "TEXT"), " \t\r"), "label")
    if kind.this in _WIDE_NUMBERS:
        return Field(cast(cell, "TEXT"), "numeral")
    if kind.this in exp.DataType.INTEGER_TYPES - {Type.BIT}:
        return Field(cast(cell, "BIGINT"), "integer")
    if kind.this in exp.DataType.FLOAT_TYPES:
        wide = cell if kind.this == Type.DOUBLE else cast(cast(cell, "TEXT"), "DOUBLE")  # 0.1, not 0.10000000149
        return Field(fill("CASE WHEN NOT ISNAN(:x) THEN :wide END", x=cell, wide=wide), "float")
    if kind.this in (Type.TIMESTAMPTZ, Type.TIMESTAMPLTZ):
        in_utc = fill(_IN_UTC[connection.dialect], connection.dialect, x=cell)
        return Field(_iso_moment(connection, scan, in_utc, "+00:00"), "label")
    if kind.this in _MOMENTS:
        return Field(_iso_moment(connection, scan, cell, ""), "label")
    message = (
        f"column {header} holds {kind.sql(connection.dialect)}, but a cell is one number, text, date or truth value"
    )
    raise SourceError(message, origin, "drop the column or convert it")


def _iso_moment(connection: Connection, scan: str, moment: Sql, zone: str) -> Sql:
    """Dates if all are at midnight, and otherwise with as many groups of three decimals as any needs."""
    text = fill("REPLACE(:x, ' ', 'T')", x=cast(moment, "TEXT"))
    needed = fill("MAX(LENGTH(:x))", x=text if zone else fill("REPLACE(:x, 'T00:00:00', '')", x=text))
    longest = fill("MAX(LENGTH(:x))", x=text)
    [(fewest, width)] = connection.rows(exp.select(needed, longest).from_(exp.Table(this=name(scan))))
    if (width or 0) > _SECOND:
        width += -(width - _SECOND - 1) % 3
        pointed = fill("CASE WHEN LENGTH(:x) = :n THEN :x || '.' ELSE :x END", x=text, n=exp.Literal.number(_SECOND))
        text = fill("RPAD(:x, :n, '0')", x=pointed, n=exp.Literal.number(width))
    elif fewest == _DAY:
        text = fill("SUBSTRING(:x, 1, :n)", x=text, n=exp.Literal.number(_DAY))
    return fill(":x || :zone", x=text, zone=exp.Literal.string(zone))


def any_of(conditions: list[Sql]) -> Sql:
    """True or NULL. It is a flat CASE, since a chain of ORs over a wide table would nest too deep."""
    return exp.Case(ifs=[exp.If(this=each, true=exp.true()) for each in conditions])


def _number() -> exp.Column:
    return exp.Column(this=name(NUMBER))
