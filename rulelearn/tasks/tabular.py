"""The task of predicting one column of a table from the attributes of its rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rulelearn.errors import Origin, TaskError
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Atom, Literal, Predicate
from rulelearn.tasks.attributes import ROW, Condition, Nominal, RowNumbers, literals
from rulelearn.tasks.targets import ColumnTarget
from rulelearn.tasks.view import AttributeView, attribute_view


@dataclass(frozen=True)
class TabularTask:
    view: AttributeView
    classes: Nominal
    """The target, which every row of the task has. Numbers are classes too."""
    defines: Predicate
    row_predicate: Predicate

    def take(self, rows: RowNumbers) -> Self:
        return replace(self, view=self.view.take(rows), classes=self.classes.take(rows))

    def body(self, conditions: Sequence[Condition]) -> tuple[Literal, ...]:
        """A safe rule body that holds of just the rows which pass the conditions."""
        body = literals(conditions)
        if any(isinstance(each, Atom) and each.predicate in self.view.columns for each in body):
            return tuple(body)
        return (Atom(self.row_predicate.name, (ROW,)), *body)


def tabular_task(
    knowledge: Knowledge, target: ColumnTarget, *, use: Sequence[str] = (), ignore: Sequence[str] = ()
) -> TabularTask:
    """Rows whose target cell is empty are left out."""
    table, column = target
    cells = table.cells(column)
    if not cells.filled.any():
        raise TaskError(f"no row has a value in {column.header}, so there is nothing to learn", Origin(table.source))
    if column == table.key:
        raise TaskError(f"{column.header} is the key: it names the rows, and cannot be learned", Origin(table.source))
    view = attribute_view(knowledge, target, use, ignore)
    classes = Nominal(column.name, cells.values, cells.codes)
    task = TabularTask(view, classes, target.defines, knowledge.catalog.name_of(table))
    return task if cells.filled.all() else task.take(np.flatnonzero(cells.filled))
