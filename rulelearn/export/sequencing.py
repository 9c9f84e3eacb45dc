"""Rules for a system that runs a body from left to right, and knows no first match."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from rulelearn.language.scheduling import Call
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Compound,
    Expression,
    Literal,
    Negation,
    Predicate,
    Rule,
    Variable,
    outer_variables,
    variables,
)


def in_running_order(
    body: Sequence[Literal], given: Iterable[Variable] = (), allows: Callable[[Call], bool] = lambda _: True
) -> Iterator[tuple[Literal, frozenset[Variable]]]:
    """Each literal with the variables bound before it. A test waits for its inputs, and a computation for the tests."""
    bound, pending = frozenset(given), list(body)
    outer = bound.union(outer_variables(*body))
    while pending:
        ready = [each for each in pending if _can_run(each, bound, outer, allows)] or pending
        literal = next((each for each in ready if bound.issuperset(outer_variables(each))), ready[0])
        yield literal, bound
        pending.remove(literal)
        bound = bound.union(outer_variables(literal))


def _can_run(
    literal: Literal, bound: frozenset[Variable], outer: frozenset[Variable], allows: Callable[[Call], bool]
) -> bool:
    match literal:
        case Atom():
            return allows(
                Call(literal.predicate, tuple(at for at, it in enumerate(literal.terms) if _is_ground(it, bound)))
            )
        case Comparison(is_test=True):
            pass
        case Comparison(left, "=", right) if isinstance(left, Variable) and _is_ground(right, bound):
            return True
        case Comparison(left, "=", Variable()):
            return _is_ground(left, bound)
        case Aggregate(Variable(), "="):
            return bound >= outer.intersection(variables(*literal.terms, *literal.body))
    return bound >= outer.intersection(variables(literal))


def _is_ground(part: Expression, bound: frozenset[Variable]) -> bool:
    if isinstance(part, Compound):
        return all(_is_ground(each, bound) for each in part.arguments)
    return part in bound if isinstance(part, Variable) else bound.issuperset(variables(part))


def least_keys(predicate: Predicate, is_safe: Callable[[Call], bool]) -> list[tuple[int, ...]]:
    """Each set of arguments that is enough to bind, and has no smaller one in it."""
    columns = range(predicate.arity)
    if is_safe(Call(predicate, ())):
        return [()]
    needed = {each for each in columns if not is_safe(Call(predicate, tuple(it for it in columns if it != each)))}
    optional = [each for each in columns if each not in needed]
    found: list[tuple[int, ...]] = []
    for size in range(len(optional) + 1):
        keys = (tuple(sorted(needed.union(more))) for more in combinations(optional, size))
        if not (untried := [each for each in keys if not any(set(each).issuperset(it) for it in found)]):
            break
        found += [each for each in untried if is_safe(Call(predicate, each))]
    return found or [tuple(columns)]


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
