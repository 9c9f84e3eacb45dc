"""A knowledge base whose tables are in an engine. This is all that the interface and the commands call."""

import weakref
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rulelearn.backends.connecting import connect
from rulelearn.backends.connection import Connection, EngineError
from rulelearn.backends.driver import Driver
from rulelearn.backends.narrowing import narrowed
from rulelearn.backends.predicting import in_file_order, row_values, runnable
from rulelearn.backends.results import StoredAnswers, kept
from rulelearn.backends.tables import TableOpener, make_views, positions
from rulelearn.engine.limits import Limits
from rulelearn.errors import SettingError
from rulelearn.knowledge.draft import Resolver
from rulelearn.language.parser import parse_goal
from rulelearn.language.safety import check_safety
from rulelearn.language.syntax import Query, Variable, atoms, outer_variables
from rulelearn.models.model import Predictions, SavedModel
from rulelearn.sources.options import TableOptions
from rulelearn.sql.tables import Stored
from rulelearn.sql.terms import with_marked_terms
from rulelearn.sql.unfolding import unfolded

if TYPE_CHECKING:
    from rulelearn.evaluation.request import Request
    from rulelearn.evaluation.result import Evaluation


class Remote:
    def __init__(
        self, url: str, sources: Iterable[object], options: TableOptions, resolver: Resolver, limits: Limits
    ) -> None:
        if limits.memory is not None:
            hint = "give DuckDB its limit in the URL, as in duckdb::memory:?memory_limit=2GB"
            raise SettingError("an engine keeps its own limit on memory", hint=hint)
        self._connection = connect(url)
        self._closing = weakref.finalize(self, self._connection.close)
        self._unread: list[str] = []
        try:
            self.knowledge = TableOpener(self._connection).open(list(sources), options, resolver)
        except BaseException:
            self.close()
            raise
        self.knowledge.limits = limits

    def close(self) -> None:
        self._closing()

    @property
    def files(self) -> Sequence[Path]:
        return [*self._connection.files, *self.knowledge.files]

    def add_text(self, text: str, source: str = "<text>") -> None:
        self._ready()
        self.knowledge.add_text(text, source)

    def query(self, goal: str | Query) -> StoredAnswers:
        return self.answers([parse_goal(goal) if isinstance(goal, str) else goal])[0]

    def answers(self, goals: Sequence[Query]) -> list[StoredAnswers]:
        """None of the goals runs unless all can."""
        connection, view = self._ready(), self.knowledge
        make_views(view.catalog)
        plain = []
        for goal in goals:
            check_safety(goal)
            plain.append(with_marked_terms(*unfolded(view, goal)))
        if all(each.knowledge is view for each in plain):  # then they can share their work
            views = [narrowed(view, [literal for each in plain for literal in each.goal.body])] * len(plain)
        else:
            views = [narrowed(each.knowledge, each.goal.body) for each in plain]
        with ExitStack() as stack:
            drivers = {each: stack.enter_context(Driver(connection, each)) for each in dict.fromkeys(views)}
            for goal, each, its in zip(goals, plain, views, strict=True):
                drivers[its].check_goal(each.goal.body, _asked(goal), goal.origin)
                view.check_names(atoms(*goal.body))
            found = []
            for goal, each, its in zip(goals, plain, views, strict=True):
                answers = self._answer(drivers[its], each.goal, _asked(goal), [it.name for it in _asked(goal)])
                answers.terms = each.terms
                found.append(answers)
            return found

    def predictions(self, model: SavedModel, columns: Sequence[str]) -> StoredAnswers:
        """Each row's key and value, in the file's order; or each fact that a relational model derives, sorted."""
        connection, defines = self._ready(), model.header.defines
        view, goal = runnable(model, self.knowledge), Query((defines.open_atom,))
        with Driver(connection, view) as driver:
            make_views(view.catalog)
            view.check_names([defines.open_atom])
            if (table := view.catalog.focus) is None:
                return self._answer(driver, goal, _asked(goal), columns)
            found = row_values(driver, defines, table)
        places = positions(table)
        return self._handed_out(in_file_order(connection, found, places) if places else found, columns)

    def predict(self, model: SavedModel) -> Predictions:
        found = self.predictions(model, model.header.arguments)
        if model.header.is_of_table:
            return {row[0]: row[1] for row in found}
        return dict.fromkeys(found, True)

    def evaluate(self, request: "Request") -> "Evaluation":
        from rulelearn.backends.scoring import evaluate

        return evaluate(self._ready(), self.knowledge, request)

    def learn(self, sample: int | None, **choices: Any) -> SavedModel:
        from rulelearn.backends import sampling

        connection = self._ready()
        make_views(self.knowledge.catalog)
        size = sampling.SIZE if sample is None else sample
        return sampling.learn(connection, self.knowledge, size, **choices)

    def _answer(self, driver: Driver, goal: Query, asked: Sequence[Variable], columns: Sequence[str]) -> StoredAnswers:
        return self._handed_out(kept(driver.connection, driver.select(goal.body, asked, goal.origin)), columns)

    def _handed_out(self, table: Stored, columns: Sequence[str]) -> StoredAnswers:
        """Answers may be collected in the middle of another query, so their table waits for the next request."""
        answers = StoredAnswers(self._open, tuple(columns), table)
        weakref.finalize(answers, self._unread.append, table.name)
        return answers

    def _open(self) -> Connection:
        if not self._closing.alive:
            raise EngineError("this knowledge base is closed", hint="read its answers before closing it")
        return self._connection

    def _ready(self) -> Connection:
        connection = self._open()
        while self._unread:
            connection.drop(self._unread.pop())
        return connection


def _asked(goal: Query) -> tuple[Variable, ...]:
    return tuple(dict.fromkeys(outer_variables(*goal.body)))
