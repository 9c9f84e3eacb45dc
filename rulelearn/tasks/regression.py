"""The task of predicting a column as a quantity, where a classifier would take each number as a class."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rulelearn.errors import TaskError, warn
from rulelearn.language.printer import show
from rulelearn.language.syntax import Predicate
from rulelearn.plurals import counted
from rulelearn.sources.notation import Kind
from rulelearn.sources.table import Column, Table
from rulelearn.tasks.attributes import Floats, Numeric, RowNumbers
from rulelearn.tasks.tabular import RowSource, TabularTask
from rulelearn.tasks.view import AttributeView
from rulelearn.values import Value

LARGEST = 1e150
"""The square of a larger number, summed over the rows, may overflow."""
MOST_CODES = 10
"""So many whole numbers may still name classes, as the digits do."""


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
    weights: Floats | None = None
    """All above 0. A row of weight 2 counts as two."""

    def take(self, rows: RowNumbers) -> Self:
        weights = None if self.weights is None else self.weights[rows]
        view, source = self.view.take(rows), self.source.take(rows)
        return replace(self, view=view, numbers=self.numbers.take(rows), source=source, weights=weights)


def are_quantities(kind: Kind, values: Sequence[Value], rows: int) -> bool:
    """Whether the distinct values of a target measure something, or name classes.

    Codes are few and whole. They are close together, or else they repeat, as the amounts of a short table do not.

    >>> are_quantities("numeric", [1, 2, 3, 4, 5], 5), are_quantities("numeric", [200, 404, 500], 90)
    (False, False)
    >>> are_quantities("numeric", [0.5, 1], 90), are_quantities("numeric", [200, 404, 500], 3)
    (True, True)
    """
    numbers = list(islice((each for each in values if not isinstance(each, str)), MOST_CODES + 1))
    words = (each.lstrip("+-").lower() for each in values if isinstance(each, str))
    if not numbers or (kind != "numeric" and not _are_infinities(words)):
        return False
    if len(numbers) > MOST_CODES or any(each % 1 for each in numbers):
        return True
    return max(numbers) - min(numbers) > MOST_CODES and rows < 2 * len(numbers)


def _are_infinities(words: Iterator[str]) -> bool:
    """In a short column they are too many to count as strays."""
    return (found := set(islice(words, 7))) <= {"inf", "infinity"} and bool(found)


def holds_quantities(table: Table, column: Column) -> bool:
    """Of the whole table, so that all its folds agree."""
    whole = table.whole or table
    cells = whole.cells(whole.columns[column.position])
    return are_quantities(cells.kind, cells.values, int(cells.filled.sum()))


def with_numbers(task: TabularTask, table: Table, column: Column) -> TabularTask:
    """Without the rows whose target is a stray word, which says as little of a quantity as an empty cell."""
    has_number = numbers_to_predict(table, column)[task.source.places]
    if has_number.all():
        return task
    whole = table.whole or table  # so that every fold gives the same warning
    cells = whole.cells(whole.columns[column.position])
    wordy = np.flatnonzero(cells.filled & np.isnan(cells.numbers))
    word = show(cells.values[cells.codes[wordy[0]]])
    message = f"a regression leaves out {counted(len(wordy), 'row')} whose {column.header} is a word, such as {word}"
    warn(message, whole.origin(int(wordy[0])))
    return task.take(np.flatnonzero(has_number))


def regression_task(task: TabularTask, table: Table, column: Column) -> RegressionTask:
    """The same rows and attributes as a task `with_numbers`."""
    numbers = Numeric(column.name, table.cells(column).numbers[task.source.places])
    return RegressionTask(task.view, numbers, task.defines, task.row_predicate, task.source, task.headers, task.weights)


def numbers_to_predict(table: Table, column: Column) -> NDArray[np.bool_]:
    """The rows that have a number. Refuses a column that cannot be the target of a regression."""
    cells = table.cells(column)
    has_number, is_unfit = ~np.isnan(cells.numbers), np.abs(cells.numbers) > LARGEST
    if cells.kind == "nominal" or not has_number.any():
        is_unfit |= cells.filled & ~has_number
    if is_unfit.any():
        row = int(is_unfit.argmax())
        value = cells.values[cells.codes[row]]
        hint = "if it marks an empty cell, declare it with --missing; to predict classes, use --set task=classify"
        if not isinstance(value, str):
            hint = f"a target may be at most {LARGEST:g} in size: use a larger unit"
        raise TaskError(f"a regression predicts numbers, and {column.header} is {show(value)}", table.origin(row), hint)
    return has_number
