"""What a page is about: a model, the cases that it is applied to, and what it says of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rulelearn.evaluation.examples import ExampleCases, class_rules
from rulelearn.evaluation.scorecards import Scorecard, scorecard_of
from rulelearn.evaluation.trials import hushed
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Atom, Rule
from rulelearn.models.model import SavedModel
from rulelearn.sources.table import Table
from rulelearn.tasks.relational import relational_task
from rulelearn.tasks.targets import statements_of
from rulelearn.values import Value


@dataclass(frozen=True)
class Subject:
    """The cases are the rows of a table, the examples of a relation or, with neither, the facts derived."""

    model: SavedModel
    data: Knowledge
    view: Knowledge
    """The data with the model applied."""
    noun: str
    keys: Sequence[tuple[Value, ...]]
    predictions: Sequence[Value | None]
    truths: Sequence[Value | None]
    table: Table | None = None
    notes: Sequence[str] = ()

    @cached_property
    def labelled(self) -> list[int]:
        return [case for case, truth in enumerate(self.truths) if truth is not None]

    @cached_property
    def wrong(self) -> list[int]:
        return [case for case in self.labelled if self.truths[case] != self.predictions[case]]

    @property
    def has_clauses(self) -> bool:
        """Whether the model predicts by rules, and not from facts that hold its parameters."""
        return not (self.model.header.reading or self.model.is_distribution)

    @cached_property
    def scorecard(self) -> Scorecard | None:
        return scorecard_of(self.model)

    @cached_property
    def rules(self) -> list[Rule]:
        """Those that give points; or those of the model's predicate, or of the classifier that defines it."""
        if self.scorecard:
            return list(self.scorecard.rules)
        defines = self.model.header.defines
        return (class_rules(self.view, defines) or self.view.rules(defines)) if self.has_clauses else []

    @cached_property
    def covered(self) -> list[NDArray[np.intp]]:
        """For each rule, the table's rows that it holds of. In a list, those that it decides."""
        assert self.table
        keys, covered = self.table.row_codes(self.view.dictionary), []
        rows = np.arange(len(keys))
        for rule in self.rules:
            fits = np.isin(keys[rows], self.view.solve(rule.body, rule.head.terms[:1]).columns[0])
            covered.append(rows[fits])
            rows = rows[~fits] if self.is_ordered else rows
        return covered

    @property
    def is_ordered(self) -> bool:
        return bool(self.rules) and self.view.is_ordered(self.rules[0].head.predicate)

    def atom(self, case: int) -> Atom:
        """What the model derives of a case or, where it says nothing, fails to."""
        defines, prediction = self.model.header.defines, self.predictions[case]
        value = () if self.table is None else (defines.open_atom.terms[1] if prediction is None else prediction,)
        return Atom(defines.name, (*self.keys[case], *value))


def subject_of(model: SavedModel, knowledge: Knowledge) -> Subject:
    defines = model.header.defines
    if model.is_distribution:
        return Subject(model, knowledge, knowledge, "row", [], [], [])
    if model.header.is_of_table:
        return _rows(model, knowledge)
    if model.header.learner != "associations" and any(
        knowledge.defines(each) and len(knowledge.relation(each)) for each in (defines._replace(label="pos"), defines)
    ):
        return _examples(model, knowledge)
    view = model.applied_to(knowledge)
    facts = list(zip(*map(view.dictionary.decode_all, view.relation(defines).columns), strict=True))
    facts.sort(key=str)
    return Subject(model, knowledge, view, "derived fact", facts, ["true"] * len(facts), [None] * len(facts))


def column_values(table: Table, header: str | None) -> list[Value | None]:
    """None for an empty cell, and for every row if there is no such column."""
    if header is None or (column := table.column(header)) is None:
        return [None] * len(table)
    cells = table.cells(column)
    values = [*cells.values, None]
    return [values[code] for code in np.where(cells.filled, cells.codes, -1).tolist()]


def _rows(model: SavedModel, knowledge: Knowledge) -> Subject:
    predicted: dict[Value, Value] = model.predict(knowledge)  # type: ignore[assignment]
    view = model.applied_to(knowledge)
    table = view.catalog.focus
    assert table
    keys = view.dictionary.decode_all(table.row_codes(view.dictionary))
    predictions, truths = [predicted.get(key) for key in keys], column_values(table, model.header.target)
    if model.header.regresses:
        truths = [None if isinstance(each, str) else each for each in truths]
    return Subject(model, knowledge, view, "row", [(key,) for key in keys], predictions, truths, table)


def _examples(model: SavedModel, knowledge: Knowledge) -> Subject:
    """The same examples that `evaluate` scores, and as there the model sees none of them."""
    defines = model.header.defines
    cases = ExampleCases(knowledge, defines, 0)
    with hushed():
        columns = relational_task(knowledge, defines, seed=0).examples.columns
    view = model.applied_to(knowledge.view(hide=statements_of(knowledge, defines)))
    keys = list(zip(*map(view.dictionary.decode_all, columns), strict=True))
    predictions = cases.predict(model, np.arange(len(keys)))
    return Subject(model, knowledge, view, "example", keys, predictions, cases.truths, notes=cases.notes)
