"""Rules that start from changed rows, and find the heads that the change may give or take."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulelearn.engine.fixpoint import Clause
from rulelearn.language.scheduling import names_in
from rulelearn.language.syntax import Aggregate, Atom, Negation, Predicate, Variable, outer_variables


class DeltaRule(NamedTuple):
    pivot: Atom
    """Takes only the changed rows, and binds its variables before the rest runs."""
    rest: Clause
    is_negated: bool = False
    """Whether it is rows that go which make the rule hold, and rows that come which make it fail."""


def delta_rules(clause: Clause) -> Iterator[DeltaRule]:
    """One for each atom outside braces. A negation stays in the body, since with a `_` other rows may match it too."""
    for place, literal in enumerate(clause.body):
        if isinstance(literal, Atom):
            yield DeltaRule(literal, clause._replace(body=clause.body[:place] + clause.body[place + 1 :]))
        elif isinstance(literal, Negation):
            yield DeltaRule(literal.atom, clause, is_negated=True)


def group_rules(clause: Clause, aggregate: Aggregate) -> tuple[Atom, list[DeltaRule]]:
    """An atom of the variables that name a group, and rules for at least the groups that gain or lose a member."""
    joined = tuple(each for each in aggregate.body if isinstance(each, Atom))
    shared = names_in(*joined) & names_in(*outer_variables(*clause.body))
    group = Atom("group", tuple(map(Variable, sorted(shared))))
    members = clause._replace(head=group, body=joined)
    negated = [DeltaRule(each.atom, members, True) for each in aggregate.body if isinstance(each, Negation)]
    return group, [*delta_rules(members), *negated]


def closed_over(clauses: Sequence[Clause]) -> Predicate | None:
    """The edges, if the clauses define nothing but their transitive closure, on whichever side they recurse."""
    if len(clauses) != 2 or clauses[0].head.predicate != clauses[1].head.predicate:
        return None
    base, step = sorted(clauses, key=lambda each: len(each.body))
    path = base.head.predicate
    match base.body, step.body:
        case [Atom() as edge], [Atom() as first, Atom() as second] if edge.predicate != path:
            is_copy = len(names_in(edge)) == len(edge.terms) == 2 and edge.terms == base.head.terms
            is_recursive = {first.predicate, second.predicate} in ({path}, {path, edge.predicate})
            if is_copy and is_recursive and (_chains(step.head, first, second) or _chains(step.head, second, first)):
                return edge.predicate
    return None


def _chains(head: Atom, first: Atom, second: Atom) -> bool:
    (start, middle), (onward, end) = first.terms, second.terms
    return middle == onward and head.terms == (start, end) and len(names_in(first, second)) == 3


def paths_through(edge: Predicate, clause: Clause) -> list[DeltaRule]:
    """For a transitive closure: all paths through an edge at once, where its own rules take a round for each step."""
    start, tail, tip, end = map(Variable, "ABCD")

    def path(*terms: Variable) -> Atom:
        return Atom(clause.head.name, terms, clause.head.label)

    pivot, before, after = Atom(edge.name, (tail, tip), edge.label), path(start, tail), path(tip, end)
    return [
        DeltaRule(pivot, clause._replace(head=path(start, end), body=(before, after))),
        DeltaRule(pivot, clause._replace(head=path(tail, tip), body=())),
        DeltaRule(pivot, clause._replace(head=path(start, tip), body=(before,))),
        DeltaRule(pivot, clause._replace(head=path(tail, end), body=(after,))),
    ]
