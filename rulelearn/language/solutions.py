"""Which aggregates range over every solution of their body, and the distinct tuples that stand for those solutions."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace

from rulelearn.language.renaming import with_named_blanks
from rulelearn.language.syntax import Aggregate, Atom, Literal, Predicate, Variable, variables

COPY = "copy"
"""Labels a predicate with one more argument, which tells the repeated rows of a table apart."""


def takes_every_solution(aggregate: Aggregate, outer: Collection[Variable]) -> bool:
    """`outer` are the variables that stand outside the braces too."""
    if aggregate.function not in ("sum", "mean", "bag"):
        return not aggregate.terms
    shared = _shared(aggregate, outer)
    listed = Counter(each for each in variables(*aggregate.terms) if each not in shared)
    own = set(variables(*with_named_blanks(aggregate.body))) - shared
    return len(aggregate.terms) == 1 or listed == Counter(own)


def over_tuples(aggregate: Aggregate, outer: Collection[Variable], repeats: Callable[[Predicate], bool]) -> Aggregate:
    """The aggregate with terms whose distinct values are what it ranges over. The first is still the value.

    `repeats` says whether a table may give a predicate the same row twice.
    """
    if not takes_every_solution(aggregate, outer):
        return aggregate
    body: list[Literal] = [
        Atom(each.name, (*each.terms, Variable(f"Copy {place}")), COPY, each.origin)
        if isinstance(each, Atom) and repeats(each.predicate)
        else each
        for place, each in enumerate(with_named_blanks(aggregate.body))
    ]
    shared = _shared(aggregate, outer)
    own = (each for each in variables(*body) if each not in shared)
    return replace(aggregate, terms=tuple(dict.fromkeys([*aggregate.terms[:1], *own])) or (1,), body=tuple(body))


def original(copies: Predicate) -> Predicate:
    """The predicate whose rows one with the label COPY numbers."""
    return Predicate(copies.name, copies.arity - 1)


def _shared(aggregate: Aggregate, outer: Collection[Variable]) -> set[Variable]:
    """A `_` outside may have been given the same name as one inside is about to get."""
    return {each for each in variables(*aggregate.terms, *aggregate.body) if each in outer}
