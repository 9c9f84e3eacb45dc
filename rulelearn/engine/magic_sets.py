"""Magic sets: a stratum's rules rewritten to derive only the rows that someone asked for.

Only calls inside the stratum are rewritten. A lower stratum is asked while the join runs, and answers in full for
the keys that it is given. So negation and aggregates need no care: they never see a partial answer.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from rulelearn.engine.fixpoint import Clause
from rulelearn.engine.goals import Lookup, Source
from rulelearn.engine.planner import plan
from rulelearn.language.optima import Optimum
from rulelearn.language.scheduling import Call, bound_columns, names_in
from rulelearn.language.syntax import Atom, Literal, Predicate, Term

_MOST_CALLS = 16
"""For each predicate. The ways to bind its arguments are exponential in its arity."""


def magic_predicate(call: Call) -> Predicate:
    return Predicate(call.predicate.name, len(call.key_columns), f"magic {call}")


def is_magic(predicate: Predicate) -> bool:
    return predicate.label.startswith("magic ")


def magic_atom(call: Call, terms: Sequence[Term]) -> Atom:
    """The atom which says that the call was made with these arguments."""
    name, _, label = magic_predicate(call)
    return Atom(name, tuple(terms[column] for column in call.key_columns), label)


class Rewriting(NamedTuple):
    predicates: list[Predicate]
    """Those that the rewriting adds."""
    clauses: list[Clause]
    optima: tuple[Optimum, ...] = ()
    """Of the added predicates."""


def rewrite(
    first: Call,
    stratum: Collection[Predicate],
    clauses_of: Callable[[Predicate], Sequence[Clause]],
    source_of: Callable[[Predicate], Source],
    passed_on: Callable[[Call], Call],
) -> Rewriting | None:
    """The clauses that answer a call, or None if it would need a whole predicate of its stratum anyway."""
    calls, clauses = [first], []
    for call in calls:
        for clause in clauses_of(call.predicate):
            guard = magic_atom(call, clause.head.terms)
            clauses.append(clause._replace(body=(guard, *clause.body)))
            for atom, before in _inner_calls(clause.body, guard, stratum, source_of):
                inner = passed_on(Call(atom.predicate, bound_columns(atom.terms, _names(before))))
                if not inner.key_columns or len(calls) > _MOST_CALLS * len(stratum):
                    return None
                if inner not in calls:
                    calls.append(inner)
                if magic_atom(inner, atom.terms) != guard:
                    clauses.append(clause._replace(head=magic_atom(inner, atom.terms), body=before))
    return Rewriting([magic_predicate(call) for call in calls], clauses)


def _inner_calls(
    body: Sequence[Literal], guard: Atom, stratum: Collection[Predicate], source_of: Callable[[Predicate], Source]
) -> Iterator[tuple[Atom, tuple[Atom, ...]]]:
    """Each recursive atom, with the atoms that bind its arguments. Arithmetic binds none: it might not end."""
    atoms = [literal for literal in body if isinstance(literal, Atom)]
    if not any(atom.predicate in stratum for atom in atoms):
        return
    lookups = {Lookup(atom.terms, source_of(atom.predicate)): atom for atom in atoms}
    before = [guard]
    for goal in plan(list(lookups), _names(before), sorted(_names(atoms))):
        assert isinstance(goal, Lookup)
        atom = lookups[goal]
        if atom.predicate in stratum:
            yield atom, tuple(before)
        before.append(atom)


def _names(atoms: Sequence[Atom]) -> frozenset[str]:
    return names_in(*(term for atom in atoms for term in atom.terms))
