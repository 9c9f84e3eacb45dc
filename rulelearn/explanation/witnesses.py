"""Small questions to the engine: whether a body holds, and one way in which it does."""

import warnings
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager

from rulelearn.core.relation import Relation
from rulelearn.errors import EvaluationError, RulelearnWarning
from rulelearn.knowledge import Knowledge
from rulelearn.language.renaming import substituted
from rulelearn.language.syntax import Atom, Literal, Term, Variable
from rulelearn.values import Value

Binding = dict[str, Value]


def quietly() -> AbstractContextManager[object]:
    """Parts of rules are tried without their guards. What the whole rules warn of has been said by then."""
    return warnings.catch_warnings(action="ignore", category=RulelearnWarning)


def solutions(knowledge: Knowledge, body: Sequence[Literal], terms: Sequence[Term] = ()) -> Relation:
    with quietly():
        return knowledge.solve(body, terms)


def holds(knowledge: Knowledge, body: Sequence[Literal]) -> bool:
    try:
        return len(solutions(knowledge, body)) > 0
    except EvaluationError:  # an overflow that the rest of the rule would have prevented
        return False


def witness(
    knowledge: Knowledge, body: Sequence[Literal], names: Sequence[str], greatest: Collection[str] = ()
) -> Binding:
    """Values under which a body holds: the least for each variable in turn, or the greatest.

    One variable at a time, since all solutions together may be far too many.
    """
    binding: Binding = {}
    for name in names:
        codes = solutions(knowledge, bound(body, binding), [Variable(name)]).columns[0]
        ranks = knowledge.dictionary.ranks(codes)
        binding[name] = knowledge.dictionary.decode(codes[ranks.argmax() if name in greatest else ranks.argmin()])
    return binding


def bound(body: Sequence[Literal], binding: Binding) -> list[Literal]:
    return [substituted(literal, binding) for literal in body]


def matching(head: Atom, call: Atom) -> Binding | None:
    """What the call's constants make of the head's variables. None if the head cannot have them."""
    binding: Binding = {}
    for term, value in zip(head.terms, call.terms, strict=True):
        if not isinstance(value, Variable):
            meant = binding.setdefault(term.name, value) if isinstance(term, Variable) else term
            if meant != value:
                return None
    return binding


def values_of(atom: Atom) -> list[Value]:
    return [term for term in atom.terms if not isinstance(term, Variable)]
