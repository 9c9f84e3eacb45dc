"""Whether the figures are from training data. A model does not record its rows, so only their sources can tell."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from rulelearn.errors import TaskError
from rulelearn.knowledge import Knowledge
from rulelearn.report.subject import Subject, column_values, subject_of
from rulelearn.sources.table import Table


class Overlap(NamedTuple):
    shared: int
    total: int


def overlap(subject: Subject, knowledge: Knowledge, training: Knowledge) -> Overlap:
    own, seen = _both(subject, knowledge, training)
    return Overlap(sum(map(set(seen).__contains__, own)), len(own))


def _both(subject: Subject, knowledge: Knowledge, training: Knowledge) -> tuple[Sequence[Hashable], Sequence[Hashable]]:
    """The cases of the page and of training, in a form that compares."""
    if subject.noun == "example":
        trained = subject_of(subject.model, training)
        if trained.noun != "example":
            raise TaskError(f"the training data has no examples of {subject.model.header.defines}")
        return subject.keys, trained.keys
    if subject.table:
        own, other = subject.table, subject.model.applied_to(training).catalog.focus
    else:
        own, other = _only_table(knowledge), _only_table(training)
    assert other
    headers = [column.header for column in own.columns if other.column(column.header)]
    if not headers:
        raise TaskError(f"the training table {other.source} has no column of {own.source}")
    return _rows(own, headers), _rows(other, headers)


def _rows(table: Table, headers: Sequence[str]) -> list[Hashable]:
    return list(zip(*(column_values(table, header) for header in headers), strict=True))


def _only_table(knowledge: Knowledge) -> Table:
    if len(tables := knowledge.catalog.tables) != 1:
        raise TaskError("there are no examples, and no one table, to compare with the training data")
    return tables[0]
