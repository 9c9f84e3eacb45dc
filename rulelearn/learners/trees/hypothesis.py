"""A tree as the statements and notes of a model."""

from rulelearn.language.syntax import Atom, Directive, Rule
from rulelearn.learners.contract import Hypothesis
from rulelearn.learners.trees.drawing import draw
from rulelearn.learners.trees.nodes import Node
from rulelearn.learners.trees.paths import Entry, ordered_rules
from rulelearn.learners.trees.rule_pruning import pruned_rules
from rulelearn.plurals import counted
from rulelearn.search.budget import Run
from rulelearn.tasks.attributes import ROW
from rulelearn.tasks.tabular import TabularTask


def as_hypothesis(task: TabularTask, root: Node, prune_rules: bool, confidence: float, run: Run) -> Hypothesis:
    """The tree is drawn only beside rules that say the same."""
    entries = pruned_rules(task, root, confidence, run) if prune_rules else ordered_rules(root)
    wrong = sum(entry.wrong for entry in entries)
    summary = f"Learned from {counted(root.size, 'row')}, of which it gets {wrong} wrong."
    drawing = [] if prune_rules or not root.branches else ["\n" + "\n".join(draw(root, task.classes))]
    rules = (_as_rule(task, entry) for entry in entries)
    return Hypothesis((Directive("ordered", (task.defines,)), *rules), (summary, *drawing))


def _as_rule(task: TabularTask, entry: Entry) -> Rule:
    head = Atom(task.defines.name, (ROW, task.classes.values[entry.label]))
    return Rule(head, task.body(entry.conditions), comment=f"{counted(entry.size, 'row')}, {entry.wrong} wrong")
