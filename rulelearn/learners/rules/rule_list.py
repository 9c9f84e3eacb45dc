"""A rule list for any number of classes: cover each in turn, and leave the last to a default."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.bitset import Bitset, pack, unpack
from rulelearn.errors import LimitError
from rulelearn.language.printer import show
from rulelearn.language.syntax import Atom, Directive, Rule
from rulelearn.learners.contract import Hypothesis
from rulelearn.learners.rules.rule_set import learn_class
from rulelearn.learners.rules.settings import RuleSettings
from rulelearn.progress import trace
from rulelearn.search.budget import Run
from rulelearn.search.table.candidates import Candidate, ClassExamples
from rulelearn.search.table.one_rule import RuleSearch
from rulelearn.tasks.attributes import ROW, Nominal
from rulelearn.tasks.tabular import TabularTask

_MOST_CLASSES = 1000


class Entry(NamedTuple):
    """A rule of the list. Its rows and counts are those that reach it there."""

    label: int
    rule: Candidate


def fit_table(task: TabularTask, settings: RuleSettings, run: Run) -> Hypothesis:
    entries = learn_list(task, settings, run)
    wrong = sum(entry.rule.wrong for entry in entries)
    rules = (_as_rule(task, entry) for entry in entries)
    note = f"Learned from {_rows(len(task.view))}, of which it gets {wrong} wrong."
    return Hypothesis((Directive("ordered", (task.defines,)), *rules), (note,))


def learn_list(task: TabularTask, settings: RuleSettings, run: Run) -> list[Entry]:
    if (count := len(task.classes.values)) > _MOST_CLASSES:
        message = (
            f"{task.classes.name} has {count} different values, and a rule list takes at most {_MOST_CLASSES} classes"
        )
        raise LimitError(message, hint="group the values into a few classes")
    classes, search = task.classes, RuleSearch(task.view, settings.of_search, run)
    sizes = np.bincount(classes.codes, minlength=len(classes.values))
    weights = class_weights(sizes, settings.balance)
    left = pack(np.ones(len(task.view), bool))
    order = [int(label) for label in np.argsort(sizes, kind="stable") if sizes[label]]
    if len(order) > 2:
        trace.info("ordering the classes by their first rules")
        order.sort(key=lambda label: -_clarity(ClassExamples.of(label, classes, weights, left), search))
    entries: list[Entry] = []
    for label in order:
        if label == order[-1] == _heaviest(classes, weights, left, label):
            break
        trace.info("class %s", show(classes.values[label]))
        examples = ClassExamples.of(label, classes, weights, left)
        for rule in learn_class(examples, search, settings):
            entries.append(Entry(label, examples.candidate(rule.steps)))
            examples = examples.without(rule)
        left = examples.rows
    default = _heaviest(classes, weights, left, order[-1])
    while entries and entries[-1].label == default:
        left = left | entries.pop().rule.rows
    return [*entries, Entry(default, ClassExamples.of(default, classes, weights, left).candidate())]


def class_weights(sizes: NDArray[np.intp], balance: float) -> NDArray[np.float64]:
    """What a row of each class weighs, so that the mean row weighs 1.

    >>> class_weights(np.array([20, 80]), 1).tolist()
    [2.5, 0.625]
    """
    weights = np.maximum(sizes, 1) ** -float(balance)
    return np.asarray(weights * (sizes.sum() / math.fsum(sizes * weights)))


def _clarity(examples: ClassExamples, search: RuleSearch) -> float:
    """The gain of a class's first rule, as a share of a perfect rule's.

    Clear classes go first: once their rows are taken, rules for the others need no conditions against them.
    """
    rule, empty = search.learn_one_rule(examples), examples.candidate()
    return rule.gain_over(empty) / examples.tally(examples.positives).gain_over(empty) if rule else 0.0


def _heaviest(classes: Nominal, weights: NDArray[np.float64], rows: Bitset, preferred: int) -> int:
    """The class that weighs most among the rows. A tie goes to `preferred`."""
    totals = weights * np.bincount(classes.codes[unpack(rows, len(classes.codes))], minlength=len(weights))
    return preferred if math.isclose(totals[preferred], totals.max()) else int(totals.argmax())


def _as_rule(task: TabularTask, entry: Entry) -> Rule:
    head = Atom(task.defines.name, (ROW, task.classes.values[entry.label]))
    comment = f"{_rows(entry.rule.covered)}, {entry.rule.wrong} wrong"
    return Rule(head, task.body(entry.rule.conditions), comment=comment)


def _rows(number: int) -> str:
    return "1 row" if number == 1 else f"{number} rows"
