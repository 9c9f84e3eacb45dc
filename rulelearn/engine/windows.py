"""Windows: each group's members are found and sorted once, however many rows ask about a part of them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from rulelearn.core.ranges import Places
from rulelearn.core.relation import GrowingRelation, Relation
from rulelearn.core.rows import Rows, concatenate, flagged
from rulelearn.core.tuple_set import TupleSet
from rulelearn.engine.aggregates import Aggregation, members_of
from rulelearn.engine.arithmetic import MismatchError, UndefinedError
from rulelearn.engine.faults import Reporter
from rulelearn.engine.goals import Condition, Goal, Lookup, Stored, determined
from rulelearn.engine.pipeline import Pipeline
from rulelearn.engine.series import Limit, Series
from rulelearn.engine.vectors import Calculation, Mask
from rulelearn.errors import Origin
from rulelearn.language.scheduling import names_in
from rulelearn.language.syntax import Aggregate, Variable
from rulelearn.language.windows import Window


@dataclass(frozen=True)
class _Listener(Reporter):
    """Only notes a fault, which is none if its member lies in no window."""

    faults: set[type] = field(default_factory=set)

    @contextmanager
    def reporting(self, origin: Origin | None) -> Iterator[None]:
        try:
            yield
        except (UndefinedError, OverflowError) as error:
            self.faults.add(type(error))


class WindowAggregation:
    """Supplies what an `Aggregation` does, and leaves it to one to say what is wrong with a window."""

    def __init__(
        self, aggregate: Aggregate, window: Window, shared: tuple[str, ...], body: Sequence[Goal], reporter: Reporter
    ) -> None:
        self._aggregate, self._window, self._shared, self._reporter = aggregate, window, shared, reporter
        self._plain = Aggregation(aggregate, shared, body, reporter)
        self._keys = tuple(each.name for each in window.keys)
        assert window.position
        self._position, self._output = window.position, [*window.keys, window.position, *aggregate.terms]
        self._bounds = [each for each in body if isinstance(each, Condition) and each.comparison not in window.members]
        self._body = [each for each in body if each not in self._bounds]
        self._listener = _Listener(reporter.rule, reporter.dictionary, reporter.warned, reporter.is_learned)
        self._asked = TupleSet(len(self._keys))
        self._series: list[Series] = []
        self._groups = GrowingRelation(len(self._keys) + 2)
        """A group's keys, the series that holds it, and its number there."""

    def stored(self) -> None:
        return None

    def supply(self, key_columns: tuple[int, ...], keys: Rows) -> Sequence[Relation]:
        questions = TupleSet(len(self._shared)).add(keys[: len(self._shared)])
        group_keys = questions[[self._shared.index(name) for name in self._keys]]
        self._sort(self._asked.add(group_keys))
        if any(map(self._reporter.would_report, self._listener.faults)):
            self._report_members(questions, group_keys)
        series, groups = self._locate(group_keys)
        parts = [
            self._answer(self._series[each], flagged(questions, series == each), groups[series == each])
            for each in np.flatnonzero(np.bincount(series))
        ]
        return [Relation(concatenate(parts, len(self._shared) + 1))]

    @cached_property
    def _pipeline(self) -> Pipeline:
        return Pipeline(self._body, self._output, self._listener, self._keys)

    def _sort(self, keys: Rows) -> None:
        if count := keys.shape[1]:
            members = members_of(self._pipeline, keys, 1 + len(self._aggregate.terms))
            places = np.array([np.full(count, len(self._series)), np.arange(count)], np.int32)
            fixed = determined([*self._keys, *names_in(*self._aggregate.terms)], self._body)
            may_repeat = self._position.name not in fixed
            self._series.append(Series(self._aggregate, members, self._reporter.dictionary, may_repeat))
            self._groups.add_distinct(np.concatenate([keys, places]))
            self._groups.advance()

    def _locate(self, keys: Rows) -> Places:
        found = np.empty((2, keys.shape[1]), np.int64)
        for part in self._groups.known():
            index = part.index(tuple(range(len(keys))))
            asking, matches = index.matches(keys)
            found[:, asking] = index.columns[-2:, matches]
        return found

    def _answer(self, series: Series, questions: Rows, groups: Places) -> Rows:
        if not series.can_answer:
            return self._plain.work_out(questions)
        limits, overflowed = self._limits(questions)
        starts, stops, is_faulty = series.ranges(groups, limits)
        self._plain.work_out(flagged(questions, is_faulty & overflowed))
        self._report_windows(flagged(questions, is_faulty))
        with self._reporter.reporting(self._aggregate.origin):
            answered, results = series.reduce(starts, stops)
        return np.concatenate([flagged(questions, answered), results[None]])

    def _limits(self, questions: Rows) -> tuple[list[Limit], Mask]:
        columns, size = dict(zip(self._shared, questions, strict=True)), questions.shape[1]
        limits, overflowed = [], np.zeros(size, np.bool_)
        for operator, limit in self._window.bounds:
            calculation = Calculation(columns, size, self._reporter.dictionary)
            values = calculation.compute(limit)
            limits.append(Limit(operator, values, ~(calculation.undefined | calculation.overflowed)))
            overflowed |= calculation.overflowed
        return limits, overflowed

    def _report_windows(self, suspects: Rows) -> None:
        """One at a time, as the first nearly always gives the rule's one warning. A learned rule may never warn."""
        for place in range(suspects.shape[1]):
            if not self._reporter.would_report(MismatchError if place else UndefinedError):
                return
            self._plain.work_out(suspects[:, place : place + 1].copy())

    def _report_members(self, questions: Rows, keys: Rows) -> None:
        """Finds the members again, now with the windows at hand, which excuse a fault that lies outside them."""
        asked = Lookup(tuple(map(Variable, self._shared)), Stored.of(Relation(questions)))
        pipeline = Pipeline(self._body, self._output, self._reporter, self._keys, [asked, *self._bounds])
        for _ in pipeline.run(TupleSet(len(keys)).add(keys)):
            pass
