"""A tree as the statements and notes of a model."""

from rulelearn.learners.contract import Hypothesis
from rulelearn.learners.decision_list import Entry, as_hypothesis, as_quantities
from rulelearn.learners.trees.drawing import draw
from rulelearn.learners.trees.nodes import Node
from rulelearn.learners.trees.outcomes import Classes, Outcomes, Quantities
from rulelearn.learners.trees.paths import ordered_leaves
from rulelearn.learners.trees.rule_pruning import pruned_rules
from rulelearn.search.budget import Run
from rulelearn.tasks.regression import RegressionTask
from rulelearn.tasks.tabular import TabularTask


def class_hypothesis(
    task: TabularTask, root: Node, outcomes: Classes, prune_rules: bool, confidence: float, run: Run
) -> Hypothesis:
    """The tree is drawn only beside rules that say the same."""
    if prune_rules:
        return as_hypothesis(task, pruned_rules(task, root, confidence, run))
    entries = [
        Entry(leaf.label, path, round(leaf.size), round(leaf.wrong), leaf.sums, leaf.chances)
        for path, leaf in ordered_leaves(root)
    ]
    return as_hypothesis(task, entries, *_drawing(root, outcomes))


def quantity_hypothesis(task: RegressionTask, root: Node, outcomes: Quantities) -> Hypothesis:
    return as_quantities(task, [path for path, _ in ordered_leaves(root)], *_drawing(root, outcomes))


def _drawing(root: Node, outcomes: Outcomes) -> list[str]:
    return ["\n" + "\n".join(draw(root, outcomes))] if root.branches else []
