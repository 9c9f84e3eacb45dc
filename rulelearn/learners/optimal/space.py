"""The programs among which `optimal` chooses: the bias's literals, within three bounds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from itertools import product

import numpy as np

from rulelearn.core.relation import Relation
from rulelearn.language.syntax import Atom, Comparison, Literal, Negation, Predicate, Rule, Term, Variable, variables
from rulelearn.tasks.bias import Bias, Mode, Slot


class Free(Enum):
    NEW = "a new variable, or _ under not"
    CONSTANT = "a constant"


Argument = int | Free
"""A number is that of a variable which the rule already has."""


@dataclass(frozen=True)
class Call:
    mode: Mode
    arguments: tuple[Argument, ...]

    def positions(self, kind: Free) -> list[int]:
        return [position for position, each in enumerate(self.arguments) if each is kind]

    @property
    def inputs(self) -> dict[int, int]:
        """The number of the variable in each position that has a known one."""
        return {position: each for position, each in enumerate(self.arguments) if isinstance(each, int)}

    def is_linked(self, known: Sequence[Slot]) -> bool:
        """Whether it uses a known variable, and does not go from attributes alone to the things that have them."""
        sources = [known[each] for each in self.inputs.values()]
        to_attributes = all(self.mode.slots[position].is_attribute for position in self.positions(Free.NEW))
        return bool(sources) and (to_attributes or not all(slot.is_attribute for slot in sources))


def choices(slot: Slot, known: Sequence[Slot]) -> list[Argument]:
    """What may stand in an argument of a call, given the slots that brought in the rule's variables."""
    same_type: list[Argument] = [number for number, each in enumerate(known) if each.type == slot.type]
    return same_type + [Free.NEW] * slot.takes_new_variable + [Free.CONSTANT] * slot.takes_constant


def without_names(bias: Bias, relations: Mapping[Predicate, Relation]) -> Bias:
    """The bias without constants that only name things. A complete search would list the examples with them."""

    def slot(mode: Mode, position: int) -> Slot:
        own, facts = mode.slots[position], relations[mode.predicate]
        is_alone = sum(each.type == own.type for each in mode.slots) == 1
        is_name = own.takes_constant and is_alone and len(np.unique(facts.columns[position])) == len(facts)
        return replace(own, takes_constant=False) if is_name else own

    body = (replace(mode, slots=tuple(slot(mode, at) for at in range(len(mode.slots)))) for mode in bias.body)
    return replace(bias, body=tuple(body))


@dataclass(frozen=True)
class Space:
    bias: Bias
    most_variables: int
    most_literals: int
    most_rules: int
    negation: bool

    def heads(self, start: tuple[Argument, ...] = ()) -> Iterator[Call]:
        """Each argument is a new variable, an earlier one again, or a constant."""
        head = self.bias.head
        known = [slot for slot, each in zip(head.slots, start, strict=False) if each is Free.NEW]
        if len(known) > self.most_variables:
            return
        if len(start) == len(head.slots):
            yield Call(head, start)
            return
        for argument in dict.fromkeys([Free.NEW, *choices(head.slots[len(start)], known)]):
            yield from self.heads((*start, argument))

    def calls(self, known: Sequence[Slot]) -> Iterator[Call]:
        """Every well-typed call, linked or not."""
        for mode in self.bias.body:
            for arguments in product(*(choices(slot, known) for slot in mode.slots)):
                yield Call(mode, arguments)

    def admits(self, rule: Rule) -> bool:
        """Whether a safe rule lies in the space with its literals in the order given."""
        known: dict[Term, Slot] = {}
        for term, slot in zip(rule.head.terms, self.bias.head.slots, strict=True):
            if not (
                known.setdefault(term, slot).type == slot.type if isinstance(term, Variable) else slot.takes_constant
            ):
                return False
        fits = all(self._admits_literal(literal, known) for literal in rule.body)
        return fits and 0 < len(rule.body) <= self.most_literals and len(known) <= self.most_variables

    def _admits_literal(self, literal: Literal, known: dict[Term, Slot]) -> bool:
        """An atom's new variables are added to `known`."""
        if isinstance(literal, Negation):
            return self.negation and self._admits_atom(literal.atom, dict(known))
        if isinstance(literal, Atom):
            return self._admits_atom(literal, known)
        return isinstance(literal, Comparison) and _admits_comparison(literal, known)

    def _admits_atom(self, atom: Atom, known: dict[Term, Slot]) -> bool:
        mode = next((each for each in self.bias.body if each.predicate == atom.predicate), None)
        new = [each for each in variables(atom) if each not in known]
        if mode is None or len(set(new)) < len(new):
            return False
        names, slots = list(known), list(known.values())
        arguments: list[Argument] = []
        for term, slot in zip(atom.terms, mode.slots, strict=True):
            if not isinstance(term, Variable):
                arguments.append(Free.CONSTANT)
            elif term in names:
                arguments.append(names.index(term))
            else:
                arguments.append(Free.NEW)
                known[Variable(f"_ {len(known)}") if term.is_anonymous else term] = slot
        is_typed = all(each in choices(slot, slots) for each, slot in zip(arguments, mode.slots, strict=True))
        return is_typed and Call(mode, tuple(arguments)).is_linked(slots)


def _admits_comparison(test: Comparison, known: dict[Term, Slot]) -> bool:
    left, right = (known.get(side) if isinstance(side, Variable) else None for side in (test.left, test.right))
    if left is None or test.operator == "=":
        return False
    if right is not None:
        return left.type == right.type and (test.operator == "!=" or (left.is_quantity and right.is_quantity))
    if test.operator == "!=":
        return left.takes_constant and isinstance(test.right, str | int | float)
    return (
        left.is_quantity
        and test.operator in ("<=", ">=")
        and isinstance(test.right, str if left.is_dated else int | float)
    )
