"""Every rule whose literals are atoms of variables, by its text alone.

The examples cannot tell which rules a recursion needs: two that agree on them may differ on the steps between.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations, product
from typing import NamedTuple

from rulelearn.language.syntax import Atom, Rule, Variable
from rulelearn.learners.optimal.selection import STEP
from rulelearn.search.budget import Budget
from rulelearn.search.refinement import patterns, variable
from rulelearn.tasks.bias import Bias, Slot

_Call = tuple[str, tuple[int, ...]]


class _Draft(NamedTuple):
    """Variables are numbers, and those of the head come first."""

    head: tuple[int, ...]
    body: tuple[_Call, ...]
    slots: tuple[Slot, ...]

    @property
    def shape(self) -> object:
        """The same for drafts that differ only in order and names."""

        def numbered(body: tuple[_Call, ...]) -> tuple[_Call, ...]:
            numbers = {each: each for each in self.head}
            return tuple((name, tuple(numbers.setdefault(each, len(numbers)) for each in used)) for name, used in body)

        names = sorted(name for name, _ in self.body)
        orders = (each for each in permutations(self.body) if [name for name, _ in each] == names)
        return self.head, min(map(numbered, orders))


class PlainRules:
    def __init__(self, bias: Bias, budget: Budget) -> None:
        self._bias, self._budget = bias, budget
        call = replace(bias.head, slots=tuple(replace(each, takes_new_variable=True) for each in bias.head.slots))
        self._modes = (*bias.body, call)
        self._levels: list[list[_Draft]] = []

    def of_length(self, length: int) -> Iterator[Rule]:
        """The safe ones with so many literals in the body."""
        while len(self._levels) <= length:
            drafts = (
                (each for last in self._levels[-1] for each in self._longer(last)) if self._levels else self._heads()
            )
            self._levels.append(list({each.shape: each for each in drafts}.values()))
        for draft in self._levels[length]:
            if {each for _, used in draft.body for each in used}.issuperset(draft.head):
                head, *body = ((self._bias.head.predicate.name, draft.head), *draft.body)
                yield Rule(_atom(head), tuple(map(_atom, body)))

    def _heads(self) -> Iterator[_Draft]:
        """Each argument has a variable of its own, or that of an earlier argument of its type."""
        slots = self._bias.head.slots
        alike = ([at for at in range(own + 1) if slots[at].type == slots[own].type] for own in range(len(slots)))
        for firsts in product(*alike):
            self._budget.spend(STEP)
            own = sorted(set(firsts))
            if all(firsts[at] == at for at in own):
                yield _Draft(tuple(map(own.index, firsts)), (), tuple(slots[at] for at in own))

    def _longer(self, draft: _Draft) -> Iterator[_Draft]:
        useless = (*draft.body, (self._bias.head.predicate.name, draft.head))
        for call in patterns(self._modes, draft.slots, is_complete=True):
            self._budget.spend(10 * STEP * (1 + len(draft.body)))
            slots = (*draft.slots, *(call.mode.slots[at] for at in call.free))
            new = iter(range(len(draft.slots), len(slots)))
            atom = call.mode.predicate.name, tuple(next(new) if each is None else each for each in call.arguments)
            if call.leaves_free() and len(slots) <= (self._bias.most_variables or 0) and atom not in useless:
                yield _Draft(draft.head, (*draft.body, atom), slots)


def is_plain(rule: Rule) -> bool:
    atoms = (rule.head, *rule.body)
    return all(isinstance(each, Atom) and all(isinstance(term, Variable) for term in each.terms) for each in atoms)


def _atom(call: _Call) -> Atom:
    return Atom(call[0], tuple(map(variable, call[1])))
