"""Small questions to the engine: whether a body holds, and one way in which it does."""

from collections.abc import Collection, Sequence

from rulelearn.core.relation import Relation
from rulelearn.errors import EvaluationError, quietly
from rulelearn.knowledge import Knowledge
from rulelearn.language.renaming import substituted
from rulelearn.language.syntax import Atom, Compound, Literal, Term, Variable, compound, term_shape
from rulelearn.terms import LIST
from rulelearn.values import Value

Binding = dict[str, Value]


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
    pending = list(zip(head.terms, call.terms, strict=True))
    for pattern, given in pending:  # which grows
        if isinstance(pattern, Compound) or isinstance(given, Compound):
            if (parts := _paired_parts(pattern, given)) is None:
                return None
            pending += parts
        elif not (isinstance(given, Variable) or pattern == Variable("_")):
            meant = binding.setdefault(pattern.name, given) if isinstance(pattern, Variable) else pattern
            if meant != given:
                return None
    return binding


def _paired_parts(one: Term, other: Term) -> list[tuple[Term, Term]] | None:
    """What must match for the two to match. None if their shapes differ."""
    if Variable in (type(one), type(other)):
        return []
    first, second = term_shape(one), term_shape(other)
    if not (first and second and first[0] == second[0]):
        return None
    left, right = first[1], second[1]
    if first[0] == LIST:
        size = min(len(left), len(right)) - 1
        left, right = ([*each[:size], _rest(each[size:])] for each in (left, right))
    return list(zip(left, right, strict=True)) if len(left) == len(right) else None


def _rest(items_and_tail: Sequence[Term]) -> Term:
    return compound(LIST, items_and_tail) if len(items_and_tail) > 1 else items_and_tail[0]


def values_of(atom: Atom) -> list[Value]:
    return [term for term in atom.terms if not isinstance(term, Variable)]
