"""A tree as the statements and notes of a model."""

from rulelearn.learners.contract import Hypothesis
from rulelearn.learners.decision_list import as_hypothesis
from rulelearn.learners.trees.drawing import draw
from rulelearn.learners.trees.nodes import Node
from rulelearn.learners.trees.paths import ordered_rules
from rulelearn.learners.trees.rule_pruning import pruned_rules
from rulelearn.search.budget import Run
from rulelearn.tasks.tabular import TabularTask


def tree_hypothesis(task: TabularTask, root: Node, prune_rules: bool, confidence: float, run: Run) -> Hypothesis:
    """The tree is drawn only beside rules that say the same."""
    if prune_rules:
        return as_hypothesis(task, pruned_rules(task, root, confidence, run))
    drawing = ["\n" + "\n".join(draw(root, task.classes))] if root.branches else []
    return as_hypothesis(task, ordered_rules(root), *drawing)
