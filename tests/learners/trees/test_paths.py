"""The saved rules against a plain walk of the tree."""

import re
from collections import Counter

import pytest

from rulelearn.learners.trees.id3 import id3
from rulelearn.learners.trees.nodes import top_down
from rulelearn.learners.trees.outcomes import classes_of
from rulelearn.learners.trees.paths import ordered_leaves
from rulelearn.learners.trees.settings import Id3Settings, TreeSettings
from rulelearn.learners.trees.tree import learn_tree
from rulelearn.learning.driver import learn
from rulelearn.models.model import SavedModel
from rulelearn.search.budget import Run
from rulelearn.tasks.row_order import in_own_order
from tests.learners.trees.random_tables import BACKGROUND, random_columns, task_of, walk

LEARNERS = [("id3", {}), ("tree", {}), ("tree", {"prune": "none", "min_leaf": 1}), ("tree", {"prune": "holdout"})]


def grown(task, learner, settings):
    if learner == "id3":
        return id3(task, Id3Settings(**settings), Run())
    return learn_tree(task.view, classes_of(task), TreeSettings(**settings), Run())


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("learner", "settings"), LEARNERS)
def test_rules_predict_what_the_tree_does(tmp_path, seed, learner, settings):
    program = BACKGROUND * (seed % 2)
    knowledge, task = task_of(tmp_path, random_columns(seed, 70), program)
    root = grown(in_own_order(task), learner, settings)
    model = SavedModel(learn(knowledge, target="kind", learner=learner, settings=settings).text)
    fresh, rows = task_of(tmp_path, random_columns(seed + 100, 300, unseen=True), program)
    assert root.branches
    assert model.predict(fresh) == {row + 1: task.classes.values[walk(root, rows, row).label] for row in range(300)}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("learner", "settings"), LEARNERS)
def test_leaves_count_their_rows_and_rules_repeat_no_test(tmp_path, seed, learner, settings):
    _, task = task_of(tmp_path, random_columns(seed, 150), BACKGROUND)
    root = grown(task, learner, settings)
    leaves = [walk(root, task, row) for row in range(150)]
    sizes = Counter(leaves)
    wrong = Counter(leaf for leaf, label in zip(leaves, task.classes.codes, strict=True) if leaf.label != label)
    assert all((node.size, node.wrong) == (sizes[node], wrong[node]) for node in top_down(root) if not node.branches)
    rules = ordered_leaves(root)
    assert sum(leaf.size for _, leaf in rules) == 150
    assert all(len({each[:2] for each in path}) == len(path) for path, _ in rules)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("learner", ["id3", "tree"])
def test_pruned_rules_are_as_right_as_they_say(tmp_path, seed, learner):
    columns = random_columns(seed, 120)
    knowledge, _ = task_of(tmp_path, columns, BACKGROUND)
    model = learn(knowledge, target="kind", learner=learner, settings={"prune_rules": True})
    wrong = sum(found != true for found, true in zip(model.predict(knowledge).values(), columns["kind"], strict=True))
    assert f"it gets {wrong} wrong" in model.text
    assert sum(map(int, re.findall(r"% (\d+) rows?, \d+ wrong", model.text))) == 120


def test_rule_pruning_drops_a_test_that_only_the_shape_of_a_tree_needs(tmp_path):
    bits = [[number >> place & 1 for number in range(16)] * 5 for place in range(4)]
    columns = {name: ["ny"[bit] for bit in column] for name, column in zip("abcd", bits, strict=True)}
    columns["kind"] = ["on" if (a and b) or (c and d) else "off" for a, b, c, d in zip(*bits, strict=True)]
    knowledge, _ = task_of(tmp_path, columns)
    model = learn(knowledge, target="kind", learner="id3", settings={"prune_rules": True})
    assert "it gets 0 wrong" in model.text
    assert sorted(re.findall(r"\(R, on\) :- (.*?) with ", model.text)) == ["a(R, y), b(R, y)", "c(R, y), d(R, y)"]
