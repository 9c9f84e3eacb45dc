"""The task of predicting a column as a quantity, where a classifier would take each number as a class."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rulelearn.errors import TaskError
from rulelearn.language.printer import show
from rulelearn.language.syntax import Predicate
from rulelearn.sources.table import Column, Table
from rulelearn.tasks.attributes import Numeric, RowNumbers
from rulelearn.tasks.tabular import RowSource, TabularTask
from rulelearn.tasks.view import AttributeView

LARGEST = 1e150
"""The square of a larger number, summed over the rows, may overflow."""


@dataclass(frozen=True)
class RegressionTask:
    view: AttributeView
    numbers: Numeric
    """The target, which every row of the task has."""
    defines: Predicate
    row_predicate: Predicate
    source: RowSource
    headers: Mapping[str, str]
    """How the table spells the target, and each attribute that is a column."""

    def take(self, rows: RowNumbers) -> Self:
        source = self.source._replace(places=self.source.places[rows])
        return replace(self, view=self.view.take(rows), numbers=self.numbers.take(rows), source=source)


def regression_task(task: TabularTask, table: Table, column: Column) -> RegressionTask:
    """The same rows and attributes as the task of classifying the column."""
    check_numbers(table, column)
    numbers = Numeric(column.name, table.cells(column).numbers[task.source.places])
    return RegressionTask(task.view, numbers, task.defines, task.row_predicate, task.source, task.headers)


def check_numbers(table: Table, column: Column) -> None:
    """Refuses a column that cannot be the target of a regression."""
    cells = table.cells(column)
    if (is_unfit := cells.filled & ~(np.abs(cells.numbers) <= LARGEST)).any():
        row = int(is_unfit.argmax())
        value = cells.values[cells.codes[row]]
        hint = "if it marks an empty cell, declare it with --missing; to predict classes, use a classifier such as tree"
        if not isinstance(value, str):
            hint = f"a target may be at most {LARGEST:g} in size: use a larger unit"
        raise TaskError(f"a regression predicts numbers, and {column.header} is {show(value)}", table.origin(row), hint)
