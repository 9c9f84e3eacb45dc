"""The tasks on a table: to predict one column from the attributes of its rows, or to describe the rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from rulelearn.errors import Origin, TaskError
from rulelearn.knowledge import Knowledge
from rulelearn.knowledge.functions import computed_predicate
from rulelearn.language.syntax import Atom, Literal, Predicate, Statement
from rulelearn.sources.table import Column, Table
from rulelearn.tasks.attributes import ROW, Condition, Floats, Nominal, RowNumbers, literals
from rulelearn.tasks.targets import ColumnTarget
from rulelearn.tasks.view import AttributeView, attribute_view, column_view, rows_of


@dataclass(frozen=True)
class RowsTask:
    """A table with no target."""

    view: AttributeView
    row_predicate: Predicate
    headers: Mapping[str, str]
    """How the table spells each attribute that is a column."""
    source: "RowSource"

    def take(self, rows: RowNumbers) -> Self:
        return replace(self, view=self.view.take(rows), source=self.source.take(rows))


class RowSource(NamedTuple):
    """Where a task's rows come from: their places in a table, or among the individuals."""

    knowledge: Knowledge
    table: Table | None
    places: RowNumbers

    def take(self, rows: RowNumbers) -> Self:
        return self._replace(places=self.places[rows])


@dataclass(frozen=True)
class TabularTask:
    view: AttributeView
    classes: Nominal
    """The target, which every row of the task has. Numbers are classes too."""
    defines: Predicate
    row_predicate: Predicate
    source: RowSource
    headers: Mapping[str, str]
    """How the table spells the target, and each attribute that is a column."""
    weights: Floats | None = None
    """All above 0. A row of weight 2 counts as two."""

    def take(self, rows: RowNumbers) -> Self:
        weights = None if self.weights is None else self.weights[rows]
        view, source = self.view.take(rows), self.source.take(rows)
        return replace(self, view=view, classes=self.classes.take(rows), source=source, weights=weights)

    def derived(self, statements: Sequence[Statement], predicate: Predicate) -> Nominal:
        """The value that some rules, together with the knowledge base, give each row."""
        knowledge, table, places = self.source
        view = knowledge.view(hide=[self.defines, *(each for each in knowledge.models if self._is_own(each))])
        view.add([*statements, *self.view.helpers])
        return rows_of(knowledge, table).nominal(predicate.name, view.relation(predicate)).take(places)

    def _is_own(self, model: Predicate) -> bool:
        return computed_predicate(model) == self.defines

    def body(self, conditions: Sequence[Condition]) -> tuple[Literal, ...]:
        return rule_body(self.view, self.row_predicate, conditions)


def rule_body(view: AttributeView, rows: Predicate, conditions: Sequence[Condition]) -> tuple[Literal, ...]:
    """A safe body that holds of just the rows which pass the conditions."""
    body = literals(conditions)
    if any(isinstance(each, Atom) and each.predicate in view.columns for each in body):
        return tuple(body)
    return (Atom(rows.name, (ROW,)), *body)


def tabular_task(
    knowledge: Knowledge,
    target: ColumnTarget,
    *,
    use: Sequence[str] = (),
    ignore: Sequence[str] = (),
    columns: Sequence[Column] = (),
) -> TabularTask:
    """Rows whose target cell is empty are left out. If `columns` are given, they alone are the attributes."""
    table, column = target
    cells = table.cells(column)
    if not cells.filled.any():
        raise TaskError(f"no row has a value in {column.header}, so there is nothing to learn", Origin(table.source))
    if column == table.key:
        raise TaskError(f"{column.header} is the key: it names the rows, and cannot be learned", Origin(table.source))
    view = column_view(knowledge, table, columns) if columns else attribute_view(knowledge, target, use, ignore)
    classes = Nominal(column.name, cells.values, cells.codes)
    headers = _headers(knowledge, table) | {column.name: column.header}
    source = RowSource(knowledge, table, np.arange(len(table)))
    task = TabularTask(view, classes, target.defines, knowledge.catalog.name_of(table), source, headers)
    return task if cells.filled.all() else task.take(np.flatnonzero(cells.filled))


def rows_task(
    knowledge: Knowledge, table: Table, *, use: Sequence[str], ignore: Sequence[str], columns: Sequence[Column] = ()
) -> RowsTask:
    if not len(table):
        raise TaskError("this table has no rows, so there is nothing to learn", Origin(table.source))
    view = column_view(knowledge, table, columns) if columns else attribute_view(knowledge, table, use, ignore)
    source = RowSource(knowledge, table, np.arange(len(table)))
    return RowsTask(view, knowledge.catalog.name_of(table), _headers(knowledge, table), source)


def _headers(knowledge: Knowledge, table: Table) -> dict[str, str]:
    return {knowledge.catalog.name_of(table, column).name: column.header for column in table.columns}
