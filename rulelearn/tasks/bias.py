"""The bias: which literals a rule may have. A search reads nothing else about the language of rules."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from rulelearn.core.relation import Relation
from rulelearn.language.syntax import Predicate
from rulelearn.tasks.types import Place, Types
from rulelearn.values import Value

_FEW_VALUES = 32


@dataclass(frozen=True)
class Slot:
    """What may stand in one argument. A variable of the same type that the rule already has always may."""

    type: str
    size: int
    """How many distinct values the argument takes."""
    takes_new_variable: bool = True
    takes_constant: bool = False
    is_quantity: bool = False
    """Whether it may be compared with a threshold, or with another quantity."""
    is_attribute: bool = False
    """It describes things and is not one, so no rule goes from it alone to every thing that it describes."""
    is_dated: bool = False
    """Its values are dates, so they and any words among them are ordered as text."""
    words: tuple[Value, ...] = ()
    """The few that stray among its numbers or dates."""


@dataclass(frozen=True)
class Mode:
    predicate: Predicate
    slots: tuple[Slot, ...]


@dataclass(frozen=True)
class Bias:
    head: Mode
    body: tuple[Mode, ...]
    """One mode a predicate."""
    recursion: bool = True
    invention: bool = True
    """Whether a program may define predicates of its own."""
    most_variables: int | None = None
    """In one rule, with those of its head. Like the other limits, it is None unless a bias file sets it."""
    most_literals: int | None = None
    """In the body of one rule."""
    most_rules: int | None = None

    @cached_property
    def slots(self) -> dict[Predicate, tuple[Slot, ...]]:
        return {mode.predicate: mode.slots for mode in (*self.body, self.head)}


def infer_bias(target: Predicate, relations: Mapping[Predicate, Relation], types: Types) -> Bias:
    """The bias that the data suggest. `relations` holds the background and, under `target`, the examples."""
    described = {types.name(Place(each, at)) for each in relations if each != target for at in range(each.arity)}
    head = Mode(target, _head_slots(target, types, described))
    identities = {slot.type for slot in head.slots if not slot.takes_constant}
    body = (
        Mode(predicate, tuple(_slot(Place(predicate, at), relation, types, identities) for at in range(relation.arity)))
        for predicate, relation in relations.items()
        if predicate != target
    )
    return Bias(head, tuple(body))


def _head_slots(target: Predicate, types: Types, described: set[str]) -> tuple[Slot, ...]:
    """An argument is a class or a role if it has far fewer values than another, or no fact speaks of them."""
    places = [Place(target, position) for position in range(target.arity)]
    largest = max(len(types.values(place)) for place in places)
    slots = []
    for place in places:
        domain, size = types.domains[place], len(types.values(place))
        is_small = 2 * size <= largest or types.name(place) not in described
        is_class = is_small and len(domain.codes) <= _FEW_VALUES and domain.repeats
        is_quantity = domain.is_fractional or (is_class and domain.is_numeric)
        slots.append(Slot(types.name(place), len(domain.codes), False, is_class, is_quantity, is_class or is_quantity))
    return tuple(slots)


def _slot(place: Place, relation: Relation, types: Types, identities: set[str]) -> Slot:
    name, domain = types.name(place), types.domains[place]
    size = len(domain.codes)
    if relation.arity == 1:
        return Slot(name, size, is_attribute=name not in identities and len(types.values(place)) <= _FEW_VALUES)
    is_value = name not in identities or _is_measurement(place, relation, types)
    is_number = is_value and domain.is_numeric and size > 2
    is_quantity = is_number or (is_value and domain.is_dated and size > 2)
    is_few = len(types.values(place)) <= _FEW_VALUES
    has_constants = bool(domain.words) or (
        not domain.is_fractional and (domain.repeats or is_few or size <= _FEW_VALUES)
    )
    is_attribute = is_value and (is_few or domain.is_fractional or (is_number and place.position > 0))
    return Slot(name, size, True, is_value and has_constants, is_quantity, is_attribute, domain.is_dated, domain.words)


def _is_measurement(place: Place, relation: Relation, types: Types) -> bool:
    """Whether a column gives every thing one number, as age/2 does: then its likeness to the ids is chance."""
    key = Place(place.predicate, 0)
    is_total_function = len(relation) == len(types.domains[key].codes) >= 0.95 * len(types.values(key))
    domain = types.domains[place]
    return place.position > 0 and domain.is_numeric and is_total_function and len(domain.codes) < 0.9 * len(relation)
