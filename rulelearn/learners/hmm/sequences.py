"""The rows of a table as sequences."""

from dataclasses import dataclass

import numpy as np

from rulelearn.errors import TaskError
from rulelearn.learners.hmm.counting import Tagged
from rulelearn.learners.hmm.trellis import Steps
from rulelearn.tasks.attributes import MISSING, Nominal, RowNumbers, as_nominal
from rulelearn.tasks.tabular import TabularTask
from rulelearn.tasks.view import AttributeView
from rulelearn.values import Value


@dataclass(frozen=True)
class Sequences:
    rows: RowNumbers
    """For each step, its row. The rows of a sequence need not be neighbours, and keep the table's order."""
    observed: Nominal
    """By row. It has only the values that occur."""
    steps: Steps

    def words(self) -> list[Value | None]:
        """What is observed at each step."""
        values = [*self.observed.values, None]
        return [values[code] for code in self.steps.symbols.tolist()]


def sequences_of(view: AttributeView) -> Sequences:
    """The view's first attribute is what is observed. The second, if there is one, tells the sequences apart."""
    observed, *others = map(as_nominal, view.attributes)
    names = others[0].codes if others else np.zeros(len(view), np.int32)
    if empty := np.count_nonzero(names == MISSING):
        message = f"{others[0].name} is empty in {empty:,} of {len(view):,} rows, which so belong to no sequence"
        raise TaskError(message, hint="give each row the name of its sequence, not only the first")
    rows = np.argsort(names, kind="stable")
    observed = observed.narrowed()
    begins = np.diff(names[rows], prepend=MISSING) != 0
    return Sequences(rows, observed, Steps(observed.codes[rows].astype(np.intp), begins))


def tagged_steps(task: TabularTask, reads: AttributeView, sequences: Sequences) -> Tagged:
    """The task lacks the rows that have no state. They still stand between their neighbours."""
    table, rows = task.source.table, sequences.rows
    assert table is not None
    headers = [task.headers[each.name] for each in reads.attributes[1:]]
    column = next((each for each in table.columns if each.header in headers), None)
    names = np.zeros(len(table), np.int32) if column is None else table.cells(column).codes
    order = np.argsort(names, kind="stable")
    positions = np.argsort(order)[task.source.places[rows]]
    begins = (np.diff(names[order], prepend=MISSING) != 0)[positions]
    joined = (np.diff(positions, prepend=-2) == 1) & ~begins
    states, steps = task.classes.narrowed(), Steps(sequences.steps.symbols, begins)
    return Tagged(states.values, states.codes[rows].astype(np.intp), sequences.observed.values, steps, joined)
