"""What the learners of ordered rule lists return: the first rule that a row passes gives its class."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.bitset import unpack
from rulelearn.errors import LimitError
from rulelearn.language.syntax import Atom, Directive, Predicate, Rule, Statement
from rulelearn.learners.contract import Hypothesis
from rulelearn.plurals import counted
from rulelearn.tasks.attributes import ROW, Condition, Nominal
from rulelearn.tasks.tabular import TabularTask


class Decision(NamedTuple):
    """A rule of a list. The last has no conditions."""

    label: int
    conditions: tuple[Condition, ...] = ()


class Entry(NamedTuple):
    """A decision, with the training rows that reach it and that it takes."""

    label: int
    conditions: tuple[Condition, ...]
    size: int
    wrong: int


def check_classes(classes: Nominal, model: str, most: int = 1000) -> None:
    if (number := len(classes.values)) > most:
        message = f"{classes.name} has {number} different values, and {model} takes at most {most} classes"
        raise LimitError(message, hint="group the values into a few classes")


def first_passed(decisions: Sequence[Decision], size: int) -> NDArray[np.intp]:
    """For each row, the place of the rule that decides it."""
    places = np.full(size, len(decisions) - 1)
    for place, (_, conditions) in reversed(list(enumerate(decisions[:-1]))):
        passes = np.ones(size, bool)
        for condition in conditions:
            passes &= unpack(condition.rows(), size)
        places[passes] = place
    return places


def with_default(decisions: Sequence[Decision], label: int) -> list[Decision]:
    """The default also stands for the last rules that agree with it."""
    end = max((place for place, each in enumerate(decisions, 1) if each.label != label), default=0)
    return [*decisions[:end], Decision(label)]


def tallied(decisions: Sequence[Decision], classes: Nominal) -> list[Entry]:
    places = first_passed(decisions, len(classes.codes))
    is_wrong = np.array([each.label for each in decisions])[places] != classes.codes
    sizes, wrongs = (np.bincount(each, minlength=len(decisions)).tolist() for each in (places, places[is_wrong]))
    return [Entry(*each, size, wrong) for each, size, wrong in zip(decisions, sizes, wrongs, strict=True)]


def as_statements(task: TabularTask, defines: Predicate, rules: Sequence[Decision | Entry]) -> tuple[Statement, ...]:
    statements: list[Statement] = [Directive("ordered", (defines,))]
    for each in rules:
        head = Atom(defines.name, (ROW, task.classes.values[each.label]))
        comment = f"{counted(each.size, 'row')}, {each.wrong} wrong" if isinstance(each, Entry) else ""
        statements.append(Rule(head, task.body(each.conditions), comment=comment))
    return tuple(statements)


def as_hypothesis(task: TabularTask, entries: Sequence[Entry], *notes: str) -> Hypothesis:
    wrong = sum(entry.wrong for entry in entries)
    summary = f"Learned from {counted(len(task.view), 'row')}, of which it gets {wrong} wrong."
    return Hypothesis(as_statements(task, task.defines, entries), (summary, *notes))
