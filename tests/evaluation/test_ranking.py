"""The figures of probabilities, against scikit-learn's."""

import json
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve

import rulelearn as rl
from rulelearn.evaluation.ranking import Ranking, pooled

HEADER = ":- model(version=2, defines=predicted_y/2, target=y).\n:- ordered(predicted_y/2).\n"


def cases(seed, size=120):
    random = np.random.default_rng(seed)
    x = random.integers(6, size=size)
    return pd.DataFrame({"x": x, "y": np.where(random.random(size) < x / 8, "bad", "good")})


def saved(folder, rules, name="m.dl"):
    (folder / name).write_text(HEADER + rules)
    return rl.load_model(folder / name)


def expected(truths, chances):
    return [
        each(truths, chances) for each in (metrics.roc_auc_score, metrics.average_precision_score, metrics.log_loss)
    ]


@pytest.mark.parametrize("seed", range(4))
def test_two_classes_with_ties_and_chances_of_zero(seed):
    random = np.random.default_rng(seed)
    chances, truths = random.choice([0, 0.05, 0.33, 0.38, 0.75, 1], 90), random.random(90) < 0.3
    score = pooled([(np.where(truths, "a", "b").tolist(), {"a": chances, "b": 1 - chances})])
    assert score.positive == "a"
    assert list(score[:3]) == pytest.approx(expected(truths, chances))
    sizes, predicted, observed = np.array(score.rankings["a"].bands()).T
    assert np.allclose([observed, predicted], calibration_curve(truths, chances, n_bins=10))
    assert score.calibration_error == pytest.approx(np.average(abs(predicted - observed), weights=sizes))
    assert list(score.base_rates[:3]) == pytest.approx(expected(truths, np.full(90, truths.mean())))


def test_many_classes_count_equally():
    random = np.random.default_rng(0)
    chances, truths = (
        random.dirichlet([1, 1, 1], 7)[random.integers(7, size=80)],
        random.choice(3, 80, p=[0.6, 0.3, 0.1]),
    )
    score = pooled([(truths.tolist(), dict(enumerate(chances.T)))])
    assert score.positive is None
    assert list(score[:3]) == pytest.approx(expected(np.eye(3)[truths], chances))


def test_gain_is_the_mean_over_every_order_of_the_ties():
    chances, hits = [0.9, 0.5, 0.5, 0.5, 0.1], [0, 1, 1, 0, 1]
    orders = [sorted(each, key=lambda case: -chances[case]) for each in permutations(range(5))]
    gains = np.mean([np.cumsum([hits[case] for case in order]) / 3 for order in orders], axis=0)
    assert Ranking.of(chances, hits).gain(np.arange(1, 6) / 5) == pytest.approx(gains)
    assert Ranking.of([0.9, 0.9, 0.1], [1, 0, 0], [1, 1, 18]).lift() == pytest.approx(10)


def test_a_test_table_is_scored_by_the_model_of_the_training_table():
    training, test = cases(0), cases(1)
    result = rl.evaluate(rl.load(training), target="y", learners=["naive_bayes"], test=test)
    chances = [
        each["bad"]
        for each in rl.learn(rl.load(training), target="y", learner="naive_bayes").probabilities(test).values()
    ]
    assert list(result.scores["naive_bayes"].probabilities[:3]) == pytest.approx(expected(test.y == "bad", chances))
    assert "The positive class is bad, the rarer" in str(result)
    assert (
        result.as_json()["scores"]["naive_bayes"]["auc"] == result.records.rows[0][result.records.columns.index("auc")]
    )


def test_folds_with_one_class_and_a_class_that_training_lacks_give_finite_figures():
    frame = pd.DataFrame({"x": range(6), "y": ["a"] * 5 + ["b"]})
    result = rl.evaluate(rl.load(frame), target="y", learners=["tree"], folds=3)
    json.dumps(result.as_json(), allow_nan=False)
    assert result.scores["tree"].probabilities.log_loss > 36 / 6


def test_cases_of_one_class_are_not_ranked(tmp_path):
    model = saved(tmp_path, "predicted_y(R, good) :- row(R) with bad=0.2.")
    result = rl.evaluate(rl.load(cases(0).assign(y="good")), model=model)
    assert list(result.scores["model"].probabilities[:5]) == pytest.approx([None, None, -np.log(0.8), None, 0.2])
    assert "nothing to rank" in str(result)


def test_a_revision_shows_the_figures_of_whichever_model_has_them(tmp_path):
    old = saved(tmp_path, "predicted_y(R, good) :- row(R).", "old.dl")
    new = saved(tmp_path, "predicted_y(R, good) :- x(R, X), X > 2 with bad=0.4.\npredicted_y(R, good) :- row(R).")
    frame = cases(0)
    figures = {name: pair for name, *pair in rl.evaluate(rl.load(frame), model=new, against=old).figures}
    assert figures["AUC"] == [None, pytest.approx(metrics.roc_auc_score(frame.y == "bad", frame.x > 2))]


def test_an_engine_gives_the_same_figures_where_some_rows_get_no_chance(tmp_path):
    model = saved(
        tmp_path, "predicted_y(R, bad) :- x(R, 5) with bad=0.6.\npredicted_y(R, good) :- x(R, 2) with bad=0.2."
    )
    cases(0).to_csv(path := tmp_path / "t.csv", index=False)
    with rl.load(path, engine="duckdb::memory:") as kb:
        there, here = (rl.evaluate(each, model=model).scores["model"].probabilities for each in (kb, rl.load(path)))
    assert there.figures == pytest.approx(here.figures)
