"""What the learners of ordered rule lists return: the first rule that a row passes gives its value."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.bitset import unpack
from rulelearn.errors import LimitError
from rulelearn.language.syntax import Atom, Directive, Predicate, Rule, Statement
from rulelearn.learners.contract import Hypothesis
from rulelearn.learners.estimates import class_summary, rule_means, smoothed, stated_chances, tally_comment
from rulelearn.tasks.attributes import ROW, Condition, Floats, Nominal
from rulelearn.tasks.regression import RegressionTask
from rulelearn.tasks.tabular import TabularTask, rule_body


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
    counts: Floats | None = None
    """The weight of each class among those rows. A learner that gives these and the chances is spared the count."""
    chances: Floats | None = None


def check_classes(classes: Nominal, model: str, most: int = 1000) -> None:
    if (number := len(classes.values)) > most:
        message = f"{classes.name} has {number} different values, and {model} takes at most {most} classes"
        raise LimitError(message, hint="group the values into a few classes")


def first_passed(decisions: Sequence[Decision | Entry], size: int) -> NDArray[np.intp]:
    """For each row, the place of the rule that decides it."""
    places = np.full(size, len(decisions) - 1)
    for place, (_, conditions, *_) in reversed(list(enumerate(decisions[:-1]))):
        passes = np.ones(size, bool)
        for condition in conditions:
            passes &= unpack(condition.rows(), size)
        places[passes] = place
    return places


def with_default(decisions: Sequence[Decision], label: int) -> list[Decision]:
    """The default also stands for the last rules that agree with it."""
    end = max((place for place, each in enumerate(decisions, 1) if each.label != label), default=0)
    return [*decisions[:end], Decision(label)]


def tallied(decisions: Sequence[Decision | Entry], classes: Nominal, weights: Floats | None = None) -> list[Entry]:
    """Counted on the rows, with smoothed chances."""
    places, shape = first_passed(decisions, len(classes.codes)), (len(decisions), len(classes.values))
    cells = places * shape[1] + classes.codes
    counts = np.bincount(cells, weights, math.prod(shape)).reshape(shape).astype(np.float64)
    return [
        Entry(each.label, each.conditions, round(own.sum()), round(own.sum() - own[each.label]), own, chances)
        for each, own, chances in zip(decisions, counts, smoothed(counts), strict=True)
    ]


def as_statements(task: TabularTask, defines: Predicate, rules: Sequence[Decision]) -> tuple[Statement, ...]:
    """With no numbers."""
    return Directive("ordered", (defines,)), *(_rule(task, defines, each) for each in rules)


def as_hypothesis(task: TabularTask, entries: Sequence[Entry], *notes: str) -> Hypothesis:
    if any(each.chances is None for each in entries):
        entries = tallied(entries, task.classes, task.weights)
    counts, chances = (np.array(each) for each in zip(*((each.counts, each.chances) for each in entries), strict=True))
    classes = task.classes.values
    numbers = stated_chances(chances, counts, classes, [classes[each.label] for each in entries])
    rules = (
        replace(_rule(task, task.defines, each), numbers=own, comment=tally_comment(each.size, each.wrong))
        for each, own in zip(entries, numbers, strict=True)
    )
    summary = class_summary(round(counts.sum()), sum(entry.wrong for entry in entries))
    return Hypothesis((Directive("ordered", (task.defines,)), *rules), (summary, *notes))


def as_quantities(task: RegressionTask, rules: Sequence[tuple[Condition, ...]], *notes: str) -> Hypothesis:
    """A list in which each rule predicts the mean of the training rows that it takes. The last has no conditions."""
    places = first_passed([Decision(0, each) for each in rules], len(task.view))
    found = rule_means(places, task.numbers.numbers, task.weights, len(rules))
    statements = (
        Rule(Atom(task.defines.name, (ROW, value)), rule_body(task.view, task.row_predicate, each), comment=comment)
        for each, value, comment in zip(rules, found.values, found.comments, strict=True)
    )
    return Hypothesis((Directive("ordered", (task.defines,)), *statements), (found.summary, *notes))


def _rule(task: TabularTask, defines: Predicate, decision: Decision | Entry) -> Rule:
    return Rule(Atom(defines.name, (ROW, task.classes.values[decision.label])), task.body(decision.conditions))
