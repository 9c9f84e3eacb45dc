"""Which variables of a body can have only one value, whatever rows the tables come to hold."""

from collections.abc import Sequence, Set

from rulelearn.core.relation import Relation
from rulelearn.knowledge import Knowledge
from rulelearn.language.scheduling import assignment, bound_columns, names_in
from rulelearn.language.syntax import Aggregate, Atom, Comparison, Literal, outer_variables


def determined(body: Sequence[Literal], given: Set[str], knowledge: Knowledge) -> set[str]:
    known, outer = set(given), names_in(*outer_variables(*body))
    for _ in body:
        for literal in body:
            match literal:
                case Comparison() if assignment(literal, known):
                    known |= names_in(literal)
                case Aggregate(left, "=") if names_in(*literal.terms, *literal.body) & outer <= known:
                    known |= names_in(left)
                case Atom() if _has_one_match(literal, known, knowledge):
                    known |= names_in(literal)
    return known


def _has_one_match(atom: Atom, known: Set[str], knowledge: Knowledge) -> bool:
    predicate, columns = atom.predicate, bound_columns(atom.terms, known)
    if knowledge.is_builtin(predicate):
        return False
    claim = knowledge.catalog.find(predicate)
    if rules := knowledge.rules(predicate):
        is_alone = len(rules) == 1 and not (claim or knowledge.has_facts(predicate))
        if not is_alone or knowledge.dependencies.is_recursive(predicate):
            return False
        head = rules[0].head
        return names_in(head) <= determined(rules[0].body, names_in(*(head.terms[at] for at in columns)), knowledge)
    if claim:  # a row has one cell in each column
        return claim.role != "positional" and 0 in columns and not knowledge.has_facts(predicate)
    facts = knowledge.facts(predicate)
    return len(facts) <= 1 or (bool(columns) and len(Relation.distinct(facts.columns[list(columns)])) == len(facts))
