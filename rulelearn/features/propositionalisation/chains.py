"""The chains that lead from an example's arguments to the things one link away, with what is stated of those."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from rulelearn.features.aggregates.feature import VALUE, Chain, Field, Place
from rulelearn.features.aggregates.join import Join
from rulelearn.language.syntax import Atom, Term, Variable
from rulelearn.tasks.attributes import ANY
from rulelearn.tasks.bias import Bias, Mode, Slot
from rulelearn.tasks.coverage import matches, with_examples
from rulelearn.tasks.relational import RelationalTask
from rulelearn.tasks.rows import Rows

_THING = Variable("Thing")


def links(bias: Bias) -> list[Mode]:
    """The predicates that no column could stand for: they lead to things of which more is said, or have many parts."""
    things = {mode.slots[0].type for mode in (bias.head, *bias.body)}
    return [
        mode
        for mode in bias.body
        if len(mode.slots) > 2 or any(slot.type in things and not slot.is_quantity for slot in mode.slots[1:])
    ]


def joins(task: RelationalTask, head: tuple[Variable, ...], domain: Atom) -> Iterator[Join]:
    """For each link that an argument can stand in, the join with the first other thing that it names."""
    for at, (argument, slot) in enumerate(zip(head, task.bias.head.slots, strict=True), 1):
        if len(head) > 1:  # what describes a lone argument is an attribute as it stands
            itself = Place(f"arg{at}", f"arg{at}", argument, (), is_many=False)
            yield _join(task, head, domain, itself, _descriptions(task.bias, slot, argument))
        for link in links(task.bias):
            for start in (place for place, each in enumerate(link.slots) if each.type == slot.type):
                ends = (place for place, each in enumerate(link.slots) if place != start and not each.is_quantity)
                if (end := next(ends, None)) is not None:
                    known, noun = {start: argument, end: _THING}, link.predicate.name.removeprefix("has_")
                    owner = f"_of_arg{at}" if len(head) > 1 else ""
                    things = Place(noun + owner, f"{noun}s{owner}", _THING, (_atom(link, known),), is_many=True)
                    stated = [*_values(link, known), *_descriptions(task.bias, link.slots[end], _THING)]
                    yield _join(task, head, domain, things, stated)


def _descriptions(bias: Bias, slot: Slot, thing: Variable) -> list[tuple[str, Atom, bool]]:
    modes = (mode for mode in bias.body if mode.slots[0].type == slot.type and len(mode.slots) <= 2)
    return [each for mode in modes for each in _values(mode, {0: thing})]


def _values(mode: Mode, known: Mapping[int, Term]) -> Iterator[tuple[str, Atom, bool]]:
    """For each other argument that the bias lets a rule test: a name, the atom that reads it, and if it is ordered."""
    name = mode.predicate.name
    if len(mode.slots) == 1:
        yield name, _atom(mode, known), False
    for place, slot in enumerate(mode.slots):
        if place not in known and (slot.is_quantity or slot.takes_constant):
            title = f"{name}_arg{place + 1}" if len(mode.slots) > 2 else name
            yield title, _atom(mode, {**known, place: VALUE}), slot.is_quantity


def _atom(mode: Mode, known: Mapping[int, Term]) -> Atom:
    return Atom(mode.predicate.name, tuple(known.get(place, ANY) for place in range(len(mode.slots))))


def _join(
    task: RelationalTask, head: tuple[Variable, ...], domain: Atom, place: Place, stated: list[tuple[str, Atom, bool]]
) -> Join:
    """Each binding is a thing of its own, since a link may say something else of it for each example."""
    examples = task.examples
    owners, things = matches(with_examples(task.knowledge, examples), domain, place.literals, place.variable).columns
    bound = replace(examples, columns=np.vstack([examples.columns[:, owners], things]))
    bindings = with_examples(task.knowledge, bound)
    rows, fields = Rows(np.arange(len(owners), dtype=np.int32), task.dictionary), []
    for name, atom, is_ordered in stated:
        value = [VALUE] if VALUE in atom.terms else []
        facts = matches(bindings, Atom("", (*head, _THING)), [atom], *value)
        fields += [Field(0, name, each, atom) for each in rows.attributes(name, facts, is_ordered)]
    chain, size = Chain(head, (domain,), (place,), tuple(fields)), len(examples)
    return Join(chain, np.arange(size), np.arange(size), owners.astype(np.intp), [np.arange(len(owners))])
