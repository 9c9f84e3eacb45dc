"""How near a body comes to holding: the most literals that hold together, and the rest."""

from collections.abc import Sequence, Set
from typing import NamedTuple

from rulelearn.explanation.witnesses import Binding, holds, witness
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Atom, Comparison, Literal, Variable, atoms, constants, outer_variables, variables


class Miss(NamedTuple):
    held: list[int]
    failed: list[int]
    """Places in the body. A literal in neither list needs a value that a failed one would have given."""

    @property
    def distance(self) -> tuple[int, int]:
        return len(self.failed), -len(self.held)


def nearest_miss(knowledge: Knowledge, body: Sequence[Literal]) -> Miss:
    """Greedy, but if one literal alone is to blame, it is found."""
    knowledge.admit(body)
    outer = {each.name for each in outer_variables(*body)}
    places = sorted(range(len(body)), key=lambda place: not isinstance(body[place], Atom))
    miss = _greedy(knowledge, body, places, outer)
    for spared in reversed(places) if len(miss.held) < len(body) - 1 else ():
        rest = [place for place in places if place != spared]
        others = [body[place] for place in rest]
        is_a_guard = any(_may_be_endless(knowledge, each) for each in body[spared + 1 :])
        if not is_a_guard and _is_safe(knowledge, others, outer) and holds(knowledge, others):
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
    endless = {place for place in places if _may_be_endless(knowledge, body[place])}
    while True:
        kept = [body[place] for place in held]
        known = set(variables(*kept))
        remaining.sort(
            key=lambda place: (place in endless, place not in endless and not _is_anchored(body[place], known))
        )
        lost = set(variables(*(body[place] for place in failed))) - known
        testable = (
            each
            for each in remaining
            if lost.isdisjoint(variables(body[each])) and not (each in endless and min(failed, default=each) < each)
        )
        place = next((each for each in testable if _is_safe(knowledge, [*kept, body[each]], outer)), None)
        if place is None:
            return Miss(sorted(held), sorted(failed))
        remaining.remove(place)
        (held if holds(knowledge, [*kept, body[place]]) else failed).append(place)


def _is_anchored(literal: Literal, known: Set[Variable]) -> bool:
    """An atom about something already in hand goes first, or the miss would be about an arbitrary thing."""
    if not isinstance(literal, Atom):
        return False
    return any(True for _ in constants(literal)) or not known.isdisjoint(variables(literal))


def _may_be_endless(knowledge: Knowledge, literal: Literal) -> bool:
    """Then it is tried only where all that is written before it holds, as that may be what makes it end."""
    return any(knowledge.modes.may_be_endless(atom.predicate) for atom in atoms(literal))


def _is_safe(knowledge: Knowledge, literals: Sequence[Literal], outer: Set[str]) -> bool:
    """Whether the literals bind all that they share with the whole body."""
    return knowledge.can_solve(literals, [each for each in variables(*literals) if each.name in outer])
