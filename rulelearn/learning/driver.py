"""From a knowledge base to a model: find the target, set the task, run the learner, assemble the text."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any

from rulelearn import progress
from rulelearn.errors import Origin, SettingError, TaskError, did_you_mean, warn
from rulelearn.files import read_text
from rulelearn.knowledge import Knowledge
from rulelearn.knowledge.grounding import unknown_choices
from rulelearn.language.parser import parse_program
from rulelearn.language.syntax import Predicate, Rule
from rulelearn.learners.contract import Hypothesis, Learner
from rulelearn.learners.registry import find_learner
from rulelearn.learners.rules.relations import learn_program
from rulelearn.learners.settings import Setting, named_columns, parse_settings
from rulelearn.learning.abilities import require_weights, with_task
from rulelearn.learning.pinning import learn_around, split_pinned
from rulelearn.learning.uncovered import fits_badly, what_was_searched
from rulelearn.models.assembly import assemble, assemble_groups
from rulelearn.models.model import SavedModel
from rulelearn.models.predictor_inputs import reading_of
from rulelearn.search.budget import Run
from rulelearn.sources.table import Column, Table
from rulelearn.sources.text import Mask
from rulelearn.tasks.attributes import Floats, Numeric
from rulelearn.tasks.declarations import Declarations, declarations_for, declared_target, with_declared_helpers
from rulelearn.tasks.graph_relations import graph_task
from rulelearn.tasks.regression import holds_quantities, regression_task, with_numbers
from rulelearn.tasks.relational import RelationalTask, relational_task
from rulelearn.tasks.row_order import in_own_order
from rulelearn.tasks.selection import is_linked, is_timed
from rulelearn.tasks.tabular import TabularTask, rows_task, tabular_task
from rulelearn.tasks.targets import ColumnTarget, only_table
from rulelearn.tasks.type_listing import type_listing
from rulelearn.tasks.weights import weighted

if TYPE_CHECKING:
    from rulelearn.learning.databases import DatabaseTask

SEED = Setting(0, "fixes every random choice", least=0)
_TIMEOUT = Setting(math.inf, "seconds after which the best model so far is returned", least=0)
_BASELINES = ("majority", "chance")
"""These read no attribute, so none is searched for."""
_CUT_SHORT = "{} ended the search: this is the best model so far, and another run may differ"


def run_of(seed: int, timeout: float | None) -> Run:
    seconds = math.inf if timeout is None else _TIMEOUT.read("timeout", timeout)
    return Run(SEED.read("seed", seed), time.monotonic() + seconds)


def learn(
    knowledge: Knowledge,
    *,
    target: str | None = None,
    learner: str = "rules",
    settings: Mapping[str, object] = {},
    bias: Path | None = None,
    pin: Path | None = None,
    use: Sequence[str] = (),
    ignore: Sequence[str] = (),
    as_of: str | None = None,
    outcome: Sequence[str] = (),
    seed: int = 0,
    timeout: float | None = None,
    weights: Floats | None = None,
    examples: Mask | None = None,
    stop: Event | None = None,
) -> SavedModel:
    """Learn a model of a column or a predicate. The values of `settings` may be text.

    `weights` has one for each row of the target's table. A row of weight 2 counts as two, and one of 0 as none.
    A row that is not among the `examples` is only history. Setting `stop` ends the search with the best so far.
    """
    knowledge, method = knowledge.as_loaded(), find_learner(learner)
    chosen = parse_settings(method.settings, settings, learner)
    if weights is not None:
        require_weights(method)
    if unknown := unknown_choices(knowledge):
        hint = "give them with --examples FILE, or in Python to learn_probabilities"
        raise TaskError("a probability marked t(_) is learned from examples of evidence", unknown[0].origin, hint)
    job = _Job(method, chosen, replace(run_of(seed, timeout), stop=stop), use, ignore, as_of, outcome)
    if method.fit_graph:
        return job.learn_graph(knowledge, target, bias, pin)
    declared = declarations_for(knowledge, bias)
    if target is None and method.fit_rows and not (declared or pin or _has_examples(knowledge)):
        _check_time(as_of, outcome, None)
        return job.learn_rows(knowledge)
    goal = declared_target(knowledge, target, declared)
    _check_time(as_of, outcome, goal)
    if isinstance(goal, Predicate):
        _check_not_for_rows(goal, weights is not None, method.task(chosen) == "regress")
    if isinstance(goal, Predicate) and method.fit_relation:
        return job.learn_relation(knowledge, goal, declared, pin)
    if pin:
        raise TaskError("rules can be pinned only where a relation is learned", hint="edit the saved model instead")
    if not (method.fit_table or method.fit_numbers):
        takes = "takes no target" if method.fit_rows else f"learns a relation, and {goal} is a column"
        raise TaskError(f"the {learner} learner {takes}")
    if isinstance(goal, ColumnTarget):
        return job.learn_column(knowledge, goal, weights, examples)
    if method.sequential or named_columns(chosen):
        raise TaskError(f"the {learner} learner predicts a column of a table, and {goal} is a predicate")
    if goal.arity != 1 and method.predictor:
        message = f"the {learner} learner predicts a column or a unary predicate, and {goal} is a relation"
        raise TaskError(message, hint="rules, tree and genetic learn relations")
    return job.learn_predicate(knowledge, goal, declared)


@dataclass(frozen=True)
class _Job:
    """A learner with the user's choices, and a way to run it for each kind of target."""

    method: Learner[Any]
    chosen: Any
    run: Run
    use: Sequence[str]
    ignore: Sequence[str]
    as_of: str | None
    outcome: Sequence[str]

    def learn_relation(
        self, knowledge: Knowledge, goal: Predicate, declared: Declarations | None, pin: Path | None
    ) -> SavedModel:
        def fit(task: RelationalTask) -> Hypothesis:
            assert self.method.fit_relation
            return self.method.fit_relation(task, self.chosen, self.run)

        knowledge = with_declared_helpers(knowledge, declared)
        knowledge, pinned = (
            split_pinned(knowledge, goal, parse_program(read_text(pin), str(pin))) if pin else (knowledge, [])
        )
        task = relational_task(knowledge, goal, use=self.use, ignore=self.ignore, seed=self.run.seed, declared=declared)
        found = learn_around(pinned, task, fit) if pinned else fit(task)
        if not self.run.is_overdue and fits_badly(found, task, declared):
            progress.notice.info("%s", what_was_searched(task, declared))
        return self._model(knowledge, goal, found)

    def learn_column(
        self, knowledge: Knowledge, goal: ColumnTarget, weights: Floats | None, examples: Mask | None
    ) -> SavedModel:
        columns, chosen = _named_columns(knowledge, goal.table, self.chosen, goal.column)
        is_database = is_linked(knowledge, goal.table)
        if is_database and goal.defines in knowledge.models:
            knowledge = knowledge.view(hide=[goal.defines])  # an earlier model's helpers may have seen later rows
        is_searched = not columns and self.method.name not in _BASELINES
        if (
            database := self._database(knowledge, goal)
            if is_searched and (is_database or is_timed(knowledge, self.as_of, self.outcome))
            else None
        ):
            task = database.task
        else:
            task = tabular_task(knowledge, goal, use=self.use, ignore=[*self.ignore, *self.outcome], columns=columns)
        if examples is not None:
            task = replace(weighted(task, examples.astype(float)), weights=None)
        if weights is not None:
            task = weighted(task, weights)
        chosen = with_task(self.method, chosen, goal.column.header, holds_quantities(*goal))
        if regresses := chosen.task == "regress":
            task = with_numbers(task, *goal)
        if not self.method.sequential:
            task = in_own_order(task)
        if database:
            task = database.with_features(task, regresses, self.run)
        elif is_searched and any(isinstance(x, Numeric) and isinstance(x.origin, str) for x in task.view.attributes):
            task = self._with_parts_of_dates(task, goal, regresses)
        if regresses:
            assert self.method.fit_numbers
            found = self.method.fit_numbers(regression_task(task, *goal), chosen, self.run)
        else:
            assert self.method.fit_table
            found = self.method.fit_table(task, chosen, self.run)
        found = replace(found, notes=(*found.notes, *database.notes)) if database else found
        rows, helpers, history = task.row_predicate, task.view.helpers, database.history if database else None
        return self._model(knowledge, task.defines, found, rows, *goal, regresses, helpers, history)

    def learn_predicate(self, knowledge: Knowledge, goal: Predicate, declared: Declarations | None) -> SavedModel:
        """By a learner that knows only tables."""
        from rulelearn.features.propositionalisation.table import table_of_examples
        from rulelearn.features.propositionalisation.widening import widened

        assert self.method.fit_table
        unary = table_of_examples(knowledge, goal, self.use, self.ignore, declared, learn_program, self.run)
        found = self.method.fit_table(unary.table, with_task(self.method, self.chosen, str(goal), False), self.run)
        whole = replace(found, statements=(*unary.before, *found.statements, *unary.after))
        if goal.arity > 1:
            whole = replace(whole, statements=tuple(widened(whole.statements, goal.arity)))
        return self._model(knowledge, goal, whole, unary.table.row_predicate, helpers=unary.helpers)

    def learn_rows(self, knowledge: Knowledge) -> SavedModel:
        assert self.method.fit_rows
        earlier = [each for each, model in knowledge.models.items() if model.options.get("learner") == self.method.name]
        knowledge = knowledge.view(hide=earlier) if earlier else knowledge
        table = only_table(knowledge, f"with no target the {self.method.name} learner takes")
        implied = None if self.use or self.ignore else self.method.implied
        columns, chosen = _named_columns(knowledge, table, implied(table, self.chosen) if implied else self.chosen)
        task = rows_task(knowledge, table, use=self.use, ignore=self.ignore, columns=columns)
        found = self.method.fit_rows(task if self.method.sequential else in_own_order(task), chosen, self.run)
        assert found.defines
        return self._model(knowledge, found.defines, found, task.row_predicate, None if found.reads is None else table)

    def learn_graph(self, knowledge: Knowledge, target: str | None, bias: Path | None, pin: Path | None) -> SavedModel:
        assert self.method.fit_graph
        _check_time(self.as_of, self.outcome, None)
        if bias or pin:
            hint = "choose relations with --use and --ignore" if bias else "edit the saved model instead"
            raise TaskError(f"the {self.method.name} learner takes no {'bias' if bias else 'pinned rules'}", hint=hint)
        task = graph_task(knowledge.as_graph(), target, self.use, self.ignore)
        found = self.method.fit_graph(task, self.chosen, self.run)
        assert found.defines
        notes = _notes(found, self.run)
        return assemble_groups(task.knowledge, self.method.name, found.defines, found.statements, notes)

    def _database(self, knowledge: Knowledge, goal: ColumnTarget) -> "DatabaseTask":
        from rulelearn.features.database.schema import Schema
        from rulelearn.learning.databases import DatabaseTask

        schema = Schema(knowledge, goal, self.use, self.ignore, self.as_of, self.outcome)
        return DatabaseTask(schema, self.use, self.ignore)

    def _with_parts_of_dates(self, task: TabularTask, goal: ColumnTarget, regresses: bool) -> TabularTask:
        from rulelearn.features.database.generation import with_parts_of_dates
        from rulelearn.features.database.schema import Schema

        return with_parts_of_dates(task, Schema(task.source.knowledge, goal, self.use, self.ignore, None), regresses)

    def _model(
        self,
        knowledge: Knowledge,
        defines: Predicate,
        found: Hypothesis,
        rows: Predicate | None = None,
        table: Table | None = None,
        column: Column | None = None,
        regresses: bool = False,
        helpers: Sequence[Rule] = (),
        history: Callable[[Sequence[Rule]], tuple[str, ...]] | None = None,
    ) -> SavedModel:
        reading = reading_of(found.reads, rows) if rows and found.reads is not None else None
        name, notes = self.method.name, _notes(found, self.run)
        return assemble(
            knowledge, name, defines, found.statements, notes, table, column, reading, regresses, helpers, history
        )


def describe_types(
    knowledge: Knowledge, *, target: str | None, bias: Path | None, use: Sequence[str], ignore: Sequence[str]
) -> str:
    """The types and modes with which a relation would be learned."""
    declared = declarations_for(knowledge, bias)
    goal = declared_target(knowledge, target, declared)
    if not isinstance(goal, Predicate):
        raise TaskError(f"{goal} is a column, and only relations have types", hint="`rulelearn check` shows its table")
    task = relational_task(with_declared_helpers(knowledge, declared), goal, use=use, ignore=ignore, declared=declared)
    return "".join(f"{line}\n" for line in type_listing(task))


def _check_time(as_of: str | None, outcome: Sequence[str], goal: ColumnTarget | Predicate | None) -> None:
    if as_of is not None and not isinstance(goal, ColumnTarget):
        raise SettingError("--as-of hides the later rows of linked tables, so it needs a column as the target")
    if outcome and not isinstance(goal, ColumnTarget):
        raise SettingError("--outcome names columns beside the target, so it needs a column as the target")


def _check_not_for_rows(goal: Predicate, is_weighted: bool, regresses: bool) -> None:
    if is_weighted:
        raise TaskError(f"weights are for the rows of a table, and {goal} is a predicate")
    if regresses:
        raise TaskError(f"a regression predicts a column of numbers, and {goal} is a predicate")


def _has_examples(knowledge: Knowledge) -> bool:
    return any(each.label == "pos" for each in knowledge.predicates())


def _named_columns(
    knowledge: Knowledge, table: Table, chosen: Any, target: Column | None = None
) -> tuple[list[Column], Any]:
    """The columns that the settings name, and the settings with the names of their attributes."""
    columns = {}
    for key, name in named_columns(chosen).items():
        if (column := table.column(name)) is None:
            headers = [each.header for each in table.columns]
            hint = did_you_mean(name, headers) or f"name one of {', '.join(headers[:12])} with --set {key}=COLUMN"
            raise SettingError(f"there is no column {name} for the setting {key}", Origin(table.source), hint)
        if column == target:
            raise SettingError(f"{column.header} is the target, so the setting {key} cannot also name it")
        columns[key] = column
    names = {key: knowledge.catalog.name_of(table, column).name for key, column in columns.items()}
    return list(columns.values()), replace(chosen, **names)


def _notes(found: Hypothesis, run: Run) -> tuple[str, ...]:
    """The learner's notes. A search that ran out of time says so, there and in a warning."""
    if not run.is_overdue:
        return found.notes
    warn(note := _CUT_SHORT.format("Ctrl-C" if run.is_stopped else "the timeout"))
    return (*found.notes, note)
