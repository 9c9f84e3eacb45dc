"""`evaluate` for a quantity, against scikit-learn and SciPy."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_rel
from sklearn import metrics
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict

import rulelearn as rl
from rulelearn.cli.app import run


def line(rows, seed=0):
    x, noise = np.random.default_rng(seed).normal(size=(2, rows))
    return pd.DataFrame({"x": x, "y": 3 * x + noise})


def expected(truths, guesses):
    scorers = metrics.root_mean_squared_error, metrics.mean_absolute_error, metrics.r2_score
    return pytest.approx([each(truths, guesses) for each in scorers])


def test_cross_validation():
    frame = line(8)
    result = rl.evaluate(rl.load(frame), target="y", learners=["linear"], folds=8)
    for name, peer in ("linear", LinearRegression()), ("mean", DummyRegressor()):
        guesses = cross_val_predict(peer, frame[["x"]], frame.y, cv=LeaveOneOut())
        assert result.scores[name][:3] == expected(frame.y, guesses)
    assert result.title == "y: 8-fold cross-validation of 8 rows, shuffled"


def test_a_saved_model_on_test_rows(tmp_path):
    training, test = line(20), line(15, seed=1)
    rl.learn(rl.load(training), target="y", learner="linear").save(tmp_path / "model.dl")
    result = rl.evaluate(rl.load(training), model=rl.load_model(tmp_path / "model.dl"), test=[test])
    peer = LinearRegression().fit(training[["x"]], training.y)
    guesses, score = peer.predict(test[["x"]]), result.scores["model"]
    assert score[:3] == expected(test.y, guesses)
    assert score.training_rmse == pytest.approx(np.std(peer.predict(training[["x"]]) - training.y))
    paired = ttest_rel((guesses - test.y) ** 2, (training.y.mean() - test.y) ** 2)
    assert result.comparisons[0].p_value == pytest.approx(paired.pvalue)


def test_a_learner_of_both_kinds_regresses_beside_linear():
    kb = rl.load(line(12))
    beside = rl.evaluate(kb, target="y", learners=["linear", "knn"], holdout=0.5)
    alone = rl.evaluate(kb, target="y", learners=["knn"], holdout=0.5, task="regress")
    assert beside.scores["knn"].rmse == alone.scores["knn"].rmse


def test_a_curve_of_ridge():
    result = rl.evaluate(rl.load(line(12)), target="y", learners=["linear"], holdout=0.5, curve={"ridge": [0, 1e12]})
    assert [each.rmse for each in result.curve] == pytest.approx([each.rmse for each in result.scores.values()])


def test_a_constant_target_has_no_r_squared():
    result = rl.evaluate(rl.load(line(6).assign(y=2)), target="y", learners=["linear"], folds=2)
    assert result.scores["linear"][:3] == (0, 0, None)
    assert "may be luck" in str(result)


def test_classifiers_are_not_compared_with_regressions():
    with pytest.raises(rl.RulelearnError, match="linear predicts a quantity and id3 a class"):
        rl.evaluate(rl.load(line(6)), target="y", learners=["id3", "linear"])


def test_a_model_that_skips_rows_is_not_scored(tmp_path):
    kb = rl.load(pd.DataFrame({"x": [1, 2, 3], "y": [2, 4, 6]}))
    (tmp_path / "model.dl").write_text(str(rl.learn(kb, target="y", learner="linear")).replace("Y = ", "X > 1, Y = "))
    with pytest.raises(rl.RulelearnError, match="no number for 1 of 3 rows"):
        rl.evaluate(kb, model=rl.load_model(tmp_path / "model.dl"))


def test_the_formats(tmp_path, capsys):
    line(10).to_csv(tmp_path / "line.csv", index=False)
    command = ["evaluate", str(tmp_path / "line.csv"), "--target", "y", "--learner", "linear", "--folds", "2"]
    assert run([*command, "--format", "json"]) == 0
    rmse = json.loads(capsys.readouterr().out)["scores"]["linear"]["rmse"]
    assert run([*command, "--format", "csv"]) == 0
    assert capsys.readouterr().out.splitlines()[1].startswith(f"linear,{rmse},")
