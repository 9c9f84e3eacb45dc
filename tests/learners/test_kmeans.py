import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris

import rulelearn as rl
from rulelearn.learners.kmeans import clustering, distances
from rulelearn.learners.kmeans.lloyd import lloyd, start

IRIS = pd.DataFrame(load_iris().data, columns=["sl", "sw", "pl", "pw"])
PAIRS = pd.DataFrame({"width": [1, 3, 101, 103], "colour": ["red", "red", "red", "blue"]})


def cluster(frame, **settings):
    return rl.learn(rl.load(frame), learner="kmeans", **settings)


def edited(model, folder, old, new):
    assert old in str(model)
    (folder / "model.dl").write_text(str(model).replace(old, new))
    return rl.load_model(folder / "model.dl")


@pytest.mark.parametrize("seed", range(8))
def test_from_the_same_start_it_ends_where_scikit_learn_does(seed):
    random = np.random.default_rng(seed)
    points = random.normal(size=(400, 1 + seed))
    centres = start(points, 2 + seed, random, spread_out=seed % 2)
    ours, theirs = lloyd(points, centres, 300, lambda: False), KMeans(len(centres), init=centres, tol=0).fit(points)
    assert ours.labels.tolist() == theirs.labels_.tolist()
    assert ours.centres == pytest.approx(theirs.cluster_centers_)
    assert ours.inertia == pytest.approx(theirs.inertia_)


@pytest.mark.parametrize("seed", range(20))
def test_no_cluster_is_empty_however_bad_the_start(seed):
    random = np.random.default_rng(seed)
    points = random.integers(4, size=(30, 2)).astype(float)
    found = lloyd(points, random.normal(20, 5, size=(7, 2)), 1 + seed, lambda: False)
    squares = np.square(points[:, None] - found.centres).sum(axis=2)
    assert set(found.labels) == set(range(7))
    assert squares[np.arange(30), found.labels] == pytest.approx(squares.min(axis=1))


@pytest.mark.parametrize("k", [1, 2, 5])
def test_the_kernel_finds_the_same_centres_ties_included(k, monkeypatch):
    random = np.random.default_rng(k)
    points, centres = (random.integers(3, size=(count, 3)).astype(float) for count in (200, k))
    rows = np.flatnonzero(random.random(200) < 0.8)
    monkeypatch.setattr(distances, "_WORTH_COMPILING", 0)
    monkeypatch.setattr(distances, "_STEPS_AT_ONCE", 300 * k)
    monkeypatch.setitem(vars(distances.nearest_in_lanes), "compiled", distances.nearest_in_lanes.uncompiled)
    assert np.array_equal(distances.nearest_of(points, rows, centres), distances.nearest(points[rows], centres))


@pytest.mark.parametrize("way", ["kmeans++", "random"])
def test_it_finds_the_best_partition_of_iris(way):
    model = cluster(IRIS, k=3, scale="none", start=way)
    assert sorted(np.bincount(list(model.predict(IRIS).values()))[1:]) == [38, 50, 62]
    assert "78.8514" in str(model)


def test_centres_are_means_in_the_tables_own_units():
    kb = rl.load(PAIRS)
    kb.add(cluster(PAIRS, k=2, ignore="colour"))
    assert set(kb.query("cluster_centre(C, width, W)")) == {(1, 2), (2, 102)}
    assert set(kb.query("cluster(R, C)")) == {(1, 1), (2, 1), (3, 2), (4, 2)}
    assert 'cluster_centre(2, "colour = red", 0.5).' in str(cluster(PAIRS, k=2, scale="none"))


@pytest.mark.parametrize(("factor", "shift"), [(1000, 0), (1e-200, 0), (1e200, 0), (1, 1e9)])
def test_by_default_units_do_not_matter(factor, shift):
    other = IRIS.assign(sw=IRIS.sw * factor + shift)
    assert cluster(other, restarts=60).predict(other) == cluster(IRIS, restarts=60).predict(IRIS)


def test_missing_and_unseen_values_get_a_cluster():
    new = pd.DataFrame({"width": [None, 99], "colour": ["blue", "green"]})
    assert cluster(PAIRS, k=2, scale="none").predict(new) == {1: 2, 2: 2}


def test_why_gives_distances_and_what_decided():
    kb = rl.load(PAIRS)
    kb.add(cluster(PAIRS, k=2, scale="none", use="width"))
    reasons = str(kb.why("cluster(1, C)"))
    assert "distance 1 from centre 1, the nearest" in reasons
    assert "distance 101 from centre 2" in reasons
    assert "width: 1 is nearer 2 of centre 1 than 102 of centre 2" in reasons


def test_rules_describe_the_clusters():
    kb = rl.load(IRIS)
    kb.add(model := cluster(IRIS, describe=True))
    wrong = len(kb.query("cluster_by_rule(R, C), not cluster(R, C)"))
    assert wrong < 8
    assert f"gets {wrong} wrong" in str(model)


def test_an_earlier_clustering_is_no_input():
    kb = rl.load(IRIS)
    kb.add(cluster(IRIS, k=5, scale="none", describe=True))
    kb.add("first(R) :- cluster(R, 1).")
    assert str(rl.learn(kb, learner="kmeans")) == str(cluster(IRIS))


def test_a_cluster_may_be_renamed_and_moved(tmp_path):
    model = edited(cluster(PAIRS, k=2, use="width"), tmp_path, "(2, width, 102)", "(wide, width, 3)")
    assert model.predict(PAIRS) == {1: 1, 2: "wide", 3: "wide", 4: "wide"}


@pytest.mark.parametrize(
    ("new", "message"),
    [
        ("(2, widht, 102)", "no input widht"),
        ("(1, width, 102)", "already given"),
        ("(3, width, 102)", "lacks the fact"),
    ],
)
def test_a_bad_edit_is_refused(new, message, tmp_path):
    with pytest.raises(rl.RulelearnError, match=message):
        edited(cluster(PAIRS, k=2, scale="none"), tmp_path, "(2, width, 102)", new).predict(PAIRS)


@pytest.mark.parametrize(
    ("frame", "settings", "message"),
    [
        (PAIRS, {"use": "colour"}, "cannot make 3 clusters of 2 different rows"),
        (PAIRS[:1], {}, "nothing to cluster by"),
        (PAIRS.assign(cluster=[1, 1, 2, 2]), {}, "already has"),
        (PAIRS.assign(width=PAIRS.width * 1e200), {"scale": "none"}, "too large"),
        (PAIRS, {"target": "colour"}, "takes no target"),
    ],
)
def test_what_cannot_be_clustered_is_refused(frame, settings, message):
    with pytest.raises(rl.RulelearnError, match=message):
        cluster(frame, **settings)


def test_threads_do_not_change_the_model(monkeypatch):
    texts = set()
    for count in (1, 4):
        monkeypatch.setattr(clustering, "available_cores", lambda count=count: count)
        texts.add(str(cluster(IRIS, k=7)))
    assert len(texts) == 1


def test_with_no_time_there_are_still_k_clusters():
    with pytest.warns(rl.RulelearnWarning, match="timeout"):
        model = cluster(IRIS, timeout=0)
    assert set(model.predict(IRIS).values()) == {1, 2, 3}


def test_it_says_when_it_has_not_settled():
    with pytest.warns(rl.RulelearnWarning, match="still changing"):
        cluster(IRIS, k=8, iterations=1, restarts=1, start="random")
