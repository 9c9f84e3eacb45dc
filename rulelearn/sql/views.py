"""A table of the user's as a CTE that reads its cells, so that the rest of the query sees only values."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from itertools import count

from sqlglot import exp

from rulelearn.errors import Origin
from rulelearn.sources.cells import Cells
from rulelearn.sources.postgres import PostgresTable
from rulelearn.sources.table import Column, Table
from rulelearn.sources.totals import is_labelled_total
from rulelearn.sql import tables
from rulelearn.sql.names import folded
from rulelearn.sql.operands import (
    CAN_FAIL,
    Dialect,
    Holds,
    InexpressibleError,
    Kind,
    Operand,
    RowOf,
    Sql,
    all_of,
    constant,
    failure,
    fill,
    labelled,
    name,
)
from rulelearn.sql.reading import Reading, text_of
from rulelearn.sql.rules import blamed_on
from rulelearn.sql.spellings import known_meanings
from rulelearn.sql.tables import ViewedTable


@dataclass(frozen=True)
class Target:
    """What the query is written for."""

    dialect: Dialect
    keeps_case: bool = False
    """Whether PostgreSQL's tables were created with their names in quotes."""
    is_model: bool = False
    """A model is for other rows, in which a column of whole numbers may have fractions."""

    def name(self, text: str) -> exp.Identifier:
        return name(folded(text) if self.dialect == "postgres" and not self.keeps_case else text)


@dataclass(frozen=True, eq=False, kw_only=True)
class ExportedTable(ViewedTable):
    given: Table = field(repr=False)
    target: Target
    label: str

    @classmethod
    def of(cls, table: Table, target: Target, label: str) -> "ExportedTable":
        schema = {each.name: getattr(table, each.name) for each in fields(Table)}
        return cls(**schema, given=table, target=target, label=label)

    @property
    def view(self) -> str:
        return self.label

    @cached_property
    def key(self) -> Column | None:
        return self.given.key

    @property
    def row_kind(self) -> Holds:
        return RowOf(tables.title(self.given))

    def cells(self, column: Column) -> Cells:
        return self.given.cells(column)

    def kinds(self, column: Column) -> tuple[Kind | None, Kind | None]:
        if column not in self._readings:
            trained, notation = column.trained, self.cells(column).notation
            reading = Reading(
                column.header,
                notation,
                known_meanings(self.given, column),
                [*(trained.values if trained else ()), *column.mentioned],
            )
            may_grow = self.target.is_model or (all(reading.kinds) and self.target.dialect in CAN_FAIL)
            self._readings[column] = replace(reading, may_have_fractions=may_grow and column != self.key)
        return self._readings[column].kinds

    def query(self, used: Collection[str], calculated: Collection[str]) -> exp.Select:
        """With the columns that have these names. Those that are not `calculated` with or shown are only compared."""
        layers, columns = _Layers(self), []
        for column in self.columns:
            if (label := tables.part_label(self, column, "written")) in used:
                columns.append(labelled(self._cell(column), label))
            labels = {column.header, *(tables.part_label(self, column, each) for each in ("number", "symbol"))}
            if column in self._readings and not labels.isdisjoint(used):
                with blamed_on(Origin(self.source)):
                    value = self._value(column, layers, is_only_compared=labels.isdisjoint(calculated))
                columns += [each for each in tables.view_columns(self, column, value) if each.alias_or_name in used]
        if not self.key and tables.row_label(self) in used:
            columns.append(labelled(self._row_number(), tables.row_label(self)))
        rows = exp.Select(expressions=[exp.Star()]).from_(self._stored())
        if (is_row := all_of(self._tests_of_a_row())) != exp.true():
            rows.where(is_row, copy=False)
        return layers.select(columns or [exp.Literal.number(1).as_("one")], rows)

    @cached_property
    def _readings(self) -> dict[Column, Reading]:
        return {}

    def _stored(self) -> exp.Table:
        title = tables.title(self.given)
        if isinstance(self.given, PostgresTable) and self.target.dialect == "postgres":
            return exp.Table(this=name(title), db=self.given.schema and name(self.given.schema))
        return exp.Table(this=self.target.name(title))

    def _cell(self, column: Column) -> Sql:
        if isinstance(self.given, PostgresTable) and self.target.dialect == "postgres":
            formula = self.given.formulas[column.position].format(":x")
            return fill(formula, "postgres", x=exp.Column(this=name(column.header)))
        return exp.Column(this=self.target.name(column.header))

    def _text(self, column: Column) -> Sql:
        return text_of(self._cell(column), self.target.dialect)

    def _value(self, column: Column, layers: "_Layers", is_only_compared: bool) -> Operand:
        reading, dialect = self._readings[column], self.target.dialect
        if reading.notation.unit == "%" and self.given.clues(column).form == "sheet":
            why = "whose 12% a database may hold as 0.12 or as 12"
            raise reading.refusal(why, "export with the table as the database has it, as CSV or Parquet")

        def read(reading: Reading) -> Operand:
            return reading.sql(self._text(column), dialect, partial(layers.named, column), self._cell(column))

        if reading.kinds != (Kind.INTEGER, None) or dialect not in CAN_FAIL or column == self.key:
            return read(reading)
        # These two have no type for both 64 bits and fractions, and would round a fraction in a later row.
        if (real := replace(reading, may_have_fractions=True)).kinds == reading.kinds:
            return read(reading)
        if is_only_compared:
            return read(real)
        error = failure(f"{column.header} has a fraction, but had none when this query was exported", dialect)
        checked = "CASE WHEN :real % 1 <> 0 THEN :error ELSE :whole END"
        return Operand(fill(checked, dialect, real=read(real).sql, error=error, whole=read(reading).sql), Kind.INTEGER)

    def _row_number(self) -> Sql:
        """Sorted by all columns, rows get the same numbers each time, but for those that nothing tells apart."""
        order = exp.Order(expressions=[exp.Ordered(this=self._cell(each)) for each in self.columns])
        return exp.Window(this=exp.RowNumber(), order=order, over="OVER")

    def _tests_of_a_row(self) -> Iterator[Sql]:
        """A database keeps the empty rows and the totals that the reader leaves out."""
        totals = self.given.total_texts
        if len(self.given.read_grid()) > len(self.given) + bool(totals):
            texts = [self._text(each) for each in ([self.key] if self.key else self.columns)]
            yield exp.Case(ifs=[exp.If(this=each.is_(exp.null()).not_(), true=exp.true()) for each in texts])
        labels = [
            (column, text) for column, text in zip(self.columns, totals, strict=False) if is_labelled_total([text])
        ]
        for column, text in labels[:1]:
            if text in self.given.texts(column):
                message = f"SQL cannot tell the row of totals from the others that have {text!r} in {column.header}"
                raise InexpressibleError(message, Origin(self.source), "delete the totals")
            yield fill("COALESCE(:x, '') <> :label", x=self._text(column), label=constant(text).sql)


class _Layers:
    """Subqueries that name the steps of a reading. Each may use the names of those inside it."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._depths: dict[str, int] = {}
        self._layers: list[list[Sql]] = []

    def named(self, column: Column, step: str, value: Sql) -> Sql:
        stem = tables.part_label(self._table, column, step)
        known = {each.alias: each.this for layer in self._layers for each in layer}
        label = next(each for n in count(1) if known.get(each := stem if n == 1 else f"{n} {stem}", value) == value)
        if label not in known:
            depth = max((self._depths.get(each.name, -1) + 1 for each in value.find_all(exp.Column)), default=0)
            self._depths[label] = depth
            self._layers += [[] for _ in range(len(self._layers), depth + 1)]
            self._layers[depth].append(exp.Alias(this=value.copy(), alias=name(label)))
        return exp.Column(this=name(label))

    def select(self, columns: list[Sql], rows: exp.Select) -> exp.Select:
        first, *others = [*([exp.Star(), *each] for each in self._layers), columns]
        rows.set("expressions", first)
        for layer in others:
            rows = exp.Select(expressions=layer).from_(tables.aliased(rows, "cells"), copy=False)
        return rows
