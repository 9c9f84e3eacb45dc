"""What a goal asks of a model of links, and what was meant if it names nothing."""

from bisect import bisect
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import NamedTuple

from rulelearn.errors import Origin, TaskError, did_you_mean
from rulelearn.language.syntax import Atom, Compound, Control, Predicate, Query, Variable
from rulelearn.plurals import listed
from rulelearn.spelling import spell
from rulelearn.values import Value

_NEIGHBOURS = 25


class Link(NamedTuple):
    relation: Predicate
    subject: Value | Variable
    object: Value | Variable
    origin: Origin | None


def link_of(goal: Query, relations: Collection[Predicate]) -> Link:
    """The one atom of a goal, which must be of one of these relations."""
    atom, *others = goal.body
    if others or not isinstance(atom, Atom) or isinstance(atom, Control) or atom.label or len(atom.terms) != 2:
        raise TaskError("a goal to rank is one relation with two arguments", goal.origin, "as in born_in(ada, X)")
    if atom.predicate not in relations:
        names = [spell(each.name, "'") for each in relations]
        hint = did_you_mean(spell(atom.name, "'"), names) or (f"it has rules for {listed(names)}" if names else "")
        raise TaskError(f"the model has no rules for {atom.predicate}", atom.origin, hint)
    subject, object_ = atom.terms
    if isinstance(subject, Compound) or isinstance(object_, Compound):
        raise TaskError("each argument of a goal to rank is an entity or a variable", atom.origin)
    return Link(atom.predicate, subject, object_, atom.origin)


class EntityNames:
    """A graph has too many names to compare a slip with each, so only those that begin or end like it are tried."""

    def __init__(self, entities: Iterable[Value]) -> None:
        self._entities = {str(each).casefold(): each for each in entities}
        self._forwards = sorted(self._entities)
        self._backwards = sorted(each[::-1] for each in self._entities)

    def hint(self, absent: Value) -> str:
        name = str(absent).casefold()
        near = [*_around(self._forwards, name), *(each[::-1] for each in _around(self._backwards, name[::-1]))]
        nearest = get_close_matches(name, near, n=1)
        return f"did you mean {spell(self._entities[nearest[0]])}?" if nearest else ""


def _around(names: list[str], name: str) -> list[str]:
    place = bisect(names, name)
    return names[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS]
