"""Many rules that only select and intersect, as in `suggested(B, milk) :- has(B, bread), has(B, butter).`

To plan a join for each would cost far more than to run it, and they share their literals.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from rulelearn.core.dictionary import Codes, Dictionary
from rulelearn.core.relation import Relation
from rulelearn.core.rows import Rows, concatenate
from rulelearn.language.syntax import Atom, Predicate, Rule, Term, Variable

_RULES_AT_ONCE = 64
"""So duplicates do not pile up."""


def is_selection(rule: Rule) -> bool:
    """Whether it has only atoms, each with the same variable first and constants after it."""
    subject = rule.head.terms[:1]
    if not (rule.body and subject and isinstance(subject[0], Variable)):
        return False
    return all(
        isinstance(each, Atom)
        and each.terms[:1] == subject
        and not any(isinstance(term, Variable) for term in each.terms[1:])
        for each in (rule.head, *rule.body)
    )


class Selections:
    def __init__(
        self, rules: Sequence[Rule], relation: Callable[[Predicate], Relation], dictionary: Dictionary
    ) -> None:
        self._rules, self._relation, self._dictionary = rules, relation, dictionary
        self._selected = cache(self._select)

    def relation(self) -> Relation:
        by_head: dict[tuple[Term, ...], list[Rule]] = defaultdict(list)
        for rule in self._rules:
            by_head[rule.head.terms[1:]].append(rule)
        parts = []
        for constants, rules in by_head.items():
            subjects = np.empty(0, np.int32)
            for start in range(0, len(rules), _RULES_AT_ONCE):
                found = map(self._subjects, rules[start : start + _RULES_AT_ONCE])
                subjects = np.unique(np.concatenate([subjects, *found]))
            parts.append(np.vstack([subjects, self._codes(constants).repeat(len(subjects), axis=1)]))
        return Relation(concatenate(parts, len(self._rules[0].head.terms)))

    def giving(self, facts: Rows) -> list[Rule]:
        """The rules that give one of these facts."""
        wanted = cache(lambda constants: self._matching(facts, constants))
        asked = (rule for rule in self._rules if len(wanted(rule.head.terms[1:])))
        return [rule for rule in asked if len(_shared(wanted(rule.head.terms[1:]), self._subjects(rule)))]

    def _subjects(self, rule: Rule) -> Codes:
        atoms = (each for each in rule.body if isinstance(each, Atom))
        subjects, *others = sorted((self._selected(each.predicate, each.terms[1:]) for each in atoms), key=len)
        for other in others:
            subjects = _shared(subjects, other)
        return subjects

    def _select(self, predicate: Predicate, constants: tuple[Term, ...]) -> Codes:
        return self._matching(self._relation(predicate).columns, constants)

    def _matching(self, rows: Rows, constants: tuple[Term, ...]) -> Codes:
        return np.sort(rows[0, (rows[1:] == self._codes(constants)).all(axis=0)])

    def _codes(self, constants: tuple[Term, ...]) -> Rows:
        codes = [self._dictionary.encode(each) for each in constants if not isinstance(each, Variable)]
        return np.array(codes, np.int32).reshape(-1, 1)


def _shared(few: Codes, many: Codes) -> Codes:
    """Both are sorted."""
    return few[many.take(many.searchsorted(few), mode="clip") == few] if len(many) else many
