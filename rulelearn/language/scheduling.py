"""An order in which a flat body can run one binding at a time, if there is one."""

from collections.abc import Callable, Iterator, Sequence, Set
from typing import NamedTuple

from rulelearn.language.builtins import IN_WRITTEN_ORDER
from rulelearn.language.flattening import CELL
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Expression,
    Literal,
    Negation,
    Predicate,
    Term,
    Variable,
    outer_variables,
    variables,
)

_TEST, _EQUATION, _JOIN, _BUILD, _CALL, _BLIND_CALL, _WAITING = range(7)


class Call(NamedTuple):
    """A predicate, and the arguments that its caller knows."""

    predicate: Predicate
    key_columns: tuple[int, ...]


class Schedule(NamedTuple):
    ordered: list[Literal]
    left: list[Literal]
    """Those that nothing makes ready."""
    bound: set[str]
    calls: list[Call]
    """All that the ordered ones make."""


def names_in(*parts: Expression | Literal) -> frozenset[str]:
    return frozenset(variable.name for variable in variables(*parts))


def bound_columns(terms: Sequence[Term], bound: Set[str]) -> tuple[int, ...]:
    return tuple(place for place, term in enumerate(terms) if not isinstance(term, Variable) or term.name in bound)


def assignment(comparison: Comparison, bound: Set[str]) -> tuple[str, Expression] | None:
    """The variable that it binds and its value, if it is an equation with just that side unknown."""
    if comparison.operator == "=" and not comparison.is_test:
        for lone, other in ((comparison.left, comparison.right), (comparison.right, comparison.left)):
            if isinstance(lone, Variable) and lone.name not in bound and names_in(other) <= bound:
                return lone.name, other
    return None


class Scheduler:
    """Whatever narrows the bindings goes first, so a guard works wherever it stands.

    A call that may never end keeps its place after what was written before it. So it has at least the arguments
    bound that Prolog would give it.
    """

    def __init__(self, allows: Callable[[Call], bool], may_be_endless: Callable[[Predicate], bool]) -> None:
        self._allows, self._may_be_endless = allows, may_be_endless

    def schedule(self, body: Sequence[Literal], given: Set[str], head: Sequence[Term] = ()) -> Schedule:
        outer = given | names_in(*head, *outer_variables(*body))
        found = Schedule([], list(body), set(given), [])
        while ready := list(self._ready(found, outer)):
            _, place, calls = min(ready)
            found.ordered.append(literal := found.left.pop(place))
            found.bound.update(each.name for each in outer_variables(literal))
            found.calls.extend(calls)
        return found

    def _ready(self, found: Schedule, outer: Set[str]) -> Iterator[tuple[int, int, list[Call]]]:
        for place, literal in enumerate(found.left):
            if ranked := self._ranked(literal, found.bound, outer):
                may_wait = isinstance(literal, Atom) and literal.predicate in IN_WRITTEN_ORDER
                waits = may_wait and (names_in(literal) - found.bound) & names_in(*found.left[:place])
                yield _WAITING if waits else ranked[0], place, ranked[1]
                if ranked[0] == _TEST:
                    return

    def _ranked(self, literal: Literal, bound: Set[str], outer: Set[str]) -> tuple[int, list[Call]] | None:
        match literal:
            case Comparison() if names_in(literal) <= bound:
                return _TEST, []
            case Comparison():
                return (_EQUATION, []) if assignment(literal, bound) else None
            case Aggregate():
                shared = names_in(*literal.terms, *literal.body) & outer
                takes_result = names_in(literal.left) <= bound or assignment(
                    Comparison(literal.left, literal.operator, 0), bound
                )
                if not (shared <= bound and takes_result):
                    return None
                inner = self.schedule(literal.body, shared)
                return (_JOIN, inner.calls) if not inner.left and names_in(*literal.terms) <= inner.bound else None
        atom = literal.atom if isinstance(literal, Negation) else literal
        call, names = Call(atom.predicate, bound_columns(atom.terms, bound)), names_in(atom)
        if (isinstance(literal, Negation) and not names <= bound) or not self._allows(call):
            return None
        if atom.label == CELL:
            return (_TEST if 0 in call.key_columns else _BUILD), []
        if self._may_be_endless(call.predicate):
            return (_CALL if call.key_columns else _BLIND_CALL), [call]
        return (_TEST if names <= bound else _JOIN if names & bound else _CALL), [call]
