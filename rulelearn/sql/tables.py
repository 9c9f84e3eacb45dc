"""Where a predicate's rows are in the database: in a table of the user's, or in one that the query makes."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath
from typing import TypeAlias, TypeVar

from sqlglot import exp

from rulelearn.language.builtins import Builtin
from rulelearn.language.syntax import Predicate
from rulelearn.sources.catalog import NULL, TablePredicate
from rulelearn.sources.table import Column, Table
from rulelearn.sql.operands import (
    NUMBERS,
    TAG,
    Holds,
    Kind,
    Operand,
    Sql,
    fill,
    labelled,
    name,
)
from rulelearn.sql.whole_numbers import with_whole_numbers

STEP = "step"
Q = TypeVar("Q", bound=exp.Query)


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
    wholes: frozenset[int] = frozenset()
    """The columns whose numbers are all whole, which a tag would hide."""
    key_width: int | None = None
    """How many of the first columns single out a row, if not only all of them do."""

    def operands(self, alias: str) -> list[Operand]:
        plain = [Operand(field(alias, each), kind) for each, kind in zip(self.columns, self.kinds, strict=True)]
        wholes = {place for place in self.wholes if self.kinds[place] is Kind.TAGGED}
        return [with_whole_numbers(each) if place in wholes else each for place, each in enumerate(plain)]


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

    @property
    def row_kind(self) -> Holds:
        return Kind.INTEGER

    def has_large_integers(self, column: Column) -> bool:
        """Whether its numbers are all whole, and a float would round one."""
        return False

    def kinds(self, column: Column) -> tuple[Kind | None, Kind | None]:
        """Of the column's numbers and of its symbols, if it has any."""
        raise NotImplementedError


Place: TypeAlias = Stored | Formula | TablePredicate | Builtin
Places: TypeAlias = Callable[[Predicate], Place]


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


def step(query: Q, purpose: str) -> Q:
    """Marks a subquery that sees nothing around it, which an export makes a CTE. SQLite parses only so many levels."""
    query.meta[STEP] = purpose
    return query


def all_rows(source: str | exp.Query, alias: str = "part") -> exp.Select:
    return exp.Select(expressions=[exp.Star()], from_=exp.From(this=aliased(source, alias)))


def cell(table: Table, column: Column, alias: str) -> Operand:
    """NULL where it is empty."""
    assert isinstance(table, ViewedTable)
    numbers, symbols = table.kinds(column)
    if not (numbers and symbols):
        return Operand(field(alias, column.header), numbers or symbols or Kind.NOTHING)
    number, symbol = (field(alias, part_label(table, column, each)) for each in ("number", "symbol"))
    return Operand(field(alias, column.header), Kind.TAGGED, parts=(Operand(number, numbers), Operand(symbol, symbols)))


def view_columns(table: Table, column: Column, value: Operand) -> list[Sql]:
    """Those in which `cell` finds the value."""
    parts = zip(value.parts, ("number", "symbol"), strict=True) if value.parts else ()
    return [labelled(value.sql, column.header), *(labelled(x.sql, part_label(table, column, y)) for x, y in parts)]


def argument(table: Table, column: Column, alias: str) -> Operand:
    """A column of the positional predicate, where an empty cell is the symbol null."""
    plain = cell(table, column, alias)
    if table.cells(column).filled.all():
        return plain
    if isinstance(table, ViewedTable) and table.has_large_integers(column):
        text = fill("COALESCE(CAST(:x AS TEXT), :blank)", x=plain.sql, blank=exp.Literal.string(TAG + NULL))
        return with_whole_numbers(Operand(text, Kind.TAGGED))
    if plain.kind in NUMBERS:
        return Operand(plain.sql, Kind.NULLABLE)
    if plain.kind is Kind.TAGGED:
        return Operand(
            fill("COALESCE(:text, :blank)", text=plain.sql, blank=exp.Literal.string(TAG + NULL)), plain.kind
        )
    return Operand(fill("COALESCE(:text, :blank)", text=plain.sql, blank=exp.Literal.string(NULL)), Kind.SYMBOL)


def row(table: Table, alias: str) -> Operand:
    assert isinstance(table, ViewedTable)
    return cell(table, table.key, alias) if table.key else Operand(field(alias, row_label(table)), table.row_kind)


def row_label(table: Table) -> str:
    return f"row {_mark(table)}"


def part_label(table: Table, column: Column, part: str) -> str:
    """PostgreSQL cuts a name at 63 bytes, so a long header gives way to its position."""
    return f"{part} {_mark(table)} {column.header if len(column.header.encode()) < 40 else column.position + 1}"


def _mark(table: Table) -> str:
    """What no header has."""
    return "#" * (1 + max(column.header.count("#") for column in table.columns))
