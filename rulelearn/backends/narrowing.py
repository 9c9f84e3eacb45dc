"""A goal's constants, passed into a recursion: reach(a, Y) need not find what every other town reaches."""

from collections.abc import Sequence
from dataclasses import replace

from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Atom, Comparison, Literal, Rule, Variable, atoms


def narrowed(knowledge: Knowledge, body: Sequence[Literal]) -> Knowledge:
    """A view that gives this body the same answers. It narrows only what nothing but one atom of the body uses."""
    used = list(atoms(*body))
    for place, atom in enumerate(used):
        others = (each.predicate for each in (*used[:place], *used[place + 1 :]))
        if _is_plain_recursion(knowledge, atom) and atom.predicate not in knowledge.dependencies.needed(others):
            rules = knowledge.rules(atom.predicate)
            constants = (column for column, term in enumerate(atom.terms) if not isinstance(term, Variable))
            if columns := [column for column in constants if all(_passes_on(rule, column) for rule in rules)]:
                knowledge = knowledge.view([atom.predicate], rules=[_only_for(atom, columns, rule) for rule in rules])
    return knowledge


def _is_plain_recursion(knowledge: Knowledge, atom: Atom) -> bool:
    predicate, dependencies = atom.predicate, knowledge.dependencies
    is_alone = dependencies.is_recursive(predicate) and len(dependencies.stratum(predicate)) == 1
    has_more = knowledge.has_facts(predicate) or knowledge.catalog.find(predicate) or knowledge.choices(predicate)
    return is_alone and not has_more


def _passes_on(rule: Rule, column: int) -> bool:
    """Whether a row comes only from rows of the recursion that have the same value in this column."""
    recursive = (atom for atom in atoms(*rule.body) if atom.predicate == rule.head.predicate)
    return all(atom.terms[column] == rule.head.terms[column] for atom in recursive)


def _only_for(atom: Atom, columns: Sequence[int], rule: Rule) -> Rule:
    tests = (Comparison(rule.head.terms[column], "=", atom.terms[column]) for column in columns)
    return replace(rule, body=(*rule.body, *tests))
