import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.datasets import load_iris
from sklearn.preprocessing import scale

import rulelearn as rl
from rulelearn.cli.app import run
from rulelearn.evaluation import clusters
from rulelearn.evaluation.cluster_measures import adjusted_rand, mutual_information, silhouettes

IRIS = pd.DataFrame(load_iris().data, columns=["sl", "sw", "pl", "pw"]).assign(kind=load_iris().target)


def judge(kb=None, learners="kmeans", **options):
    return rl.evaluate(kb or rl.load(IRIS), learners=learners, **options)


@pytest.mark.parametrize("seed", range(12))
def test_agreement_is_scikit_learns(seed):
    first, second = np.random.default_rng(seed).integers([[1 + seed % 4], [1 + seed % 3]], size=(2, 1 + 3 * seed))
    counts = metrics.cluster.contingency_matrix(first, second)
    assert adjusted_rand(counts) == pytest.approx(metrics.adjusted_rand_score(first, second))
    assert mutual_information(counts) == pytest.approx(metrics.normalized_mutual_info_score(first, second))


def test_silhouettes_are_scikit_learns_with_twins_and_loners():
    random = np.random.default_rng(0)
    points, labels = random.integers(3, size=(40, 2)).astype(float), np.array([7, *random.integers(3, size=39)])
    assert silhouettes(points, labels, np.arange(40)) == pytest.approx(metrics.silhouette_samples(points, labels))


def test_a_model_and_its_learner_get_the_peers_figures():
    model = rl.learn(rl.load(IRIS), learner="kmeans", ignore="kind")
    labels, points = np.array(list(model.predict(IRIS).values())), scale(IRIS.drop(columns="kind"))
    score = judge(target="kind").scores["kmeans"]
    assert score == judge(learners=(), model=model, target="kind").scores["model"]
    inertia = sum(points[labels == each].var(axis=0).sum() * (labels == each).sum() for each in (1, 2, 3))
    assert score.inertia == pytest.approx(inertia, rel=1e-4)
    assert score.silhouette == pytest.approx(metrics.silhouette_score(points, labels), rel=1e-4)
    assert score.purity == pd.crosstab(labels, IRIS.kind).max(axis=1).sum() / 150
    assert score.adjusted_rand == pytest.approx(metrics.adjusted_rand_score(IRIS.kind, labels))


def test_what_follows_from_the_target_is_withheld():
    kb = rl.load(IRIS)
    kb.add("leak(R) :- kind(R, 1).")
    assert judge(kb, target="kind").scores == judge(target="kind").scores


def test_a_model_that_saw_the_target_is_flagged():
    with pytest.warns(rl.RulelearnWarning, match="reads kind"):
        judge(learners=(), model=rl.learn(rl.load(IRIS), learner="kmeans"), target="kind")


def test_a_grouping_may_be_facts_about_some_rows():
    kb = rl.load(IRIS)
    kb.add("expert(1, a). expert(2, a). expert(101, b).")
    found = judge(kb, target="expert/2", ignore="kind")
    assert found.scores["kmeans"].adjusted_rand == 1
    assert found.scores["kmeans"].inertia == judge(ignore="kind").scores["kmeans"].inertia
    assert "not compared with it: 147" in str(found)


def test_a_curve_has_a_score_for_each_value():
    scores = judge(ignore="kind", curve={"k": [1, 2]}).scores
    assert (scores["k=1"].inertia, scores["k=1"].silhouette) == (pytest.approx(600, rel=1e-4), None)
    assert scores["k=2"].silhouette == pytest.approx(0.58, abs=0.01)


def test_a_large_table_has_sampled_silhouettes(monkeypatch):
    exact = judge().scores["kmeans"].silhouette
    monkeypatch.setattr(clusters, "_MOST_PAIRS", 15_000)
    monkeypatch.setattr(clusters, "_FEWEST_SAMPLED", 1)
    found = judge()
    assert found.scores["kmeans"].silhouette == pytest.approx(exact, abs=0.03)
    assert "100 rows drawn at random" in str(found)


@pytest.mark.parametrize("use", [(), ("x", "y")])
def test_clusters_help_a_linear_learner_with_xor(use):
    corners = np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (10, 1))
    frame = pd.DataFrame(corners + np.random.default_rng(0).normal(0, 0.05, (40, 2)), columns=["x", "y"])
    kb = rl.load(frame.assign(odd=corners.sum(axis=1) % 2))
    classes = judge(kb, ["kmeans", "naive_bayes"], target="odd", k=4, folds=2, use=use).helped.scores
    assert classes["naive_bayes+kmeans"].error == 0 < classes["naive_bayes"].error
    numbers = judge(kb, ["kmeans", "linear"], target="odd", k=4, folds=2, use=use).helped.scores
    assert numbers["linear+kmeans"].rmse < 0.01 < 0.4 < numbers["linear"].rmse


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 3}, "folds has no use"),
        ({"test": IRIS}, "no test data"),
        ({"learners": ["kmeans", "tree"]}, "name a column"),
        ({"learners": ["kmeans", "tree"], "curve": {"k": [2]}}, "kmeans alone"),
        ({"target": "row/1"}, "is neither"),
    ],
)
def test_a_request_that_means_nothing_is_refused(options, message):
    with pytest.raises(rl.RulelearnError, match=message):
        judge(**options)


def test_the_command_line_gives_json_and_csv(tmp_path, capsys):
    IRIS.to_csv(tmp_path / "iris.csv", index=False)
    call = ["evaluate", str(tmp_path / "iris.csv"), "--learner", "kmeans", "--target", "kind", "--format"]
    assert run([*call, "json"]) == 0
    first = json.loads(capsys.readouterr().out)["scores"]["kmeans"]["by_cluster"][0]
    assert (first["cluster"], first["classes"]) == (1, [{"class": 0, "rows": 50}])
    assert run([*call, "csv"]) == 0
    assert capsys.readouterr().out.splitlines()[1].startswith("kmeans,3,139.8")
