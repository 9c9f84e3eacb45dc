"""The predicates that have been invented for a task. Each is evaluated once, and can then serve as background."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rulelearn.core.relation import Relation
from rulelearn.errors import LimitError
from rulelearn.language.names import FreshNames
from rulelearn.language.syntax import Atom, Literal, Negation, Predicate, Rule, Variable, atoms
from rulelearn.search.rewriting import is_within, renamed
from rulelearn.tasks.bias import Mode, Slot
from rulelearn.tasks.relational import RelationalTask

SELF = "the helper"
"""What a definition calls its own predicate until that has a name."""

_MOST_TUPLES, _ALL_TUPLES = 100_000, 400_000
"""Of one helper, and of all. A closure can be the square of its link."""
_SAMPLE = 8
_MOST_WORDS, _LONGEST_NAME = 4, 40


@dataclass(frozen=True)
class Helper:
    mode: Mode
    rules: tuple[Rule, ...]
    relation: Relation

    @property
    def is_closure(self) -> bool:
        return any(atom.predicate == self.mode.predicate for atom in atoms(*self.rules[-1].body))


class Vocabulary:
    def __init__(self, task: RelationalTask) -> None:
        self.task = task
        self.helpers: dict[Predicate, Helper] = {}
        self._names, self._knowledge, self._room = free_names(task), task.knowledge, _ALL_TUPLES
        self._tried: dict[tuple[Rule, ...], Helper | None] = {}

    def define(self, stem: str, rules: Sequence[Rule]) -> Helper | None:
        """The helper with these rules for `SELF`. None if it is too large, outside the bias, or says nothing new."""
        if (key := tuple(rules)) not in self._tried:
            is_allowed = self._room > 0 and all(is_within(rule, self.task.bias) for rule in rules)
            self._tried[key] = self._evaluated(stem, rules) if is_allowed else None
        return self._tried[key]

    def offering(self, helpers: Iterable[Helper], instead_of: Iterable[Predicate] = ()) -> RelationalTask:
        """The task with these helpers as further background."""
        added, left_out = {each.mode.predicate: each for each in helpers}, set(instead_of)
        modes = (*self.task.bias.body, *(each.mode for each in added.values()))
        return replace(
            self.task,
            relations={**self.task.relations, **{name: each.relation for name, each in added.items()}},
            bias=replace(self.task.bias, body=tuple(each for each in modes if each.predicate not in left_out)),
            knowledge=self._knowledge,
        )

    def offering_all(self) -> RelationalTask:
        return self.offering(self.helpers.values())

    def used_by(self, rules: Iterable[Rule]) -> list[Helper]:
        """The helpers that the rules call, and then those that these call."""
        used, waiting = {}, list(rules)
        for rule in waiting:
            for predicate in (atom.predicate for atom in atoms(*rule.body)):
                if predicate in self.helpers and predicate not in used:
                    used[predicate] = self.helpers[predicate]
                    waiting += used[predicate].rules
        return list(used.values())

    def _evaluated(self, stem: str, rules: Sequence[Rule]) -> Helper | None:
        unnamed, slots = rules[0].head.predicate, self._slots(rules[0])
        try:
            relation = None if self._is_too_large(rules, slots) else self._knowledge.view(rules=rules).relation(unnamed)
        except LimitError:
            return None
        if relation is None:
            return None
        self._room -= len(relation)
        if not 0 < len(relation) <= _MOST_TUPLES or self._is_known(relation):
            return None
        predicate = unnamed._replace(name=self._names.fresh(stem))
        slots = tuple(replace(slot, size=relation.distinct_count(at)) for at, slot in enumerate(slots))
        named = tuple(renamed(rule, unnamed, predicate.name) for rule in rules)
        self.helpers[predicate] = Helper(Mode(predicate, slots), named, relation)
        self._knowledge = self._knowledge.view(facts={predicate: relation})
        return self.helpers[predicate]

    def _slots(self, rule: Rule) -> tuple[Slot, ...]:
        """Each argument is like the first in the body that binds it."""
        known = self.task.bias.slots | {name: each.mode.slots for name, each in self.helpers.items()}
        calls = (each for each in reversed(rule.body) if isinstance(each, Atom))
        slots = {term: slot for call in calls for term, slot in zip(call.terms, known[call.predicate], strict=True)}
        return tuple(slots[term] for term in rule.head.terms)

    def _is_too_large(self, rules: Sequence[Rule], slots: Sequence[Slot]) -> bool:
        """Judged by what a few values of the first argument lead to."""
        if len(slots) == 1 or np.prod([float(slot.size) for slot in slots]) <= _MOST_TUPLES:
            return False
        head = rules[0].head
        source = next(each for each in rules[0].body if isinstance(each, Atom) and head.terms[0] in each.terms)
        codes = np.unique(self._knowledge.relation(source.predicate).columns[source.terms.index(head.terms[0])])
        ordered = codes[np.argsort(self.task.dictionary.ranks(codes))]
        keys = [(each,) for each in self.task.dictionary.decode_all(ordered[:: max(1, len(codes) // _SAMPLE)])]
        reached = self._knowledge.view(rules=rules).starting_with(head.predicate, keys)
        return len(reached) * len(codes) > _MOST_TUPLES * len(keys)

    def _is_known(self, relation: Relation) -> bool:
        others = (*self.task.relations.values(), *(each.relation for each in self.helpers.values()))
        alike = (each for each in others if each.columns.shape == relation.columns.shape)
        return any(relation.index(tuple(range(relation.arity))).contains(each.columns).all() for each in alike)


def free_names(task: RelationalTask, rules: Iterable[Rule] = ()) -> FreshNames:
    """Names that neither the user nor these rules have taken, at any arity."""
    taken = (task.target, *task.knowledge.predicates(), *task.knowledge.catalog.predicates())
    return FreshNames([*(each.name for each in taken), *(rule.head.name for rule in rules)])


def stem_of_cases(rules: Sequence[Rule]) -> str:
    """What a disjunction is made of, as in `mother_or_father`."""
    stems = list(dict.fromkeys(stem_of(rule.body) for rule in rules))
    if len(stems) == 1:
        return f"{stems[0]}_either_way"
    turned = [rule.head.terms[::-1] == next(atoms(*rule.body)).terms != rule.head.terms for rule in rules]
    stems = [stem_of(rule.body) + "_reversed" * is_turned for rule, is_turned in zip(rules, turned, strict=True)]
    return stem if len(stem := "_or_".join(stems)) <= _LONGEST_NAME else f"{stems[0]}_or_other"


def stem_of(body: Iterable[Literal]) -> str:
    """What a conjunction is made of, as in `needs_not_done`."""
    words = []
    for literal in body:
        for atom in atoms(literal):
            constants = [str(term) for term in atom.terms if not isinstance(term, Variable)]
            words.append("_".join(["not"] * isinstance(literal, Negation) + [atom.name, *constants]))
    stem = re.sub(r"[\W_]+", "_", "_".join(words[:_MOST_WORDS])).strip("_").lower()
    return stem if stem[:1].isalpha() else f"is_{stem}"
