"""A rule list for any number of classes: cover each in turn, the rarest first, and leave the commonest to a default."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rulelearn.core.bitset import Bitset, count, pack, unpack
from rulelearn.errors import LimitError
from rulelearn.language.printer import show
from rulelearn.language.syntax import Atom, Directive, Rule
from rulelearn.learners.contract import Hypothesis, Run
from rulelearn.learners.rules.covering import cover
from rulelearn.learners.rules.settings import RuleSettings
from rulelearn.learners.rules.tabular.candidates import Candidate, ClassExamples
from rulelearn.learners.rules.tabular.search import RuleSearch
from rulelearn.progress import trace
from rulelearn.tasks.attributes import ROW, Nominal
from rulelearn.tasks.tabular import TabularTask

_MOST_CLASSES = 1000


class Entry(NamedTuple):
    """A rule of the list. Its rows and counts are those that reach it there."""

    label: int
    rule: Candidate


def fit_table(task: TabularTask, settings: RuleSettings, run: Run) -> Hypothesis:
    if (classes := len(task.classes.values)) > _MOST_CLASSES:
        message = (
            f"{task.classes.name} has {classes} different values, and a rule list takes at most {_MOST_CLASSES} classes"
        )
        raise LimitError(message, hint="group the values into a few classes")
    entries = learn_list(task, settings, run)
    wrong = sum(entry.rule.wrong for entry in entries)
    rules = (_as_rule(task, entry) for entry in entries)
    note = f"Learned from {_rows(len(task.view))}, of which it gets {wrong} wrong."
    return Hypothesis((Directive("ordered", (task.defines,)), *rules), (note,))


def learn_list(task: TabularTask, settings: RuleSettings, run: Run) -> list[Entry]:
    """`cover` sorts the rules of one class. They stand together, so their order changes no prediction."""
    classes, search = task.classes, RuleSearch(task.view, settings, run)
    sizes = np.bincount(classes.codes)
    *rarer, commonest = (int(label) for label in np.argsort(sizes, kind="stable") if sizes[label])
    left = pack(np.ones(len(task.view), bool))
    entries: list[Entry] = []
    for label in rarer:
        trace.info("class %s", show(classes.values[label]))
        examples = _examples(classes, label, left)
        for rule in _necessary(cover(examples, search.learn_one_rule, settings.threshold), examples):
            entries.append(Entry(label, examples.candidate(rule.steps)))
            examples = examples.without(rule)
        left = examples.rows
    return _with_default(entries, classes, left, commonest)


def _examples(classes: Nominal, label: int, rows: Bitset) -> ClassExamples:
    is_positive = classes.codes == label
    return ClassExamples(rows, pack(is_positive), is_positive)


def _necessary(rules: Sequence[Candidate], examples: ClassExamples) -> list[Candidate]:
    """Drops, from the worst up, each rule that is no more right than wrong on the rows which it alone covers."""
    whole = [examples.candidate(rule.steps) for rule in rules]
    before = [np.zeros_like(examples.rows)]
    for rule in whole:
        before.append(before[-1] | rule.rows)
    kept, after = [], np.zeros_like(examples.rows)
    for rule, earlier in zip(reversed(whole), reversed(before[:-1]), strict=True):
        alone = rule.rows & ~(earlier | after)
        if 2 * count(alone & examples.positives) > count(alone):
            kept.append(rule)
            after |= rule.rows
    return kept[::-1]


def _with_default(entries: list[Entry], classes: Nominal, left: Bitset, commonest: int) -> list[Entry]:
    """The default is the commonest class of the rows that are left. It absorbs the last rules if they agree with it."""
    sizes = np.bincount(classes.codes[unpack(left, len(classes.codes))], minlength=len(classes.values))
    label = commonest if sizes[commonest] == sizes.max() else int(sizes.argmax())
    while entries and entries[-1].label == label:
        left = left | entries.pop().rule.rows
    return [*entries, Entry(label, _examples(classes, label, left).candidate())]


def _as_rule(task: TabularTask, entry: Entry) -> Rule:
    head = Atom(task.defines.name, (ROW, task.classes.values[entry.label]))
    comment = f"{_rows(entry.rule.covered)}, {entry.rule.wrong} wrong"
    return Rule(head, task.body(entry.rule.conditions), comment=comment)


def _rows(number: int) -> str:
    return "1 row" if number == 1 else f"{number} rows"
