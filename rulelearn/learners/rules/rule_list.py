"""A rule list for any number of classes: cover each in turn, and leave the last to a default."""

import numpy as np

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
    decisions = learn_list(task, balanced(task.classes, settings.balance), settings, run)
    return as_hypothesis(task, tallied(decisions, task.classes))


def learn_list(task: TabularTask, row_weights: Floats, settings: RuleSettings, run: Run) -> list[Decision]:
    """Every row must weigh more than 0."""
    check_classes(task.classes, "a rule list")
    classes, weights, left = task.classes, Weights(row_weights), pack(row_weights > 0)
    refinements = Refinements(task.view.attributes, weights, settings.negation)
    search = RuleSearch(
        refinements, Pruner(refinements.choices, weights.total, settings.pruning), settings.of_search, run
    )

    def examples_of(label: int) -> ClassExamples:
        return ClassExamples.of(classes.codes == label, weights, left, settings.min_coverage)

    sizes = np.bincount(classes.codes, row_weights if not settings.balance else None)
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


def balanced(classes: Nominal, balance: float) -> Floats:
    """A weight for each row. They add up to Kish's effective sample size, so that weighting invents no evidence.

    >>> balanced(Nominal("y", "ab", np.array([0, 1, 1, 1])), 1).round(6).tolist()
    [1.5, 0.5, 0.5, 0.5]
    """
    weights = np.bincount(classes.codes)[classes.codes] ** -float(balance)
    return np.asarray(weights * (weights.sum() / np.square(weights).sum()))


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
