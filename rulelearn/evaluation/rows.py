"""The rows of a table as cases to train and test on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from rulelearn.errors import Origin, TaskError, did_you_mean, warn
from rulelearn.evaluation.cases import Firing, Outcome, chances_of
from rulelearn.evaluation.folds import Numbers
from rulelearn.evaluation.ranking import Chances
from rulelearn.evaluation.scorecards import scorecard_of
from rulelearn.knowledge import Knowledge
from rulelearn.models.fingerprint import Overlap
from rulelearn.models.model import SavedModel
from rulelearn.models.provenance import overlap
from rulelearn.sources.catalog import Catalog
from rulelearn.sources.options import TableOptions
from rulelearn.sources.table import Column, Table
from rulelearn.tasks.attributes import Floats
from rulelearn.tasks.regression import numbers_to_predict
from rulelearn.tasks.row_order import row_ranks
from rulelearn.tasks.selection import is_linked
from rulelearn.tasks.targets import ColumnTarget
from rulelearn.values import Value


class RowCases:
    """The rows that have a value in the target column: a number, if it is scored as a quantity."""

    noun = "row"
    lacks: Sequence[str] = ()

    def __init__(self, knowledge: Knowledge, target: ColumnTarget, regresses: bool = False) -> None:
        self._knowledge, (self._table, self._column) = knowledge, target
        cells = self._table.cells(self._column)
        if not cells.filled.any():
            raise TaskError(f"no row has a value in {self._column.header}", Origin(self._table.source))
        self._regresses = regresses
        self._rows = np.flatnonzero(numbers_to_predict(*target) if regresses else cells.filled)
        self._keys = self._table.row_codes(knowledge.dictionary)[self._rows]
        self.name, self.target = self._column.header, self._column.header
        if any(table.column(self.target) for table in knowledge.catalog.tables if table is not self._table):
            self.target = str(target)
        self.truths: Sequence[Value] = [cells.values[code] for code in cells.codes[self._rows].tolist()]
        unknown = len(self._table) - len(self._rows)
        lacking = self.name if len(self._rows) == cells.filled.sum() else f"number in {self.name}"
        self.notes: Sequence[str] = [f"Rows with no {lacking} are not scored: {unknown}."] if unknown else []

    def dealing_order(self, ignore: Sequence[str]) -> Numbers:
        return np.argsort(row_ranks(self._table, [self._table.column(name) for name in ignore])[self._rows])

    def groups(self, name: str) -> Numbers:
        column = named_column(self._table, name, "to group by")
        if column == self._column:
            raise TaskError(f"{column.header} is the target, so it cannot also name the groups")
        cells = self._table.cells(column)
        if len(empty := self._rows[~cells.filled[self._rows]]):
            raise TaskError(f"the group {column.header} is empty in this row", self._table.origin(int(empty[0])))
        return np.unique(cells.codes[self._rows], return_inverse=True)[1]

    def moments(self, as_of: str | None, outcomes: Sequence[str]) -> tuple[str, Floats] | None:
        """What dates the cases, and when each is predicted. None unless each has a moment of its own."""
        knowledge = self._knowledge
        if as_of is None and not (is_linked(knowledge, self._table) or knowledge.corrections):
            return None
        from rulelearn.features.database.timeline import Timeline

        moment = Timeline(knowledge, ColumnTarget(self._table, self._column), as_of, outcomes).moment
        return (moment.name, moment.numbers[self._rows]) if moment and moment.clock else None

    def without(self, held: Numbers) -> Knowledge:
        if not len(held):
            return self._knowledge
        part = self._table.take(np.delete(np.arange(len(self._table)), self._rows[held]))
        tables = tuple(part if table is self._table else table for table in self._knowledge.catalog.tables)
        return self._knowledge.view(catalog=Catalog(tables))

    def read_test(self, sources: Sequence[object], options: TableOptions) -> "RowCases":
        """Each test table takes the place of its namesake. The other tables serve both."""
        view = self._knowledge.view(catalog=Catalog(()))
        view.load(*sources, options=options)
        found = self._counterpart(view.catalog.tables)
        table, brought = self._read_alike(found), [each for each in view.catalog.tables if each is not found]
        others = [each for each in self._knowledge.catalog.tables if each is not self._table]
        kept = [each for each in others if all(each.name != new.name for new in brought)]
        view = view.view(catalog=Catalog((table, *brought, *kept)))
        target = ColumnTarget(table, named_column(table, self.name))
        test = RowCases(view, target, self._regresses)
        test.lacks = [each.header for each in self._table.columns if not table.column(each.header)]
        if brought and kept:
            names = ", ".join(each.name for each in kept)
            test.notes = [*test.notes, f"Tables that the test data lacks are those of the training data: {names}."]
        if table.source == self._table.source and not table.source.startswith("<"):  # frames have no file to compare
            warn("the test table is the training table, so the error is too low", Origin(table.source))
        elif table.key and self._table.key and (shared := np.isin(test._keys, self._keys).sum()):
            warn(f"test rows that have the {table.key.header} of a training row: {shared}", Origin(table.source))
        return test

    def predict(self, model: SavedModel, chosen: Numbers) -> Sequence[Value | None]:
        predicted: dict[Value, Value] = model.predict(self._knowledge)  # type: ignore[assignment]
        return [predicted.get(key) for key in self._knowledge.dictionary.decode_all(self._keys[chosen])]

    def chances(self, model: SavedModel, chosen: Numbers) -> Chances | None:
        return chances_of(model, self._knowledge, self._knowledge.dictionary.decode_all(self._keys[chosen]))

    def overlap(self, model: SavedModel) -> Overlap | None:
        return overlap(model, self._knowledge)

    def outcomes(self, model: SavedModel) -> Iterator[Outcome]:
        predicted: dict[Value, Value] = model.predict(self._knowledge)  # type: ignore[assignment]
        dictionary, truths = self._knowledge.dictionary, dict(zip(self._rows.tolist(), self.truths, strict=True))
        for row, key in enumerate(dictionary.decode_all(self._table.row_codes(dictionary))):
            yield Outcome(key, truths.get(row), predicted.get(key))

    def firings(self, model: SavedModel, chosen: Numbers) -> Iterator[Firing]:
        view, defines = model.applied_to(self._knowledge), model.header.defines
        warn_of_peeking(view, model, self.name)
        keys, truths = self._keys[chosen], view.dictionary.encode_all([self.truths[case] for case in chosen])
        if card := scorecard_of(model):
            for rule in card.rules:
                cases = np.flatnonzero(np.isin(keys, view.solve(rule.body, card.key(rule)).columns[0]))
                labels, places = np.unique(truths[cases], return_inverse=True)
                is_right = np.array([card.is_right(rule, each) for each in view.dictionary.decode_all(labels)], bool)
                yield Firing(rule, cases, is_right[places], False)
            return
        order = np.argsort(keys)
        for rule in view.rules(defines):
            fired = view.solve(rule.body, rule.head.terms).columns
            rows, values = fired[:, np.isin(fired[0], keys)]
            cases = order[np.searchsorted(keys, rows, sorter=order)]
            yield Firing(rule, cases, truths[cases] == values, view.is_ordered(defines))

    def _counterpart(self, tables: Sequence[Table]) -> Table:
        """The test table to predict: the namesake of the training table, or else the only one with the target."""
        loaded = [table for table in tables if table.has_header]
        named = [table for table in loaded if table.name == self._table.name]
        fitting = named or [table for table in loaded if table.column(self.name)] or loaded
        if len(fitting) != 1:
            raise TaskError(f"the test data must have one table with the column {self.name}, and has {len(fitting)}")
        return fitting[0]

    def _read_alike(self, table: Table) -> Table:
        """The test table under the training table's name, with its marks for empty cells and its kind of target."""
        own = self._table
        target = named_column(table, self.name)
        fixed = own.fixed(self._column)
        typed = replace(target, trained=fixed.trained)
        return replace(
            table,
            name=own.name,
            has_short_names=own.has_short_names,
            columns=tuple(typed if each == target else each for each in table.columns),
            declared_key=(table.column(own.key.header) if own.key else None) or table.key,
            missing=tuple(sorted({*table.missing, *own.missing})),
        )


def scored_column(knowledge: Knowledge, model: SavedModel, header: str | None) -> tuple[Knowledge, ColumnTarget]:
    """In the table that `predict` would take, read as it would read it."""
    catalog = model.applied_to(knowledge).catalog
    assert catalog.focus
    column = named_column(catalog.focus, header or model.header.target or "")
    return knowledge.view(catalog=catalog), ColumnTarget(catalog.focus, column)


def warn_of_peeking(view: Knowledge, model: SavedModel, target: str) -> None:
    for claim in map(view.catalog.find, view.dependencies.needed([model.header.defines])):
        is_own = claim and claim.table is view.catalog.focus
        is_history = claim and claim.column and f"{claim.table.name}.{claim.column.name}" in model.header.history
        if (
            claim
            and is_own
            and not is_history
            and (claim.role == "positional" or claim.column == claim.table.column(target))
        ):
            warn(f"the model reads {target}, which it is to predict, so its error may be too low")


def named_column(table: Table, name: str, purpose: str = "to score the predictions against") -> Column:
    if (column := table.column(name)) is None:
        hint = did_you_mean(name, [each.header for each in table.columns])
        raise TaskError(f"there is no column {name} {purpose}", Origin(table.source), hint)
    return column
