"""The depths of proofs that are long and thin, found one binding at a time.

Calls are tabled from the fact down, and the shallowest pending answer is taken up only when no call is left to start.
So each answer is first taken up at its least depth, and the search can end at the fact itself. This is Knuth's
generalisation of Dijkstra's algorithm, for just the calls that are made.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from heapq import heappop, heappush
from itertools import count
from typing import TypeAlias

import numpy as np

from rulelearn.core import memory
from rulelearn.core.relation import Relation
from rulelearn.core.rows import Rows, concatenate
from rulelearn.engine.fixpoint import Clause, Environment
from rulelearn.engine.frames import Frame, KeyOf, Link, Procedure, Step
from rulelearn.engine.goals import Condition, Goal, Lookup
from rulelearn.engine.linear_recursion import is_plain
from rulelearn.engine.on_demand import Finder, OnDemand, Row, probing
from rulelearn.engine.planner import plan
from rulelearn.language.scheduling import Call, names_in
from rulelearn.language.syntax import Atom, Comparison, Literal, Negation, Predicate

_STEPS_A_ROUND = 32
"""So many steps take about as long as one round of batches, which is what a wider search is left to."""
_FIRST_STEPS = 64 * _STEPS_A_ROUND
_ROUNDS_A_REVIEW = 128
_BYTES_A_ROUND = 2000
_MANY_ROWS = 50_000
"""In a larger relation, the rows of a key are counted before they are fetched."""

_Waiting: TypeAlias = tuple[Step, Frame, slice, int]
"""What follows a call, its frame, the slots for an answer, and the depth that the premises so far give the head."""
_Table: TypeAlias = tuple[dict[Row, int], list[_Waiting]]


class _TooWideError(Exception):
    """Batches would be quicker."""


def thin_proof_depths(
    predicate: Predicate, fact: Row, clauses: Mapping[Predicate, Sequence[Clause]], environment: Environment
) -> dict[Predicate, Relation] | None:
    """For each of these predicates, at least its facts in the fact's shortest proofs, with a column for the depth.

    None if there is no proof, if the search is wide, or if a clause does more than join and test what is at hand.
    """

    def is_at_hand(literal: Literal) -> bool:
        if isinstance(literal, Comparison) or (isinstance(literal, Atom) and literal.predicate in clauses):
            return True
        atom = literal.atom if isinstance(literal, Negation) else literal
        return isinstance(atom, Atom) and environment.source(atom.predicate).stored() is not None

    if not all(is_plain(each) and is_at_hand(each) for own in clauses.values() for it in own for each in it.body):
        return None
    search = _Search(clauses, environment)
    with memory.without_collection():
        try:
            return search.depths() if search.proves(Call(predicate, tuple(range(len(fact)))), fact) else None
        except _TooWideError:
            return None
        finally:
            search.forget()


class _Search:
    """A frame has its table in the first slot, and the depth that its premises so far give the head in the last."""

    def __init__(self, clauses: Mapping[Predicate, Sequence[Clause]], environment: Environment) -> None:
        self._clauses, self._environment = clauses, environment
        self._tables: defaultdict[Call, dict[Row, _Table]] = defaultdict(dict)
        self._procedures: defaultdict[Call, list[tuple[Frame, Step]]] = defaultdict(list)
        self._finders: dict[Call, Finder] = {}
        self._calls: list[tuple[Call, list[tuple[Frame, Step]], _Table, Row]] = []
        self._answers: list[tuple[int, int, _Table, Row]] = []
        self._arrivals = count()
        self._steps_left = _FIRST_STEPS

    def proves(self, goal: Call, fact: Row) -> bool:
        calls, answers, rounds, level = self._calls, self._answers, 0, -1
        root = self._tables[goal].setdefault(fact, ({}, []))
        proved = root[0]
        calls.append((goal, self._procedures[goal], root, fact))
        while (calls or answers) and not proved:
            if calls or answers[0][0] > level:
                self._steps_left += _STEPS_A_ROUND
                if not (rounds := rounds + 1) % _ROUNDS_A_REVIEW:
                    memory.require(_BYTES_A_ROUND * _ROUNDS_A_REVIEW)
            if calls:
                starting, calls[:] = calls[:], ()
                for call, procedures, table, key in starting:
                    if not procedures:
                        procedures += [self._compile(each, call) for each in self._clauses[call.predicate]]
                    for rest, first in procedures:
                        first([table, *key, *rest])
                continue
            depth, _, (known, waiting), row = heappop(answers)
            level = max(level, depth)
            if row not in known:
                known[row] = depth
                self._spend(len(waiting))
                for then, frame, into, so_far in waiting[:]:  # those that come meanwhile find the row in the table
                    frame[into], frame[-1] = row, so_far if so_far > depth else depth + 1
                    then(frame)
        return bool(proved)

    def depths(self) -> dict[Predicate, Relation]:
        found: dict[Predicate, list[Rows]] = {each: [] for each in self._clauses}
        for (predicate, key_columns), tables in self._tables.items():
            codes = [
                code
                for key, (known, _) in tables.items()
                for row, depth in known.items()
                for code in (*key, *row, depth)
            ]
            columns = [*key_columns, *(each for each in range(predicate.arity + 1) if each not in key_columns)]
            found[predicate].append(np.array(codes, np.int32).reshape(-1, len(columns)).T[np.argsort(columns)])
        return {
            each: (Relation.distinct if len(parts) > 1 else Relation)(concatenate(parts, each.arity + 1))
            for each, parts in found.items()
        }

    def forget(self) -> None:
        """Tables and steps refer to each other, and would else be left to the collector."""
        for tables in self._tables.values():
            for _, waiting in tables.values():
                waiting.clear()
            tables.clear()
        for procedures in self._procedures.values():
            procedures.clear()
        self._finders.clear()
        self._calls.clear()
        self._answers.clear()

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise _TooWideError

    def _compile(self, clause: Clause, call: Call) -> tuple[Frame, Step]:
        self._spend(_STEPS_A_ROUND)
        given = [clause.head.terms[column] for column in call.key_columns]
        asked = [term for column, term in enumerate(clause.head.terms) if column not in call.key_columns]
        literals = {self._goal(each): each for each in clause.body}
        ordered = plan(list(literals), names_in(*given), sorted(names_in(*asked)))
        goals = [self._counted(goal, literals[goal]) for goal in ordered]
        procedure = Procedure(given, goals, self._environment.reporter(clause.written), self._suspend)
        row_of, answers, arrivals = procedure.reader(asked), self._answers, self._arrivals

        def answer(frame: Frame) -> None:
            if (row := row_of(frame)) not in frame[0][0]:
                heappush(answers, (frame[-1], next(arrivals), frame[0], row))

        return [*procedure.template[procedure.given.stop :], 0 if clause.is_stated else 1], procedure.ending_in(answer)

    def _goal(self, literal: Literal) -> Goal:
        if isinstance(literal, Comparison):
            return Condition(literal)
        if isinstance(literal, Negation):
            terms, source = literal.atom.terms, self._environment.source(literal.atom.predicate)
            return Lookup(terms, source, negated=True, needs=names_in(*terms))
        assert isinstance(literal, Atom)
        is_own, predicate = literal.predicate in self._clauses, literal.predicate
        return Lookup(literal.terms, self._by_key(predicate) if is_own else self._environment.source(predicate))

    def _counted(self, goal: Goal, literal: Literal) -> Goal:
        """Once the planner has seen a relation's rows, they are read through a finder that counts them."""
        return Lookup(literal.terms, self._by_key(literal.predicate)) if isinstance(literal, Atom) else goal

    def _by_key(self, predicate: Predicate) -> OnDemand:
        return OnDemand(predicate, lambda _: True, False, self._finder)

    def _finder(self, call: Call) -> Finder:
        if call not in self._finders:
            stored = self._environment.source(call.predicate).stored() or ()

            def supply(key_columns: tuple[int, ...], keys: Rows) -> Sequence[Relation]:
                large = (part.index(key_columns) for part in stored if len(part) > _MANY_ROWS)
                if any(index.counts(keys)[0] > self._steps_left for index in large):
                    raise _TooWideError
                return stored

            self._finders[call] = partial(self._rows, probing(supply, stored, call.predicate.arity, call.key_columns))
        return self._finders[call]

    def _rows(self, find: Callable[[Row], list[Row]], key: Row) -> Iterable[Row]:
        rows = find(key)
        self._spend(len(rows) or 1)
        return rows

    def _suspend(self, call: Call, key_of: KeyOf, into: slice) -> Link | None:
        return partial(self._calling, call, key_of, into) if call.predicate in self._clauses else None

    def _calling(self, call: Call, key_of: KeyOf, into: slice, then: Step) -> Step:
        tables, procedures, calls = self._tables[call], self._procedures[call], self._calls

        def step(frame: Frame) -> None:
            key, so_far, frame = key_of(frame), frame[-1], frame.copy()
            if (table := tables.get(key)) is None:
                table = tables[key] = ({}, [])
                calls.append((call, procedures, table, key))
            known, waiting = table
            waiting.append((then, frame, into, so_far))
            if known:
                self._spend(len(known))
                for row, depth in known.items():
                    frame[into], frame[-1] = row, max(so_far, depth + 1)
                    then(frame)

        return step
