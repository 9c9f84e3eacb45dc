"""The `tree` learner: C4.5's criterion and pruning (Quinlan, 1993) on two-way tests."""

import logging
from collections import deque

from rulelearn.learners.contract import Hypothesis
from rulelearn.learners.trees.drawing import show_condition
from rulelearn.learners.trees.hypothesis import tree_hypothesis
from rulelearn.learners.trees.nodes import Branch, Node, leaf_for
from rulelearn.learners.trees.pruning import hold_out, prune_on_rows, prune_pessimistically
from rulelearn.learners.trees.settings import TreeSettings
from rulelearn.learners.trees.splits import SortedRows, SplitCriteria, class_labels
from rulelearn.progress import trace
from rulelearn.search.budget import Run
from rulelearn.tasks.attributes import RowNumbers
from rulelearn.tasks.tabular import TabularTask


def fit_tree(task: TabularTask, settings: TreeSettings, run: Run) -> Hypothesis:
    return tree_hypothesis(task, learn_tree(task, settings, run), settings.prune_rules, settings.confidence, run)


def learn_tree(task: TabularTask, settings: TreeSettings, run: Run) -> Node:
    if settings.prune == "holdout":
        growing, held = hold_out(task.classes.codes, run.seed)
        root = grow(task, growing, settings, run)
        prune_on_rows(root, held, task.classes.codes)
        return root
    root = grow(task, None, settings, run)
    if settings.prune == "pessimistic":
        prune_pessimistically(root, settings.confidence)
    return root


def grow(task: TabularTask, chosen: RowNumbers | None, settings: TreeSettings, run: Run) -> Node:
    """Splits the chosen rows, or all, a level at a time, so that a timeout leaves a balanced tree."""
    rows = SortedRows(task.view.attributes, class_labels(task.classes), len(task.classes.values), chosen)
    root = leaf_for(rows.everything.counts)
    criteria = SplitCriteria(settings.min_leaf, settings.min_gain, 1.0, settings.criterion == "gain_ratio")
    waiting = deque([(root, rows.everything, 0)])
    while waiting and not run.is_overdue:
        node, span, depth = waiting.popleft()
        if not node.wrong or depth == settings.max_depth or node.size < 2 * settings.min_leaf:
            continue
        split = rows.best_split(span, criteria)
        if split is None:
            continue
        if trace.isEnabledFor(logging.INFO):
            trace.info(
                "depth %d, %d rows: %s gains %.3f", depth, node.size, show_condition(split.condition), split.gain
            )
        passing, failing = rows.divide(span, split)
        yes, no = leaf_for(passing.counts, node.label), leaf_for(failing.counts, node.label)
        node.branches, node.otherwise = [Branch(split.condition, yes)], no
        waiting.extend([(yes, passing, depth + 1), (no, failing, depth + 1)])
    return root
