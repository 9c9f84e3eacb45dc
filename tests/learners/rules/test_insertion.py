import math
from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import make_friedman1
from sklearn.metrics import log_loss, r2_score
from sklearn.tree import DecisionTreeRegressor

from rulelearn.core.bitset import pack
from rulelearn.language.parser import parse_program
from rulelearn.learners.rules.losses import LogLoss, SquaredError
from rulelearn.learners.rules.partition import Partition
from rulelearn.learners.rules.rule_list import fit_numbers, fit_table
from rulelearn.learners.rules.settings import RuleSettings
from rulelearn.learning.driver import learn
from rulelearn.search.budget import Run
from rulelearn.tasks.regression import regression_task
from rulelearn.tasks.tabular import tabular_task
from rulelearn.tasks.targets import resolve_target
from tests.learners.rules.test_rule_list import learned, rules_of
from tests.tasks.tables import csv_text, knowledge_of

pytestmark = pytest.mark.filterwarnings("ignore:.*(unique in every row|away):rulelearn.errors.RulelearnWarning")

RARE = {"c": [*"a" * 100, *"b" * 900], "y": [*"y" * 30, *"n" * 965, *"y" * 5]}


def listed(loss, passing):
    found = Partition.whole(loss, passing.shape[1])
    for place, each in enumerate(passing):
        found = found.plus(place, (), pack(each))
    return found


def chances_of(label, model, knowledge):
    knowledge.add(parse_program(model.text))
    return dict(knowledge.query(f"probability_y(R, {label}, P)"))


def first_true(passing):
    return np.vstack([passing, np.ones(passing.shape[1], bool)]).argmax(axis=0)


@pytest.mark.parametrize("seed", range(3))
def test_the_gain_at_each_place_is_that_of_the_list_with_the_rule_put_there(seed):
    random = np.random.default_rng(seed)
    new, *passing = random.random((5, 400)) < 0.3
    codes, weights = random.integers(0, 3, 400).astype(np.int32), random.integers(1, 4, 400) * 1.0
    for loss in (LogLoss(codes, weights, 0, np.ones(3)), SquaredError(random.normal(size=400), weights, 1)):
        found = listed(loss, np.array(passing))
        for place, gain in enumerate(found.gains(pack(new))):
            longer = found.plus(place, (), pack(new))
            assert (longer.places == first_true(np.insert(passing, place, new, axis=0))).all()
            assert gain == pytest.approx(-found.gain_over(longer))
            assert (longer.minus(place).places == found.places).all()
            assert (longer.minus(place).sums == found.sums).all()


def test_the_misfit_of_classes_is_their_log_loss_in_bits():
    random = np.random.default_rng(0)
    codes = random.integers(0, 3, 200).astype(np.int32)
    found = listed(LogLoss(codes, np.ones(200), 0, np.ones(3)), random.random((3, 200)) < 0.3)
    chances = (found.sums / found.sums.sum(axis=0)).T[found.places]
    assert found.loss.misfit(found.sums).sum() == pytest.approx(log_loss(codes, chances, normalize=False) / math.log(2))


def test_a_rule_that_raises_a_rare_class_is_kept_and_predicts_the_likeliest(tmp_path):
    knowledge = knowledge_of(tmp_path, data=csv_text(**RARE))
    model = learn(knowledge, target="y")
    assert [rule.head.terms[1] for rule in rules_of(model)] == ["n", "n"]
    chances = chances_of("y", model, knowledge)
    assert (chances[1], chances[1000]) == pytest.approx((30 / 100, 5 / 900), abs=0.005)


@pytest.mark.parametrize("settings", [{"ranking": False}, {"min_coverage": 900}, {"threshold": 0.999}, {"pruning": 20}])
def test_settings_hold_for_inserted_rules_too(tmp_path, settings):
    assert learned(tmp_path, settings, **RARE) == ["predicted_y(R, n) :- row(R)."]


@pytest.mark.parametrize("classes", [2, 12])
def test_a_rare_class_is_found_beside_common_ones(tmp_path, classes):
    common = [f"k{each}" for each in range(classes)]
    y = [*["rare"] * 24, *common * (1200 // classes)]
    knowledge = knowledge_of(tmp_path, data=csv_text(c=[*"a" * 120, *"b" * 1104], y=y))
    chances = chances_of("rare", learn(knowledge, target="y"), knowledge)
    assert chances[1] == pytest.approx(0.2, abs=0.01)


@pytest.mark.parametrize("kind", ["classify", "regress"])
def test_noise_gets_no_rule(tmp_path, kind):
    *columns, y = np.random.default_rng(0).normal(size=(7, 500)).round(2)
    columns = dict(zip("abcdef", columns, strict=True))
    assert len(learned(tmp_path, {"task": kind}, **columns, y=y if kind == "regress" else 1 * (y > 1.3))) == 1


def test_steps_in_a_quantity_are_found_exactly(tmp_path):
    a, b = np.random.default_rng(0).integers(0, 10, (2, 300))
    y = np.where(a > 6, 250, np.where(b > 3, 13, -40))
    knowledge = knowledge_of(tmp_path, data=csv_text(a=a, b=b, y=y))
    model = learn(knowledge, target="y", settings={"task": "regress"})
    assert len(rules_of(model)) == 3
    assert list(model.predict(knowledge).values()) == y.tolist()


def test_unseen_quantities_are_predicted_as_well_as_by_a_tree_of_as_many_leaves(tmp_path):
    x, y = (each.round(2) for each in make_friedman1(1500, 6, noise=1, random_state=0))
    columns = {f"x{place}": column for place, column in enumerate(x.T)}
    knowledge = knowledge_of(tmp_path, data=csv_text(**columns, y=[*y[:1000], *[""] * 500]))
    model = learn(knowledge, target="y")
    tree = DecisionTreeRegressor(max_leaf_nodes=len(rules_of(model)), random_state=0).fit(x[:1000], y[:1000])
    assert r2_score(y[1000:], list(model.predict(knowledge).values())[1000:]) > tree.score(x[1000:], y[1000:]) - 0.02


@pytest.mark.parametrize("seed", range(4))
def test_weights_give_the_model_of_repeated_rows(tmp_path, seed):
    random = np.random.default_rng(seed)
    a, b, noise = random.normal(size=(3, 80)).round(3)
    knowledge = knowledge_of(tmp_path, data=csv_text(a=a, b=b, y=(a + b + noise) if seed % 2 else 1 * (a + noise > b)))
    task, fit = tabular_task(knowledge, target := resolve_target(knowledge, "y")), fit_table
    if seed % 2:
        task, fit = regression_task(task, *target), fit_numbers
    times, settings = random.integers(2, 5, 80), RuleSettings(min_coverage=5, balance=seed // 2)
    weighted = fit(replace(task, weights=times * 1.0), settings, Run())
    assert weighted == fit(task.take(np.arange(80).repeat(times)), settings, Run())
    assert len(weighted.statements) > 3


@pytest.mark.parametrize(("y", "expected"), [([2.5], 2.5), ([2.5] * 4, 2.5), ([-1e100, 1e100], 0)])
def test_a_quantity_that_nothing_explains_is_its_mean(tmp_path, y, expected):
    assert learned(tmp_path, {"task": "regress"}, x=[1] * len(y), y=y) == [f"predicted_y(R, {expected}) :- row(R)."]
