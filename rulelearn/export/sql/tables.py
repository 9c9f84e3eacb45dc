"""Where a predicate's rows are in the database: in a table of the user's, or in one that the query makes."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath
from typing import TypeAlias
from weakref import WeakKeyDictionary

from sqlglot import exp

from rulelearn.export.sql.operands import (
    NUMBERS,
    TAG,
    Holds,
    Kind,
    Operand,
    RowOf,
    Sql,
    cast,
    fill,
    kind_of,
    name,
    typed,
)
from rulelearn.language.syntax import Predicate
from rulelearn.sources.catalog import NULL, TablePredicate
from rulelearn.sources.table import Column, Table


@dataclass(frozen=True)
class Stored:
    """A table or CTE with a column for each argument, and no row twice."""

    name: str
    columns: tuple[str, ...]
    kinds: tuple[Holds, ...]
    claim: TablePredicate | None = None
    """What a table gives to the same predicate."""
    moments: frozenset[str] = frozenset()
    """Those that it may hold in a spelling of the program's own."""

    def operands(self, alias: str) -> list[Operand]:
        return [Operand(field(alias, each), kind) for each, kind in zip(self.columns, self.kinds, strict=True)]


@dataclass(frozen=True)
class Formula:
    """A value that is calculated from a row of a table."""

    table: Table
    alias: str
    value: Operand
    is_total: bool
    """Whether every row has one."""

    def of(self, alias: str) -> Operand:
        sql = self.value.sql.copy()
        for column in list(sql.find_all(exp.Column)):
            column.set("table", exp.to_identifier(alias))
        return Operand(sql, self.value.kind)


class ViewedTable(Table):
    """A table that the database shows as a view: typed, with NULL for an empty cell, and a column for each header."""

    @property
    def view(self) -> str:
        """The view's name. If the table has no key, the view has the rows' numbers too, under `row_label`."""
        raise NotImplementedError

    def holds(self, column: Column) -> Kind:
        raise NotImplementedError


Place: TypeAlias = Stored | Formula | TablePredicate
Places: TypeAlias = Callable[[Predicate], Place]

_KINDS: WeakKeyDictionary[Table, dict[Column, Holds]] = WeakKeyDictionary()


def title(table: Table) -> str:
    """What the database calls the table: as its file does, whatever name a model reads it by."""
    if isinstance(table, ViewedTable):
        return table.view
    return table.title or PurePath(table.source).name.removesuffix(".gz").rsplit(".", 1)[0]


def field(alias: str, column: str) -> Sql:
    return exp.Column(this=name(column), table=exp.to_identifier(alias))


def aliased(source: str | exp.Query, alias: str) -> Sql:
    label = exp.TableAlias(this=exp.to_identifier(alias))
    return (
        exp.Table(this=name(source), alias=label) if isinstance(source, str) else exp.Subquery(this=source, alias=label)
    )


def cell(table: Table, column: Column, alias: str) -> Operand:
    """NULL where it is empty. A mark such as `?` makes a column of numbers one of text, so that is cast back."""
    if isinstance(table, ViewedTable):
        return Operand(field(alias, column.header), table.holds(column))
    sql, kind = field(alias, column.header), _kind(table, column)
    if table.missing and column != table.key:
        marks = exp.In(this=cast(sql, "TEXT"), expressions=[exp.Literal.string(each) for each in table.missing])
        filled = typed(sql, kind)
        return Operand(fill("CASE WHEN :marked THEN NULL ELSE :filled END", marked=marks, filled=filled), kind)
    is_untyped = kind is not Kind.NOTHING and not table.cells(column).filled.any()
    return Operand(typed(sql, kind) if is_untyped else sql, kind)


def argument(table: Table, column: Column, alias: str) -> Operand:
    """A column of the positional predicate, where an empty cell is the symbol null."""
    plain = cell(table, column, alias)
    if table.cells(column).filled.all():
        return plain
    if plain.kind in NUMBERS:
        return Operand(plain.sql, Kind.GAPPED)
    if plain.kind is Kind.TAGGED:
        return Operand(
            fill("COALESCE(:text, :blank)", text=plain.sql, blank=exp.Literal.string(TAG + NULL)), plain.kind
        )
    text = cast(plain.sql, "TEXT") if plain.kind in (Kind.DATE, Kind.NOTHING) else plain.sql
    filled = fill("COALESCE(:text, :blank)", text=text, blank=exp.Literal.string(NULL))
    return Operand(filled, Kind.MIXED if plain.kind is Kind.MIXED else Kind.SYMBOL)


def row(table: Table, alias: str) -> Operand:
    if table.key:
        return cell(table, table.key, alias)
    return Operand(
        field(alias, row_label(table)), Kind.INTEGER if isinstance(table, ViewedTable) else RowOf(title(table))
    )


def row_label(table: Table) -> str:
    return "row " + "#" * (1 + max(column.header.count("#") for column in table.columns))


def numbered(table: Table) -> exp.Select:
    """Sorted by all columns, rows get the same numbers each time, but for those that nothing tells apart."""
    if isinstance(table, ViewedTable):
        return exp.Select(expressions=[exp.Star()]).from_(exp.Table(this=name(table.view)))
    columns = [exp.Column(this=name(each.header)) for each in table.columns]
    order = exp.Order(expressions=[exp.Ordered(this=each.copy()) for each in columns])
    number = exp.Alias(this=exp.Window(this=exp.RowNumber(), order=order, over="OVER"), alias=name(row_label(table)))
    return exp.Select(expressions=[*columns, number]).from_(exp.Table(this=name(title(table))))


def _kind(table: Table, column: Column) -> Holds:
    known = _KINDS.setdefault(table, {})
    if column not in known:
        cells = table.cells(column)
        if not cells.filled.any():
            known[column] = {"numeric": Kind.REAL, "nominal": Kind.SYMBOL, None: Kind.NOTHING}[table.clues(column).kind]
        else:
            known[column] = Kind.INTEGER if cells.is_integral else kind_of(cells.values)
    return known[column]
