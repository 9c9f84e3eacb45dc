"""ID3 (Quinlan, 1986), as in chapter 3 of Mitchell's Machine Learning."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.distributions import entropy, information_gain
from rulelearn.learners.contract import Hypothesis
from rulelearn.learners.trees.drawing import show_condition
from rulelearn.learners.trees.hypothesis import class_hypothesis
from rulelearn.learners.trees.nodes import Branch, Node, estimate_chances, passes
from rulelearn.learners.trees.outcomes import Classes, classes_of
from rulelearn.learners.trees.settings import Id3Settings
from rulelearn.learners.trees.splits import SortedRows, SplitCriteria
from rulelearn.learners.trees.sweeps import Labels
from rulelearn.progress import trace
from rulelearn.search.budget import Run
from rulelearn.tasks.attributes import MISSING, Attribute, Condition, Flag, Nominal, RowNumbers
from rulelearn.tasks.tabular import TabularTask

_CONFIDENCE = 0.25
"""C4.5's, for pruning rules."""

_MOST_DEPTH = 200
"""So that the longest path still fits in a rule."""


_ANY_GAIN = -0.001
"""Below zero, because a split that gains nothing may let the next one gain."""


class Partition(NamedTuple):
    attribute: Attribute
    conditions: Sequence[Condition]
    places: NDArray[np.intp]
    """For each row, which of the conditions it passes."""


def fit_id3(task: TabularTask, settings: Id3Settings, run: Run) -> Hypothesis:
    return class_hypothesis(task, id3(task, settings, run), classes_of(task), settings.prune_rules, _CONFIDENCE, run)


def id3(task: TabularTask, settings: Id3Settings, run: Run) -> Node:
    """Splits each node until its rows agree or no attribute tells them apart.

    The values that none of a node's rows has share its `otherwise` leaf, which has the node's commonest class.
    """
    outcomes = classes_of(task)
    labels, root = outcomes.labels, outcomes.leaf(outcomes.sums())
    waiting: deque[tuple[Node, RowNumbers, tuple[str, ...]]] = deque([(root, np.arange(len(labels)), ())])
    while waiting and not run.is_overdue:
        node, rows, path = waiting.popleft()
        if not node.wrong or len(path) == _MOST_DEPTH:
            continue
        own = labels[rows]
        trace.info("%s: %d rows, entropy %.3f", ", ".join(path) or "root", len(rows), entropy(np.bincount(own)))
        partitions = [found for each in task.view.attributes if (found := _partition(each, rows, outcomes))]
        if not partitions:
            continue
        best = max(partitions, key=lambda partition: _merit(partition, own, settings.criterion))
        trace.info("  split on %s", best.attribute.name)
        node.otherwise = outcomes.leaf(np.zeros(len(node.sums)), node)
        groups = np.split(rows[np.argsort(best.places, kind="stable")], np.cumsum(np.bincount(best.places))[:-1])
        for condition, group in zip(best.conditions, groups, strict=True):
            child = outcomes.leaf(outcomes.take(group).sums(), node)
            node.branches.append(Branch(condition, child))
            waiting.append((child, group, (*path, show_condition(condition))))
    estimate_chances(root, settings.smoothing)
    return root


def _merit(partition: Partition, labels: Labels, criterion: str) -> float:
    """Rounded, so that of equal attributes the first wins."""
    merit = information_gain(partition.places, labels, as_ratio=criterion == "gain_ratio")
    trace.info("  %s: %s %.3f", partition.attribute.name, criterion.replace("_", " "), merit)
    return round(merit, 12)


def _partition(attribute: Attribute, rows: RowNumbers, outcomes: Classes) -> Partition | None:
    """The branches that the rows would take, if there are several. Missing values, and each word, have their own."""
    missing = Condition(attribute, "missing")
    if isinstance(attribute, Nominal):
        codes, places = np.unique(attribute.codes[rows], return_inverse=True)
        conditions = [
            missing if code == MISSING else Condition(attribute, "=", attribute.values[code]) for code in codes
        ]
    else:
        if isinstance(attribute, Flag):
            conditions = [Condition(attribute, "holds"), Condition(attribute, "fails")]
        else:
            known = rows[~np.isnan(attribute.numbers[rows])]
            words = [Condition(attribute, "=", each) for each in attribute.words.values] if attribute.words else []
            if attribute.summary and any(passes(each, rows).any() for each in words):
                return None  # in a rule, the test for a word would also take the rows that have a number beside it
            conditions = [*_sides_of_best_threshold(attribute, known, outcomes), *words, missing]
        passing = [(each, passed) for each in conditions if (passed := passes(each, rows)).any()]
        conditions, places = [each for each, _ in passing], np.argmax([passed for _, passed in passing], axis=0)
    return Partition(attribute, conditions, places) if len(conditions) > 1 else None


def _sides_of_best_threshold(attribute: Attribute, known: RowNumbers, outcomes: Classes) -> list[Condition]:
    if len(known):
        rows = SortedRows([attribute], outcomes, known)
        if split := rows.best_split(rows.everything, SplitCriteria(min_gain=_ANY_GAIN)):
            return [split.condition._replace(operator=operator) for operator in ("<=", ">")]
    return [Condition(attribute, "known")]
