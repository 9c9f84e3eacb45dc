"""A body compiled to run one binding at a time: a chain of closures, each of which calls the next.

A frame is a list with a slot for each variable and constant. Steps write into it in place.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, TypeAlias

from rulelearn.core.dictionary import LARGEST_CODE
from rulelearn.engine import arithmetic
from rulelearn.engine.faults import Reporter
from rulelearn.engine.goals import Condition, Goal, Lookup
from rulelearn.engine.on_demand import Finder, OnDemand, Row, picker, probing
from rulelearn.language.flattening import CELL
from rulelearn.language.scheduling import Call
from rulelearn.language.syntax import Expression, Operation, Predicate, Term, Variable
from rulelearn.values import Value

Frame: TypeAlias = list[Any]
Step: TypeAlias = Callable[[Frame], None]
Link: TypeAlias = Callable[[Step], Step]
"""Makes a step, given the one that follows it."""
KeyOf: TypeAlias = Callable[[Frame], Row]
Suspender: TypeAlias = Callable[[Call, KeyOf, slice], Link | None]
"""Gives the link for a call that must wait for its answers, or None for any other."""


class Procedure:
    """The first slot of its frames is the caller's own. The values of `given` go into the slots `self.given`."""

    def __init__(self, given: Sequence[Term], goals: Sequence[Goal], reporter: Reporter, suspend: Suspender) -> None:
        self.template: Frame = [None]
        self._reporter, self._dictionary, self._suspend = reporter, reporter.dictionary, suspend
        self._slots: dict[str, int] = {}
        self.given, self._links = self._receive(given)
        for place, goal in enumerate(goals):
            if goal.is_ready(self._slots.keys()):
                self._links += (
                    self._look_up(goal) if isinstance(goal, Lookup) else [self._compare(goal, goals[place + 1 :])]
                )

    def reader(self, terms: Sequence[Term]) -> KeyOf:
        return picker([self._slot(each) for each in terms])

    def ending_in(self, step: Step) -> Step:
        for link in reversed(self._links):
            step = link(step)
        return step

    def _slot(self, term: Term) -> int:
        if isinstance(term, Variable):
            return self._slots[term.name]
        self.template.append(self._dictionary.encode(term))
        return len(self.template) - 1

    def _receive(self, terms: Sequence[Term]) -> tuple[slice, list[Link]]:
        """Slots for a row, and the tests of those of its terms that have a value already."""
        start, tests = len(self.template), list[Link]()
        self.template += [None] * len(terms)
        for slot, term in enumerate(terms, start):
            if not isinstance(term, Variable) or term.name in self._slots:
                tests.append(partial(_same, slot, self._slot(term)))
            elif not term.is_anonymous:
                self._slots[term.name] = slot
        return slice(start, start + len(terms)), tests

    def _look_up(self, goal: Lookup) -> list[Link]:
        source, key_columns = goal.source, goal.key_columns(self._slots.keys())
        if isinstance(source, OnDemand) and source.predicate.label == CELL:
            return self._cell(source.predicate, goal.terms, is_whole_known=0 in key_columns)
        key_of = self.reader([goal.terms[column] for column in key_columns])
        into, tests = self._receive([term for column, term in enumerate(goal.terms) if column not in key_columns])
        if not isinstance(source, OnDemand):
            find: Finder = probing(source.supply, source.stored(), len(goal.terms), key_columns)
        elif waiting := self._suspend(call := Call(source.predicate, key_columns), key_of, into):
            return [waiting, *tests]
        else:
            find = source.finder(call)
        return [partial(_absent, find, key_of) if goal.negated else partial(_each, find, key_of, into), *tests]

    def _cell(self, predicate: Predicate, terms: Sequence[Term], is_whole_known: bool) -> list[Link]:
        (functor, size, _), cell_of, build = predicate, self._dictionary.cell, self._dictionary.build
        if is_whole_known:
            whole, (into, tests) = self._slot(terms[0]), self._receive(terms[1:])
        else:
            parts_of, (into, tests) = self.reader(terms[1:]), self._receive(terms[:1])

        def opened(then: Step) -> Step:
            def step(frame: Frame) -> None:
                if (cell := cell_of(frame[whole])) and cell[0] == functor and len(cell) == size:
                    frame[into] = cell[1:]
                    then(frame)

            return step

        def built(then: Step) -> Step:
            def step(frame: Frame) -> None:
                frame[into.start] = build((functor, *parts_of(frame)))
                then(frame)

            return step

        return [opened if is_whole_known else built, *tests]

    def _compare(self, goal: Condition, later: Sequence[Goal]) -> Link:
        left, operator, right = goal.comparison.left, goal.comparison.operator, goal.comparison.right
        assigned, names = goal.assignment(self._slots.keys()), list(map(Variable, self._slots))
        if assigned and not isinstance(value := assigned[1], Operation):
            self._slots[assigned[0]] = self._slot(value)
            return lambda then: then
        if operator in ("=", "!=") and not (isinstance(left, Operation) or isinstance(right, Operation)):
            return partial(_same if operator == "=" else _different, self._slot(left), self._slot(right))
        on_fault = partial(self._review, goal, cache(partial(self._survival, names, later)), self.reader(names))
        if not assigned:
            return partial(_testing, arithmetic.comparer(operator), self._value(left), self._value(right), on_fault)
        compute, (into, _) = self._value(assigned[1]), self._receive([Variable(assigned[0])])
        return partial(_assigning, compute, self._dictionary.encode, into.start, on_fault)

    def _value(self, expression: Expression) -> Callable[[Frame], Value]:
        if isinstance(expression, Variable):
            slot, decode = self._slots[expression.name], self._dictionary.decode
            return lambda frame: code if (code := frame[slot]) >= 0 else decode(code)
        if not isinstance(expression, Operation):
            return lambda _: expression
        apply, operands = arithmetic.operation(expression), [self._value(each) for each in expression.operands]
        if len(operands) != 2:
            return lambda frame: apply(*[each(frame) for each in operands])
        first, second = operands
        return lambda frame: apply(first(frame), second(frame))

    def _survival(self, names: Sequence[Variable], later: Sequence[Goal]) -> Callable[[Row], bool]:
        """Whether a binding passes those of the later goals that surely end."""
        ending = [each for each in later if not each.may_be_endless]
        rest, survivors = Procedure(names, ending, self._reporter, self._suspend), list[Frame]()
        run = rest.ending_in(survivors.append)

        def survives(row: Row) -> bool:
            survivors.clear()
            run([None, *row, *rest.template[rest.given.stop :]])
            return bool(survivors)

        return survives

    def _review(
        self,
        goal: Condition,
        survival: Callable[[], Callable[[Row], bool]],
        row_of: KeyOf,
        frame: Frame,
        fault: Exception,
    ) -> None:
        """Reports a binding without a result only if no later goal excludes it, as a pipeline does."""
        if self._reporter.would_report(type(fault)) and survival()(row_of(frame)):
            with self._reporter.reporting(goal.comparison.origin):
                raise fault


def _same(first: int, second: int, then: Step) -> Step:
    return lambda frame: then(frame) if frame[first] == frame[second] else None


def _different(first: int, second: int, then: Step) -> Step:
    return lambda frame: then(frame) if frame[first] != frame[second] else None


def _absent(find: Finder, key_of: KeyOf, then: Step) -> Step:
    return lambda frame: then(frame) if next(iter(find(key_of(frame))), None) is None else None


def _each(find: Finder, key_of: KeyOf, into: slice, then: Step) -> Step:
    def step(frame: Frame) -> None:
        for row in find(key_of(frame)):
            frame[into] = row
            then(frame)

    return step


_Reader: TypeAlias = Callable[[Frame], Value]
_OnFault: TypeAlias = Callable[[Frame, Exception], None]


def _testing(
    holds: Callable[[Value, Value], bool], left: _Reader, right: _Reader, on_fault: _OnFault, then: Step
) -> Step:
    def step(frame: Frame) -> None:
        try:
            if not holds(left(frame), right(frame)):
                return None
        except ArithmeticError as fault:
            return on_fault(frame, fault)
        return then(frame)

    return step


def _assigning(compute: _Reader, encode: Callable[[Value], int], slot: int, on_fault: _OnFault, then: Step) -> Step:
    def step(frame: Frame) -> None:
        try:
            value = compute(frame)
        except ArithmeticError as fault:
            return on_fault(frame, fault)
        frame[slot] = value if type(value) is int and 0 <= value <= LARGEST_CODE else encode(value)
        return then(frame)

    return step
