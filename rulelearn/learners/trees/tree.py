"""The `tree` learner: C4.5's criterion and pruning (Quinlan, 1993) on two-way tests, for classes and quantities."""

import logging
from collections import deque
from dataclasses import replace

import numpy as np

from rulelearn.errors import SettingError
from rulelearn.learners.contract import Hypothesis
from rulelearn.learners.trees.drawing import show_condition
from rulelearn.learners.trees.hypothesis import class_hypothesis, quantity_hypothesis
from rulelearn.learners.trees.nodes import Branch, Node, estimate_chances
from rulelearn.learners.trees.outcomes import Classes, Outcomes, classes_of, quantities_of
from rulelearn.learners.trees.pruning import hold_out, prune_on_rows, prune_pessimistically
from rulelearn.learners.trees.settings import TreeSettings
from rulelearn.learners.trees.splits import SortedRows, SplitCriteria
from rulelearn.learners.trees.sweeps import NOTHING
from rulelearn.progress import trace
from rulelearn.search.budget import Run
from rulelearn.tasks.regression import RegressionTask
from rulelearn.tasks.tabular import TabularTask
from rulelearn.tasks.view import AttributeView


def fit_tree(task: TabularTask, settings: TreeSettings, run: Run) -> Hypothesis:
    outcomes = classes_of(task)
    root = learn_tree(task.view, outcomes, settings, run)
    return class_hypothesis(task, root, outcomes, settings.prune_rules, settings.confidence, run)


def fit_regression_tree(task: RegressionTask, settings: TreeSettings, run: Run) -> Hypothesis:
    if settings.prune_rules:
        raise SettingError(f"prune_rules is for classes, and {task.numbers.name} is a quantity", hint="leave it out")
    outcomes = quantities_of(task)
    root = learn_tree(task.view, outcomes, replace(settings, criterion="gain"), run)
    return quantity_hypothesis(task, root, outcomes)


def learn_tree(view: AttributeView, outcomes: Outcomes, settings: TreeSettings, run: Run) -> Node:
    if settings.prune == "holdout":
        growing, held = hold_out(outcomes, run.seed)
        root = grow(SortedRows(view.attributes, growing, np.flatnonzero(growing.weights)), settings, run)
        prune_on_rows(root, held)
    else:
        root = grow(SortedRows(view.attributes, outcomes), settings, run)
    if settings.prune == "pessimistic":
        prune_pessimistically(root, outcomes, settings.confidence, settings.min_share)
    if isinstance(outcomes, Classes):
        estimate_chances(root, settings.smoothing)
    return root


def grow(rows: SortedRows, settings: TreeSettings, run: Run) -> Node:
    """A level at a time, so that a timeout leaves a balanced tree."""
    outcomes = rows.outcomes
    root = outcomes.leaf(rows.everything.sums)
    criteria = SplitCriteria(settings.min_leaf, settings.min_gain, 1.0, settings.criterion == "gain_ratio")
    is_cut_by_share = settings.prune == "pessimistic" and not isinstance(outcomes, Classes)
    least_impurity = NOTHING + (settings.min_share * outcomes.impurity(root) if is_cut_by_share else 0)
    waiting = deque([(root, rows.everything, 0)])
    while waiting and not run.is_overdue:
        node, span, depth = waiting.popleft()
        if depth == settings.max_depth or node.size < 2 * settings.min_leaf or outcomes.impurity(node) < least_impurity:
            continue
        split = rows.best_split(span, criteria)
        if split is None:
            continue
        if trace.isEnabledFor(logging.INFO):
            trace.info(
                "depth %d, %d rows: %s gains %.3f", depth, node.size, show_condition(split.condition), split.gain
            )
        passing, failing = rows.divide(span, split)
        yes, no = outcomes.leaf(passing.sums, node), outcomes.leaf(failing.sums, node)
        node.branches, node.otherwise, node.price = [Branch(split.condition, yes)], no, split.price
        waiting.extend([(yes, passing, depth + 1), (no, failing, depth + 1)])
    return root
