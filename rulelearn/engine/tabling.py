"""Top-down evaluation with a table for each call, for recursions that take terms apart or count down.

Such a recursion finds a few rows a round for many rounds, where a batch would cost far more than it saves. A call
within the stratum waits on an agenda for each answer, so left recursion ends and no stack grows (Chen and Warren 1996).
"""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from typing import Any, TypeAlias

from rulelearn.core import memory
from rulelearn.core.dictionary import Dictionary
from rulelearn.engine.best_answers import BestAnswers
from rulelearn.engine.bodies import goals_of
from rulelearn.engine.fixpoint import Clause, Environment
from rulelearn.engine.frames import Frame, KeyOf, Link, Procedure, Step
from rulelearn.engine.on_demand import Finder, Row, hidden_places, narrowed, picker
from rulelearn.errors import LimitError
from rulelearn.language.modes import Modes
from rulelearn.language.optima import Optimum
from rulelearn.language.scheduling import Call
from rulelearn.language.syntax import Predicate, Rule

_Resume: TypeAlias = Callable[[Any, Row], None]

_TASKS_A_REVIEW = 128
_BYTES_A_TASK = 300
_WORK_A_STEP = 10
"""A step here takes about as long as so many combinations of facts in a batch, which is what `Limits.work` counts."""


class _Table:
    __slots__ = ("answers", "waiting")

    def __init__(self) -> None:
        self.answers: dict[Row, None] = {}
        self.waiting: list[tuple[_Resume, Frame]] | None = []
        """None once it is complete."""


class Tabling:
    """The calls to one stratum. Those to a lower one are answered in full, so negation sees no partial table."""

    def __init__(
        self,
        stratum: Collection[Predicate],
        clauses_of: Callable[[Predicate], Sequence[Clause]],
        optimum_of: Callable[[Predicate], Optimum | None],
        modes: Modes,
        environment: Environment,
        dictionary: Dictionary,
    ) -> None:
        self._stratum, self._clauses_of, self._modes = stratum, clauses_of, modes
        self._optimum_of, self._environment, self._dictionary = optimum_of, environment, dictionary
        self._tables: dict[Call, dict[Row, _Table]] = {}
        self._starts: dict[Call, _Resume] = {}
        self._agenda: deque[tuple[_Resume, Any, Row]] = deque()
        self._unfinished: list[_Table] = []
        self._rules: dict[_Resume, Rule] = {}
        self._round = 0

    def finder(self, call: Call) -> Finder:
        if (wider := self._modes.passed_on(call)) != call:
            return narrowed(self.finder(wider), wider, call)
        tables, start = self._entry(call)

        def find(key: Row) -> Iterable[Row]:
            if (table := tables.get(key)) is None:
                self._unfinished.append(table := tables.setdefault(key, _Table()))
                start(table, key)
                self._run(call)
            return table.answers

        return find

    @cached_property
    def _best_answers(self) -> BestAnswers:
        return BestAnswers({each: self._clauses_of(each) for each in self._stratum}, self._dictionary)

    def _entry(self, call: Call) -> tuple[dict[Row, _Table], _Resume]:
        """The call's tables, and what runs its clauses for a new one. They are compiled when first run."""
        if call not in self._starts:
            compiled: list[tuple[Frame, Step]] = []

            def start(table: _Table, key: Row) -> None:
                if not compiled:
                    compiled.extend([self._compile(each, call) for each in self._clauses_of(call.predicate)])
                for rest, first in compiled:
                    first([table, *key, *rest])

            self._tables[call], self._starts[call] = {}, start
        return self._tables[call], self._starts[call]

    def _compile(self, clause: Clause, call: Call) -> tuple[Frame, Step]:
        head, environment, push = clause.head, self._environment, self._agenda.append
        ordered = self._modes.schedule(Rule(head, clause.body), call).ordered
        reporter = environment.reporter(clause.written)
        _, *goals = goals_of([head, *ordered], environment.source, environment.has_repeats, reporter)

        def suspend(inner: Call, key_of: KeyOf, into: slice) -> Link | None:
            is_own = inner.predicate in self._stratum
            return (lambda then: self._calling(inner, key_of, into, then, clause.written)) if is_own else None

        given = [head.terms[column] for column in call.key_columns]
        procedure = Procedure(given, [goal for some in goals for goal in some], reporter, suspend)
        row_of = procedure.reader([term for column, term in enumerate(head.terms) if column not in call.key_columns])

        optimum = self._optimum_of(call.predicate)
        is_best = optimum and self._best_answers.judge(optimum, call)

        def answer(frame: Frame) -> None:
            table, row = frame[0], row_of(frame)
            if row not in table.answers and (is_best is None or is_best(table.answers, row, self._round)):
                table.answers[row] = None
                for resume, waiting in table.waiting:
                    push((resume, waiting, row))

        return procedure.template[procedure.given.stop :], procedure.ending_in(answer)

    def _calling(self, call: Call, key_of: KeyOf, into: slice, then: Step, rule: Rule) -> Step:
        if (wider := self._modes.passed_on(call)) != call:
            return self._comparing(call, wider, key_of, into, then, rule)
        (tables, start), push, unfinished = self._entry(call), self._agenda.append, self._unfinished

        def resume(frame: Frame, row: Row) -> None:
            frame[into] = row
            then(frame)

        def step(frame: Frame) -> None:
            key, frame = key_of(frame), frame.copy()
            if (table := tables.get(key)) is None:
                table = tables[key] = _Table()
                unfinished.append(table)
                push((start, table, key))
            if table.waiting is not None:
                table.waiting.append((resume, frame))
            for row in table.answers:
                push((resume, frame, row))

        self._rules[resume] = self._rules[start] = rule
        return step

    def _comparing(self, call: Call, wider: Call, key_of: KeyOf, into: slice, then: Step, rule: Rule) -> Step:
        """Calls for the best value in place of the given one. Its answers come at the end of a longer frame."""
        in_key, in_row = hidden_places(wider, call)

        def compare(frame: Frame) -> None:
            frame, row = frame[: -len(room)], frame[-len(room) :]
            if row.pop(in_row) == key_of(frame)[in_key]:
                frame[into] = row
                then(frame)

        room = [0] * (call.predicate.arity - len(wider.key_columns))
        others = picker([each for each in range(len(call.key_columns)) if each != in_key])
        calling = self._calling(wider, lambda frame: others(key_of(frame)), slice(-len(room), None), compare, rule)
        return lambda frame: calling([*frame, *room])

    def _run(self, call: Call) -> None:
        agenda, take, size = self._agenda, self._agenda.popleft, self._dictionary.size
        rounds = left_in_round = 0
        while agenda:
            for _ in range(_TASKS_A_REVIEW):
                if not left_in_round:
                    if not (left_in_round := len(agenda)):
                        break
                    self._round = rounds = rounds + 1
                left_in_round -= 1
                resume, frame, row = take()
                resume(frame, row)
            else:
                self._review(call, rounds, self._dictionary.size - size + len(self._unfinished), self._rules[resume])
        for table in self._unfinished:
            table.waiting = None
        self._unfinished.clear()

    def _review(self, call: Call, rounds: int, made: int, rule: Rule) -> None:
        """No test shows that such a recursion ends. One with an argument bound has the benefit of the doubt."""
        memory.require(_BYTES_A_TASK * _TASKS_A_REVIEW)
        work = self._environment.limits.work
        most = work // 2 if call.key_columns else work // _WORK_A_STEP
        if rounds > work // _WORK_A_STEP or made > most or len(self._agenda) > work // 2:
            message = f"a rule for {rule.head.predicate} is still making new terms or calls, with no end in sight"
            advice = "add a test that ends it" if call.key_columns else f"call {call.predicate} with an argument bound"
            raise LimitError(message, rule.origin, f"{advice}, or raise --max-work")
