"""What the numbers of ordered rules mean: the chance of each value, where that rule is the first to fire."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from rulelearn.errors import Origin, ProgramError
from rulelearn.language.names import FreshNames
from rulelearn.language.syntax import Atom, Predicate, Rule, Variable
from rulelearn.values import Value, canonical, significant, sort_key

_ROUNDING = 0.011
"""A person may write three thirds as 0.34, 0.34 and 0.33."""


class Implied(NamedTuple):
    """The predicates that follow from an ordered one with numbers."""

    rule: Predicate
    """Its key, and the number of the first rule that fires."""
    chance: Predicate
    """A rule's number, a value, and its chance."""
    probability: Predicate


def implied_by(ordered: Predicate) -> Implied:
    """
    >>> [str(each) for each in implied_by(Predicate("predicted_play", 2))]
    ['predicted_play_rule/2', 'predicted_play_chance/3', 'probability_play/3']
    """
    name, arity, _ = ordered
    probability = Predicate(f"probability_{name.removeprefix('predicted_')}", arity + 1)
    return Implied(Predicate(f"{name}_rule", arity), Predicate(f"{name}_chance", 3), probability)


def numbered(rules: Sequence[Rule], name: str) -> list[Rule]:
    """Each rule with its number, from 1, in place of its value."""
    return [
        Rule(Atom(name, (*rule.head.terms[:-1], number), origin=rule.head.origin), rule.body, rule.origin)
        for number, rule in enumerate(rules, 1)
    ]


def implied_clauses(rules: Sequence[Rule], origin: Origin | None) -> Iterator[Rule]:
    """Those of the `Implied` predicates. A rule with no numbers is certain of its value. `origin` is the list's."""
    ordered = rules[0].head.predicate
    implied, classes = implied_by(ordered), classes_of(rules)
    yield from numbered(rules, implied.rule.name)
    names = FreshNames()
    key = tuple(names.variable("R") for _ in range(ordered.arity - 1))
    place, value, chance = map(Variable, ("Rule", "Class", "P"))
    fires = Atom(implied.rule.name, (*key, place))
    head = Atom(implied.probability.name, (*key, value, chance))
    yield Rule(head, (fires, Atom(implied.chance.name, (place, value, chance))), origin)
    for number, rule in enumerate(rules, 1):
        if not rule.numbers and isinstance(rule.head.terms[-1], Variable):
            body = (replace(fires, terms=(*key, number)), Atom(ordered.name, (*key, value)))
            yield Rule(replace(head, terms=(*key, value, 1)), body, rule.origin)
        else:
            yield from (
                Rule(Atom(implied.chance.name, (number, *each)), (), rule.origin) for each in _chances(rule, classes)
            )


def classes_of(rules: Sequence[Rule]) -> list[Value]:
    """Every value that a head or a number names."""
    named = {each for rule in rules for each in (rule.head.terms[-1], *dict(rule.numbers))}
    return sorted((each for each in named if not isinstance(each, Variable)), key=sort_key)


def chances_of(rule: Rule, classes: Sequence[Value]) -> dict[Value, float]:
    """The classes that a rule does not name share equally what is left."""
    stated: dict[Value, float] = dict(rule.numbers) or {each: 1 for each in classes if each == rule.head.terms[-1]}
    left = max(0.0, round(1 - math.fsum(stated.values()), 15)) / max(1, len(classes) - len(stated))
    return {each: stated.get(each, significant(left, 12)) for each in classes}


def _chances(rule: Rule, classes: Sequence[Value]) -> Iterator[tuple[Value, Value]]:
    return ((each, canonical(chance)) for each, chance in chances_of(rule, classes).items())


def faults(rules: Sequence[Rule]) -> Iterator[ProgramError]:
    hint = "a chance lies between 0 and 1; `rulelearn refit` estimates those of a model"
    for rule in rules:
        chances = [chance for _, chance in rule.numbers]
        if chances and not 0 <= min(chances) <= max(chances) <= 1:
            yield ProgramError(f"{min(chances) if min(chances) < 0 else max(chances)} is no chance", rule.origin, hint)
        elif (total := math.fsum(chances)) > 1 + _ROUNDING:
            yield ProgramError(f"the chances of this rule add up to {total:g}, which is more than 1", rule.origin, hint)
