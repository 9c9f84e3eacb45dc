"""A rule list for a column. Covering decides between classes, and insertion refines the chances or the quantities."""

import math

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.bitset import pack, unpack
from rulelearn.language.printer import show
from rulelearn.learners.contract import Hypothesis
from rulelearn.learners.decision_list import (
    Decision,
    as_hypothesis,
    as_quantities,
    check_classes,
    tallied,
    with_default,
)
from rulelearn.learners.helper_clauses import helper_counter
from rulelearn.learners.rules.insertion import ListSearch
from rulelearn.learners.rules.losses import LogLoss, SquaredError
from rulelearn.learners.rules.partition import Body, Partition
from rulelearn.learners.rules.rule_set import learn_class
from rulelearn.learners.rules.settings import RuleSettings
from rulelearn.progress import trace
from rulelearn.search.budget import Run
from rulelearn.search.table.candidates import ClassExamples, Weights
from rulelearn.search.table.one_rule import RuleSearch
from rulelearn.search.table.pruning import Pruner
from rulelearn.search.table.refinement import Refinements
from rulelearn.tasks.attributes import Floats, Nominal
from rulelearn.tasks.regression import RegressionTask
from rulelearn.tasks.tabular import TabularTask


def fit_table(task: TabularTask, settings: RuleSettings, run: Run) -> Hypothesis:
    return as_hypothesis(task, tallied(learn_list(task, settings, run), task.classes, task.weights))


def fit_numbers(task: RegressionTask, settings: RuleSettings, run: Run) -> Hypothesis:
    return as_quantities(task, learn_bodies(task, settings, run))


def learn_bodies(task: RegressionTask, settings: RuleSettings, run: Run) -> tuple[Body, ...]:
    weights = _row_weights(task)
    refinements = Refinements(task.view.attributes, len(weights), settings.negation)
    loss = SquaredError(task.numbers.numbers, weights, settings.min_coverage * weights.min(initial=1))
    return (
        ListSearch(refinements, helper_counter(task.view), settings, run)
        .improve(Partition.whole(loss, len(weights)))
        .bodies
    )


def learn_list(task: TabularTask, settings: RuleSettings, run: Run) -> list[Decision]:
    check_classes(task.classes, "a rule list")
    codes, row_weights = task.classes.codes, _row_weights(task)
    sizes = np.asarray(np.bincount(codes, row_weights), float)
    of_classes = Weights(class_weights(sizes, settings.balance)).of_rows
    weights = Weights(row_weights * of_classes[codes])
    min_right = settings.min_coverage * row_weights.min(initial=1) * of_classes
    refinements = Refinements(task.view.attributes, len(codes), settings.negation)
    pruner = Pruner(refinements.choices, weights.total, settings.pruning)
    search = RuleSearch(refinements, pruner, settings.of_search, run)
    decisions = _cover_classes(task.classes, sizes, weights, min_right, search, settings)
    if not settings.ranking:
        return decisions
    loss = LogLoss(codes, weights.of_rows, settings.threshold, min_right)
    given = [each.conditions for each in decisions[:-1]]
    found = ListSearch(refinements, helper_counter(task.view), settings, run).improve(
        Partition.whole(loss, len(codes)), given
    )
    labels = {body: label for label, body in decisions}
    return [
        Decision(_heaviest(sums, labels.get(body, labels[()])), body)
        for body, sums in zip(found.bodies, found.sums.T, strict=True)
    ]


def _row_weights(task: TabularTask | RegressionTask) -> Floats:
    return np.ones(len(task.view)) if task.weights is None else Weights(task.weights).of_rows


def _cover_classes(
    classes: Nominal, sizes: Floats, weights: Weights, min_right: Floats, search: RuleSearch, settings: RuleSettings
) -> list[Decision]:
    """Cover each class in turn, and leave the last to a default."""
    left = pack(np.ones(len(classes.codes), bool))
    standard_errors = settings.standard_errors if settings.ranking else 0

    def heaviest_left(preferred: int) -> int:
        return _heaviest(np.bincount(classes.codes, weights.of_rows * unpack(left, len(classes.codes))), preferred)

    def examples_of(label: int) -> ClassExamples:
        return ClassExamples.of(classes.codes == label, weights, left, min_right[label])

    order = [int(label) for label in np.argsort(sizes, kind="stable") if sizes[label]]
    if len(order) > 2:
        trace.info("ordering the classes by their first rules")
        order.sort(key=lambda label: -_separability(examples_of(label), search))
    decisions: list[Decision] = []
    for label in order:
        if label == order[-1] == heaviest_left(label):
            break
        trace.info("class %s", show(classes.values[label]))
        rules = learn_class(examples := examples_of(label), search, settings.passes, standard_errors)
        decisions += (Decision(label, tuple(rule.conditions)) for rule in rules)
        left = examples.without(*rules).rows
    return with_default(decisions, heaviest_left(order[-1]))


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


def _heaviest(totals: NDArray[np.number], preferred: int) -> int:
    """A tie goes to `preferred`."""
    return preferred if np.isclose(totals[preferred], totals.max(), rtol=1e-6) else int(totals.argmax())
