"""A rule list for any number of classes: cover each in turn, and leave the last to a default."""

import math

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.bitset import Bitset, pack, unpack
from rulelearn.language.printer import show
from rulelearn.learners.contract import Hypothesis
from rulelearn.learners.decision_list import Decision, as_hypothesis, check_classes, tallied, with_default
from rulelearn.learners.rules.rule_set import learn_class
from rulelearn.learners.rules.settings import RuleSettings
from rulelearn.progress import trace
from rulelearn.search.budget import Run
from rulelearn.search.table.candidates import ClassExamples, Weights
from rulelearn.search.table.one_rule import RuleSearch
from rulelearn.search.table.pruning import Pruner
from rulelearn.search.table.refinement import Refinements
from rulelearn.tasks.attributes import Floats, Nominal
from rulelearn.tasks.tabular import TabularTask


def fit_table(task: TabularTask, settings: RuleSettings, run: Run) -> Hypothesis:
    decisions = learn_list(task, np.ones(len(task.view)), settings, run)
    return as_hypothesis(task, tallied(decisions, task.classes))


def learn_list(task: TabularTask, row_weights: Floats, settings: RuleSettings, run: Run) -> list[Decision]:
    """Every row must weigh more than 0."""
    check_classes(task.classes, "a rule list")
    classes, left = task.classes, pack(np.ones(len(task.view), bool))
    sizes = np.bincount(classes.codes, row_weights)
    weights = Weights(row_weights * class_weights(sizes, settings.balance)[classes.codes])
    refinements = Refinements(task.view.attributes, len(weights.of_rows), settings.negation)
    pruner = Pruner(refinements.choices, weights.total, settings.pruning)
    search = RuleSearch(refinements, pruner, settings.of_search, run)

    def examples_of(label: int) -> ClassExamples:
        return ClassExamples.of(classes.codes == label, weights, left, settings.min_coverage)

    order = [int(label) for label in np.argsort(sizes, kind="stable") if sizes[label]]
    if len(order) > 2:
        trace.info("ordering the classes by their first rules")
        order.sort(key=lambda label: -_separability(examples_of(label), search))
    decisions: list[Decision] = []
    for label in order:
        if label == order[-1] == _heaviest(classes, weights, left, label):
            break
        trace.info("class %s", show(classes.values[label]))
        rules = learn_class(examples := examples_of(label), search, settings.passes)
        decisions += (Decision(label, tuple(rule.conditions)) for rule in rules)
        left = examples.without(*rules).rows
    return with_default(decisions, _heaviest(classes, weights, left, order[-1]))


def class_weights(sizes: NDArray[np.number], balance: float) -> Floats:
    """What a row of each class weighs. All add up to Kish's effective sample size, so as to invent no evidence.

    >>> class_weights(np.array([10, 30]), 1).round(6).tolist()
    [1.5, 0.5]
    """
    weights = np.where(sizes, sizes, 1) ** -float(balance)
    return np.asarray(weights * (math.fsum(sizes * weights) / math.fsum(sizes * weights * weights)))


def _separability(examples: ClassExamples, search: RuleSearch) -> float:
    """The gain of a class's first rule, as a share of a perfect rule's.

    Clear classes go first: once their rows are taken, rules for the others need no conditions against them.
    """
    rule, empty = search.learn_one_rule(examples), examples.candidate()
    return rule.gain_over(empty) / examples.tally(examples.positives).gain_over(empty) if rule else 0.0


def _heaviest(classes: Nominal, weights: Weights, rows: Bitset, preferred: int) -> int:
    """The class that weighs most among the rows. A tie goes to `preferred`."""
    totals = np.bincount(classes.codes, weights.of_rows * unpack(rows, len(classes.codes)))
    return preferred if np.isclose(totals[preferred], totals.max(), rtol=1e-6) else int(totals.argmax())
