"""The rules that list all that could be an example, whether or not it is one."""

from collections.abc import Iterator

import numpy as np

from rulelearn.language.names import FreshNames
from rulelearn.language.syntax import Atom, Rule
from rulelearn.tasks.attributes import ANY
from rulelearn.tasks.relational import RelationalTask


def domain_rules(task: RelationalTask, domain: Atom, names: FreshNames) -> list[Rule]:
    """Each argument ranges over its type."""
    if len(domain.terms) == 1:
        return list(_of_type(task, 0, domain))
    ranges = [Atom(names.fresh(f"{task.target.name}_arg{at}"), (each,)) for at, each in enumerate(domain.terms, 1)]
    rules = (rule for place, atom in enumerate(ranges) for rule in _of_type(task, place, atom))
    return [Rule(domain, tuple(ranges)), *rules]


def _of_type(task: RelationalTask, argument: int, head: Atom) -> Iterator[Rule]:
    """A few places that between them name every thing of the type. What only examples name is stated."""
    kind = task.bias.head.slots[argument].type
    places = {
        Atom(mode.predicate.name, tuple(head.terms[0] if at == place else ANY for at in range(len(mode.slots)))): (
            np.unique(task.relations[mode.predicate].columns[place])
        )
        for mode in sorted(task.bias.body, key=lambda mode: len(mode.slots))
        for place, slot in enumerate(mode.slots)
        if slot.type == kind
    }
    left = np.unique(np.concatenate([task.examples.columns[argument], *places.values()]))
    while gains := {atom: gain for atom, codes in places.items() if (gain := int(np.isin(left, codes).sum()))}:
        best = max(gains, key=gains.__getitem__)
        yield Rule(head, (best,))
        left = np.setdiff1d(left, places[best])
    for value in task.dictionary.decode_all(left[np.argsort(task.dictionary.ranks(left))]):
        yield Rule(Atom(head.name, (value,)), ())
