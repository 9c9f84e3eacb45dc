"""How near a body comes to holding: the most literals that hold together, and the rest."""

from collections.abc import Sequence, Set
from typing import NamedTuple

from rulelearn.errors import ProgramError
from rulelearn.explanation.witnesses import Binding, holds, quietly, witness
from rulelearn.knowledge import Knowledge
from rulelearn.language.safety import check_safety
from rulelearn.language.syntax import Atom, Comparison, Literal, Rule, Variable, outer_variables, variables


class Miss(NamedTuple):
    held: list[int]
    failed: list[int]
    """Places in the body. A literal in neither list needs a value that a failed one would have given."""

    @property
    def distance(self) -> tuple[int, int]:
        return len(self.failed), -len(self.held)


def nearest_miss(knowledge: Knowledge, body: Sequence[Literal]) -> Miss:
    """Greedy, but if one literal alone is to blame, it is found."""
    outer = {each.name for each in outer_variables(*body)}
    places = sorted(range(len(body)), key=lambda place: not isinstance(body[place], Atom))
    miss = _greedy(knowledge, body, places, outer)
    for spared in reversed(places) if len(miss.held) < len(body) - 1 else ():
        rest = [place for place in places if place != spared]
        if _is_safe([body[place] for place in rest], outer) and holds(knowledge, [body[place] for place in rest]):
            return Miss(sorted(rest), [spared])
    return miss


def values_in(knowledge: Knowledge, body: Sequence[Literal], miss: Miss) -> Binding:
    """Values for what holds, chosen to come as close as they can to the comparisons that fail."""
    held, failed = [body[place] for place in miss.held], [body[place] for place in miss.failed]
    names = [each.name for each in outer_variables(*held)]
    compared = [each.name for each in variables(*failed) if each.name in names]
    too_small = [
        each.left if ">" in each.operator else each.right
        for each in failed
        if isinstance(each, Comparison) and each.operator not in ("=", "!=")
    ]
    greatest = {each.name for each in too_small if isinstance(each, Variable)}
    return witness(knowledge, held, list(dict.fromkeys([*compared, *names])), greatest)


def _greedy(knowledge: Knowledge, body: Sequence[Literal], places: Sequence[int], outer: Set[str]) -> Miss:
    held: list[int] = []
    failed: list[int] = []
    remaining = list(places)
    while True:
        kept = [body[place] for place in held]
        known = set(variables(*kept))
        remaining.sort(key=lambda place: not _is_anchored(body[place], known))
        lost = set(variables(*(body[place] for place in failed))) - known
        testable = (each for each in remaining if lost.isdisjoint(variables(body[each])))
        place = next((each for each in testable if _is_safe([*kept, body[each]], outer)), None)
        if place is None:
            return Miss(sorted(held), sorted(failed))
        remaining.remove(place)
        (held if holds(knowledge, [*kept, body[place]]) else failed).append(place)


def _is_anchored(literal: Literal, known: Set[Variable]) -> bool:
    """An atom about something already in hand goes first, or the miss would be about an arbitrary thing."""
    return isinstance(literal, Atom) and any(not isinstance(term, Variable) or term in known for term in literal.terms)


def _is_safe(literals: Sequence[Literal], outer: Set[str]) -> bool:
    """Whether the literals bind all that they share with the whole body."""
    shared = tuple(each for each in variables(*literals) if each.name in outer)
    try:
        with quietly():
            check_safety(Rule(Atom("part", shared), tuple(literals)))
    except ProgramError:
        return False
    return True
