"""The chances, quantities and weights of trees."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor

from rulelearn.errors import SettingError
from rulelearn.learning.computed_models import probabilities
from rulelearn.learning.driver import learn
from tests.learners.trees.random_tables import BACKGROUND, random_columns
from tests.learners.trees.test_learners import model_of, rules
from tests.tasks.tables import csv_text, knowledge_of


def test_a_leaf_leans_on_its_parent_as_that_does_on_the_root(tmp_path):
    columns = {"a": "p" * 10 + "q" * 10, "b": "u" * 8 + "v" * 2 + "uv" * 5, "kind": "y" * 8 + "n" * 12}
    model = model_of(tmp_path, columns, "id3", smoothing=1)
    parent = (8 + 8 / 20) / 11
    found = probabilities(model, knowledge_of(tmp_path, things="a,b\np,u\np,v\nq,u\n"))
    assert [each["y"] for each in found.values()] == pytest.approx([(8 + parent) / 9, parent / 3, 0.4 / 11], abs=1e-3)


@pytest.mark.parametrize(("learner", "smoothing"), [("id3", 4), ("tree", 100)])
def test_the_predicted_class_is_the_likeliest(tmp_path, learner, smoothing):
    model = model_of(tmp_path, random_columns(1, 50), learner, smoothing=smoothing)
    fresh = knowledge_of(tmp_path, things=csv_text(**random_columns(2, 50, unseen=True)))
    predicted = model.predict(fresh)
    for row, chances in probabilities(model, fresh).items():
        assert chances[predicted[row]] >= max(chances.values()) - 2e-3
        assert sum(chances.values()) == pytest.approx(1)


def test_a_test_that_finds_a_rare_class_is_kept_though_it_changes_no_prediction(tmp_path):
    random = np.random.default_rng(0)
    is_late = random.random(2000) < 0.1
    is_lost = random.random(2000) < np.where(is_late, 0.3, 0.02)
    model = model_of(tmp_path, {"late": is_late * 1, "noise": random.integers(9, size=2000), "kind": is_lost * 1})
    fresh = knowledge_of(tmp_path, things="late,noise\n0,1\n1,1\n")
    assert len(rules(model)) == 2
    assert model.predict(fresh) == {1: 0, 2: 0}
    expected = [is_lost[~is_late].mean(), is_lost[is_late].mean()]
    assert [each[1] for each in probabilities(model, fresh).values()] == pytest.approx(expected, abs=0.01)


def test_a_regression_tree_is_that_of_scikit_learn(tmp_path):
    random = np.random.default_rng(0)
    inputs = random.integers(20, size=(150, 2))
    amounts = (inputs[:, 0] * inputs[:, 1] + random.normal(0, 10, 150)).round(2)
    columns = {"a": inputs[:, 0], "b": inputs[:, 1], "kind": amounts}
    model = model_of(tmp_path, columns, max_depth=2, prune="none")
    expected = DecisionTreeRegressor(max_depth=2).fit(inputs, amounts).predict(inputs)
    found = model.predict(knowledge_of(tmp_path, things=csv_text(**columns)))
    assert list(found.values()) == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize("unit", [1e-100, 1, 1e100])
def test_steps_are_found_and_noise_is_pruned_in_any_unit(tmp_path, unit):
    random = np.random.default_rng(0)
    level, noise = random.integers(3, size=200), random.random(200).round(3)
    assert len(rules(model_of(tmp_path, {"a": level, "b": noise, "kind": random.normal(5 * level) * unit}))) == 3


@pytest.mark.parametrize("prune", ["pessimistic", "holdout"])
@pytest.mark.parametrize("rows", [1, 6])
def test_a_constant_quantity_is_one_rule(tmp_path, prune, rows):
    model = model_of(tmp_path, {"a": "pqrpqr"[:rows], "kind": [0.1] * rows}, prune=prune)
    assert rules(model) == ["predicted_kind(R, 0.1) :- row(R)."]


def test_rules_of_quantities_are_not_pruned_singly(tmp_path):
    with pytest.raises(SettingError, match="prune_rules is for classes"):
        model_of(tmp_path, {"a": "pq", "kind": [0.5, 2]}, prune_rules=True)


@pytest.mark.parametrize("seed", [1])
@pytest.mark.parametrize(
    ("task", "settings"),
    [("classify", {"prune_rules": True})]
    + [(task, {"prune": prune}) for task in ("classify", "regress") for prune in ("pessimistic", "holdout", "none")],
)
def test_a_weight_gives_the_model_of_as_many_copies(tmp_path, seed, task, settings):
    columns, weights = random_columns(seed, 50), np.random.default_rng(seed).integers(5, size=50)
    columns["kind"] = ["abc".index(each) for each in columns["kind"]]
    copies = {name: [cells[row] for row in np.repeat(range(50), weights)] for name, cells in columns.items()}
    texts = [
        learn(knowledge, target="kind", learner="tree", settings={"task": task, **settings}, weights=given).text
        for table, given in ((columns, weights.astype(float)), (copies, None))
        for knowledge in [knowledge_of(tmp_path, BACKGROUND, things=csv_text(**table))]
    ]
    assert texts[0].partition("% Learned")[2] == texts[1].partition("% Learned")[2]
    assert texts[0].count("\npredicted_kind") > 1
