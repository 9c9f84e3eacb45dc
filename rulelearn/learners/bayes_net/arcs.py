"""Arcs as the user writes them, and the constraints that they put on a search."""

import math
from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise, product

from rulelearn.errors import LimitError, SettingError, did_you_mean
from rulelearn.learners.bayes_net.sample import MOST_CELLS
from rulelearn.learners.bayes_net.scores import members
from rulelearn.learners.bayes_net.search import Constraints
from rulelearn.learners.bayes_net.settings import NetworkSettings
from rulelearn.learners.bayes_net.variables import Variable

_MOST_PARENTS = 24


def constraints(variables: Sequence[Variable], settings: NetworkSettings, target: int | None) -> Constraints:
    """A given structure is required whole. In a search, the target is a parent of every attribute that it may be."""
    if settings.arcs and (settings.required or settings.forbidden):
        hint = "to search around some arcs, give them as required"
        raise SettingError("arcs is the whole structure, so nothing can be required or forbidden beside it", hint=hint)
    name = "arcs" if settings.arcs else "required"
    required = _parent_sets(name, settings.arcs or settings.required, variables)
    forbidden = _parent_sets("forbidden", settings.forbidden, variables)
    _refuse_cycle(name, required, variables)
    for child, variable in enumerate(variables):
        for parent in members(required[child] & forbidden[child]):
            raise SettingError(f"{variables[parent].name}->{variable.name} is both required and forbidden")
        if variable.is_hidden and not any(parents >> child & 1 for parents in required):
            hint = f"give it some in arcs or required, as {variable.name}->*"
            raise SettingError(f"the hidden variable {variable.name} has no child", hint=hint)
    if target is not None and not settings.arcs:
        above = _ancestors(required, target)
        for child, variable in enumerate(variables):
            if not (above >> child & 1 or forbidden[child] >> target & 1) and len(variable.states) > 1:
                required[child] |= 1 << target
    for child, parents in enumerate(required):
        _check_size([variables[each] for each in (child, *members(parents))])
    return Constraints(required, forbidden, settings.max_parents)


def _parent_sets(setting: str, texts: Sequence[str], variables: Sequence[Variable]) -> list[int]:
    places = {name: place for place, variable in enumerate(variables) for name in (variable.label, variable.name)}
    sets = [0] * len(variables)
    for text in texts:
        for parent, child in _arcs(setting, text, places):
            sets[child] |= 1 << parent
    return sets


def _arcs(setting: str, text: str, places: dict[str, int]) -> Iterator[tuple[int, int]]:
    """The arcs of `a->b`, of a chain `a->b->c`, or of `a->*`."""
    names = [name.strip() for name in text.split("->")]
    if len(names) < 2 or not all(names):
        raise SettingError(f"{setting} takes arcs such as a->b, not {text!r}", hint="in a shell, put them in quotes")
    for name in names:
        if name != "*" and name not in places:
            hint = did_you_mean(name, places) or "a variable is a column that is not ignored, or is named in hidden"
            raise SettingError(f"{setting} names {name!r}, which is no variable of the network", hint=hint)
    for ends in pairwise(names):
        parents, children = (sorted(set(places.values())) if end == "*" else [places[end]] for end in ends)
        yield from (arc for arc in product(parents, children) if arc[0] != arc[1] or "*" not in ends)


def _refuse_cycle(setting: str, parents: Sequence[int], variables: Sequence[Variable]) -> None:
    try:
        TopologicalSorter({child: members(each) for child, each in enumerate(parents)}).prepare()
    except CycleError as error:
        cycle = "->".join(variables[each].name for each in error.args[1])
        raise SettingError(f"{setting} has a cycle: {cycle}") from None


def _ancestors(parents: Sequence[int], variable: int) -> int:
    """The variable itself is among them."""
    found, fresh = 0, 1 << variable
    while fresh:
        found |= fresh
        for each in members(fresh):
            fresh |= parents[each]
        fresh &= ~found
    return found


def _check_size(family: Sequence[Variable]) -> None:
    if len(family) - 1 > _MOST_PARENTS or math.prod(len(each.states) for each in family) > MOST_CELLS:
        hint = f"a variable has at most {_MOST_PARENTS} parents, and a table of {MOST_CELLS:,} numbers"
        raise LimitError(f"the table of {family[0].name} would be too large", hint=hint)
