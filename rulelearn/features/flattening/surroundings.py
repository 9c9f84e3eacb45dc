"""Features that need no search: what is stated of an example's arguments, and of the things one link away."""

from collections.abc import Iterator, Sequence

import numpy as np

from rulelearn.features.flattening.features import Writer
from rulelearn.language.syntax import Atom, Comparison, Literal, Rule, Term, Variable
from rulelearn.tasks.attributes import ANY
from rulelearn.tasks.bias import Bias, Mode
from rulelearn.tasks.relational import RelationalTask

_THING, _NUMBER = Variable("Thing"), Variable("Number")
_MOST_VALUES = 8


def links(bias: Bias) -> list[Mode]:
    """The predicates that no column could stand for: they lead to things of which more is said, or have many parts."""
    things = {mode.slots[0].type for mode in (bias.head, *bias.body)}
    return [
        mode
        for mode in bias.body
        if len(mode.slots) > 2 or any(slot.type in things and not slot.is_quantity for slot in mode.slots[1:])
    ]


def surrounding(task: RelationalTask, writer: Writer, head: Sequence[Variable]) -> Iterator[Rule]:
    for argument, slot in zip(head, task.bias.head.slots, strict=True):
        if len(head) > 1:  # of a lone argument, these are attributes as they stand
            for body, is_number in _descriptions(task, argument, slot.type):
                yield writer.summary("max", [_NUMBER], head, body) if is_number else writer.holding(head, body)
        for mode in links(task.bias):
            for start in (place for place, each in enumerate(mode.slots) if each.type == slot.type):
                yield from _across(task, writer, head, mode, {start: argument})


def _across(
    task: RelationalTask, writer: Writer, head: Sequence[Variable], link: Mode, start: dict[int, Term]
) -> Iterator[Rule]:
    """Counts and summaries over the first other thing that the link names."""
    ends = [place for place, slot in enumerate(link.slots) if place not in start and not slot.is_quantity]
    if not ends:
        return
    known = start | {ends[0]: _THING}
    step = _atom(link, known)
    bodies: list[tuple[list[Literal], bool]] = [([step], False)]
    bodies += _variants(task, link, known)
    bodies += [([step, *body], is_number) for body, is_number in _descriptions(task, _THING, link.slots[ends[0]].type)]
    for body, is_number in bodies:
        if is_number:
            yield from (writer.summary(each, [_NUMBER], head, body) for each in ("min", "max"))
        else:
            yield writer.summary("count", [_THING], head, body)


def _descriptions(task: RelationalTask, thing: Variable, kind: str) -> Iterator[tuple[list[Literal], bool]]:
    """Each way to describe a thing of this kind, and whether it gives a number."""
    for mode in task.bias.body:
        if mode.slots[0].type == kind and len(mode.slots) == 1:
            yield [_atom(mode, {0: thing})], False
        elif mode.slots[0].type == kind and len(mode.slots) == 2:
            yield from _variants(task, mode, {0: thing})


def _variants(task: RelationalTask, mode: Mode, known: dict[int, Term]) -> Iterator[tuple[list[Literal], bool]]:
    """The atom with one more argument filled: by a number to summarise, or by one of its commonest values."""
    for place, slot in enumerate(mode.slots):
        if place not in known and slot.is_quantity:
            yield (
                [_atom(mode, known | {place: _NUMBER}), *(Comparison(_NUMBER, "!=", word) for word in slot.words)],
                True,
            )
            for word in slot.words:
                yield [_atom(mode, known | {place: word})], False
        elif place not in known and slot.takes_constant:
            codes, counts = np.unique(task.relations[mode.predicate].columns[place], return_counts=True)
            commonest = codes[np.lexsort((task.dictionary.ranks(codes), -counts))[:_MOST_VALUES]]
            for value in task.dictionary.decode_all(commonest):
                yield [_atom(mode, known | {place: value})], False


def _atom(mode: Mode, known: dict[int, Term]) -> Atom:
    return Atom(mode.predicate.name, tuple(known.get(place, ANY) for place in range(len(mode.slots))))
