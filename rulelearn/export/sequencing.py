"""Rules for a system that runs a body from left to right, and knows no first match."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Literal,
    Negation,
    Rule,
    Variable,
    outer_variables,
    variables,
)


def in_running_order(
    body: Sequence[Literal], given: Iterable[Variable] = ()
) -> Iterator[tuple[Literal, frozenset[Variable]]]:
    """Each literal with the variables bound before it. A test waits for its inputs, and a computation for the tests."""
    bound, pending = frozenset(given), list(body)
    outer = bound.union(outer_variables(*body))
    while pending:
        ready = [each for each in pending if _can_run(each, bound, outer)]
        literal = next((each for each in ready if bound.issuperset(outer_variables(each))), ready[0])
        yield literal, bound
        pending.remove(literal)
        bound = bound.union(outer_variables(literal))


def _can_run(literal: Literal, bound: frozenset[Variable], outer: frozenset[Variable]) -> bool:
    match literal:
        case Atom():
            return True
        case Comparison(left, "=", right) if isinstance(left, Variable) and bound.issuperset(variables(right)):
            return True
        case Comparison(left, "=", Variable()):
            return bound.issuperset(variables(left))
        case Aggregate(Variable(), "="):
            return bound >= outer.intersection(variables(*literal.terms, *literal.body))
    return bound >= outer.intersection(variables(literal))


def without_first_match(rules: Sequence[Rule], fires: str, overruled: str) -> Iterator[Rule]:
    """Ordered rules as plain ones, with two new predicates of these names."""
    for place, rule in enumerate(rules, 1):
        key = rule.head.terms[:-1]
        yield replace(rule, body=(*rule.body, Negation(Atom(overruled, (*key, place)))))
    for place, rule in enumerate(rules, 1):
        yield replace(rule, head=Atom(fires, (*rule.head.terms[:-1], place)))
    key, earlier = rules[0].head.predicate.open_atom.terms[:-1], Variable("Earlier")
    for place in range(1, len(rules) + 1):
        yield Rule(Atom(overruled, (*key, place)), (Atom(fires, (*key, earlier)), Comparison(earlier, "<", place)))
