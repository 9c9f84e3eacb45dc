import re
import sqlite3
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import rulelearn as rl
from rulelearn.api import open_knowledge
from rulelearn.errors import SettingError, TaskError
from rulelearn.export.sql import model_sql
from rulelearn.export.swi import to_prolog
from rulelearn.models.model import SavedModel
from rulelearn.sklearn import Classifier
from rulelearn.sources.options import TableOptions


def customers(size, seed=0):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"age": random.integers(18, 80, size), "plan": random.choice(["a", "b", "c"], size)})
    table["calls"] = random.integers(0, 9, size)
    chances = expit(3 * ((table.age <= 40) & (table.plan == "a")) - 1.5 * (table.calls > 4) - 0.5)
    targets = {
        "two": np.where(random.random(size) < chances, "yes", "no"),
        "three": np.where(table.age > 60, "old", np.where(table.plan == "a", "keen", "calm")),
        "amount": 2.5 * (table.age - 40).clip(0) + 30 * (table.plan == "b") + random.normal(size=size).round(2),
    }
    return table, chances.to_numpy(), targets


def learn(table, target, **settings):
    return rl.learn(rl.load(table.assign(y=target)), target="y", learner="scorecard", **settings)


def chances_of(model, table, label="yes"):
    return np.array([each[label] for each in model.probabilities(table).values()])


def points(model):
    return [int(each) for each in re.findall(r"^y_points\(R, \d+, (-?\d+)\)", str(model), re.MULTILINE)]


def edited(model, folder, old, new):
    assert old in str(model)
    (folder / "m.dl").write_text(str(model).replace(old, new, 1))
    return rl.load_model(folder / "m.dl")


@pytest.fixture(scope="module")
def models():
    table, _, targets = customers(1500)
    return {name: learn(table, target) for name, target in targets.items()}


def test_planted_chances_are_found_with_few_rules_in_order_of_importance(models):
    table, chances, _ = customers(300, seed=1)
    assert np.abs(chances_of(models["two"], table) - chances).mean() < 0.04
    assert len(points(models["two"])) <= 8
    assert abs(points(models["two"])[1]) == max(map(abs, points(models["two"])[1:]))


def test_many_classes_have_chances_that_add_up_and_the_likeliest_is_predicted(models):
    table, _, targets = customers(100, seed=1)
    chances = models["three"].probabilities(table).values()
    assert [sum(each.values()) for each in chances] == pytest.approx([1] * 100)
    assert [max(each, key=each.get) for each in chances] == list(models["three"].predict(table).values())
    assert list(models["three"].predict(table).values()) == list(targets["three"])


def test_a_bend_is_found_and_stops_at_the_last_number_seen(models):
    table, _, targets = customers(200, seed=1)
    assert np.std(list(models["amount"].predict(table).values()) - targets["amount"]) < 1.2
    far = models["amount"].predict(pd.DataFrame({"age": [79, 500], "plan": "a", "calls": 1}))
    assert far[1] == far[2]


@pytest.mark.parametrize("name", ["two", "three", "amount"])
def test_sql_gives_the_same_predictions(models, name, tmp_path):
    table = customers(40, seed=2)[0].assign(id=range(40))
    table.to_csv(tmp_path / "t.csv", index=False)
    database = sqlite3.connect(":memory:")
    table.to_sql("t", database, index=False)
    sql = model_sql(SavedModel(str(models[name])), open_knowledge([tmp_path / "t.csv"], TableOptions()), "sqlite")
    assert dict(database.execute(sql)) == pytest.approx(models[name].predict(tmp_path / "t.csv"))


@pytest.mark.servers
@pytest.mark.parametrize("name", ["two", "three", "amount"])
def test_prolog_gives_the_same_predictions(models, name, tmp_path):
    customers(20, seed=2)[0].to_csv(tmp_path / "t.csv", index=False)
    (tmp_path / "m.dl").write_text(str(models[name]))
    lines = to_prolog(open_knowledge([tmp_path / "m.dl", tmp_path / "t.csv"], TableOptions()))
    (tmp_path / "m.pl").write_text("\n".join(lines))
    goal = "forall((between(1, 20, R), predicted_y(R, Y)), (writeq(Y), nl)), halt"
    done = subprocess.run(["swipl", "-g", goal, tmp_path / "m.pl"], capture_output=True, text=True, input="")
    found = [float(each) if name == "amount" else each for each in done.stdout.split()]
    assert found == pytest.approx(list(models[name].predict(tmp_path / "t.csv").values()))


def test_why_lists_the_points_largest_first():
    kb = rl.load()
    kb.add("p(1, 2). p(2, -9). p(3, 5). score(S) :- S = sum { P, Rule : p(Rule, P) }.")
    assert re.findall(r"─ (-?\d+), \d", str(kb.why("score(S)"))) == ["-9", "5", "2"]


def test_a_monotone_score_never_falls_even_where_the_data_do():
    table, _, _ = customers(600)
    hump = 20 - (table.age - 55).abs() + 5.5 * (table.calls > 4) * (table.age < 30)
    grid = pd.DataFrame([(age, "a", calls) for calls in (0, 8) for age in range(18, 80)], columns=table.columns)
    for settings, is_monotone in (({"increasing": "age"}, True), ({}, False)):
        found = np.reshape(list(learn(table, hump, max_rules=5, **settings).predict(grid).values()), (2, -1))
        assert (np.diff(found) >= -1e-9).all() == is_monotone
        assert (found[:, 37] > found[:, 15] + 5).all()


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("two", {"increasing": "plan"}, "numbers or dates, not plan"),
        ("two", {"increasing": "age", "decreasing": "age"}, "cannot be both"),
        ("three", {"decreasing": "age"}, "needs two classes"),
    ],
)
def test_a_direction_that_means_nothing_is_refused(name, settings, message):
    table, _, targets = customers(30)
    with pytest.raises(SettingError, match=message):
        learn(table, targets[name], **settings)


def test_a_weight_counts_as_so_many_copies():
    table, _, targets = customers(150)
    weights = np.arange(150) % 3 + 1
    weighted = Classifier("scorecard").fit(table, targets["two"], sample_weight=weights).predict_proba(table)
    copied = Classifier("scorecard").fit(table.loc[table.index.repeat(weights)], targets["two"].repeat(weights))
    assert weighted.std(axis=0)[0] > 0.1
    assert weighted == pytest.approx(copied.predict_proba(table))


@pytest.mark.filterwarnings("ignore::rulelearn.errors.RulelearnWarning")
def test_targets_with_nothing_to_learn_get_plain_models():
    table = customers(30)[0]
    assert learn(table, "no").probabilities(table)[1] == {"no": 1}
    assert set(learn(table, 7.25, task="regress").predict(table).values()) == {7.25}
    assert chances_of(learn(table, ["yes"] + ["no"] * 29), table) == pytest.approx([1 / 30] * 30, abs=0.01)
    assert learn(table[:1], 3.5, task="regress").predict(table)[1] == 3.5


def test_a_relation_of_two_arguments_is_scored():
    kb, pairs = rl.load(), [(a, b) for a in range(9) for b in range(9)]
    kb.add("".join(f"likes(p{a}, p{b}). " for a, b in pairs if (a * a + b) % 3 == 0))
    kb.add("".join(f"{'neg' if (b * b + a) % 3 else 'pos'}(liked(p{a}, p{b})). " for a, b in pairs))
    model = rl.learn(kb, target="liked/2", learner="scorecard")
    assert set(model.predict(kb)) == {(f"p{a}", f"p{b}") for a, b in pairs if (b * b + a) % 3 == 0}
    assert model.refit(kb).predict(kb) == model.predict(kb)


@pytest.mark.parametrize("name", ["two", "three", "amount"])
def test_refit_on_the_same_rows_changes_no_prediction(models, name):
    table, _, targets = customers(1500)
    again, few = models[name].refit(table.assign(y=targets[name])), table[:50]
    assert again.predict(few) == pytest.approx(models[name].predict(few), abs=0.5)


def test_refit_gives_a_written_rule_its_points_and_a_number_of_its_own(models, tmp_path):
    table, _, _ = customers(3000, seed=3)
    labels = np.where(np.random.default_rng(0).random(3000) < expit(-2 * (table.calls == 0)), "yes", "no")
    own = "y_points(R, 1, 5) :- calls(R, 0).  % ours\npredicted_y_score(R, S)"
    again = edited(models["two"], tmp_path, "predicted_y_score(R, S)", own).refit(table.assign(y=labels))
    (number, given), *_ = re.findall(r"y_points\(R, (\d+), (-?\d+)\) :- calls\(R, 0\).  % ours", str(again))
    assert int(number) > 1
    assert -22 < int(given) < -12


def test_refit_refuses_a_class_that_the_model_lacks(models):
    with pytest.raises(TaskError, match="has no class maybe"):
        models["two"].refit(customers(20)[0].assign(y="maybe"))
