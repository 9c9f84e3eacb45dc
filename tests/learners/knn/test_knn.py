"""Nearest neighbours against scikit-learn and against figures worked by hand."""

import numpy as np
import pandas
import pytest
from sklearn.metrics import mutual_info_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import rulelearn as rl
from rulelearn.learners.knn import facts, memory

PLAIN = {"learner": "knn", "target": "y", "weights": "equal", "symbols": "overlap"}
VOTES = {
    "majority": "uniform",
    "inverse": "distance",
    "linear": lambda d: (d[:, -1:] - d) / (d[:, -1:] - d[:, :1]),
    "exponential": lambda d: np.exp(-d),
}
MIXED = pandas.DataFrame({"c": list("aaabbc"), "x": [0, 1, 2, 4, None, 8], "y": list("ppqqqp")})


def asking(model, **row):
    kb = rl.load(pandas.DataFrame([row]))
    kb.add(model)
    return str(kb.why(f"predicted_y(1, {model.predict(kb)[1]})"))


@pytest.mark.parametrize("vote", VOTES)
@pytest.mark.parametrize(("distance", "scale"), [("euclidean", "standard"), ("manhattan", "range")])
def test_classes_and_numbers_agree_with_scikit_learn(distance, scale, vote, monkeypatch):
    monkeypatch.setattr(memory, "_CELLS_AT_ONCE", 50)
    random = np.random.default_rng(0)
    rows = pandas.DataFrame(random.normal(size=(70, 3)) * [1, 10, 100], columns=list("abc"))
    known, new, settings = rows[:60], rows[60:], {"k": 4, "distance": distance, "scale": scale, "vote": vote, **PLAIN}
    scaled = (StandardScaler() if scale == "standard" else MinMaxScaler()).fit(known).transform
    y = random.choice(list("pqr"), 60)
    peer = KNeighborsClassifier(4, weights=VOTES[vote], metric=distance).fit(scaled(known), y)
    found = rl.learn(rl.load(known.assign(y=y)), **settings).probabilities(rl.load(new))
    shares = np.array([[each[name] for name in "pqr"] for each in found.values()])
    assert shares == pytest.approx(peer.predict_proba(scaled(new)), abs=1e-3)
    y = random.normal(size=60)
    peer = KNeighborsRegressor(4, weights=VOTES[vote], metric=distance).fit(scaled(known), y)
    found = rl.learn(rl.load(known.assign(y=y)), task="regress", **settings).predict(rl.load(new))
    assert list(found.values()) == pytest.approx(peer.predict(scaled(new)), abs=1e-3)


@pytest.mark.parametrize("kind", ["gain", "gain_ratio"])
def test_weights_are_mutual_information(kind):
    kb = rl.load(MIXED)
    kb.add(rl.learn(kb, **PLAIN | {"weights": kind}))
    whole = np.log(2) if kind == "gain" else mutual_info_score(MIXED.c, MIXED.c)
    expected = mutual_info_score(MIXED.c, MIXED.y) / whole
    assert dict(kb.query("predicted_y_weight(A, W)"))["c"] == pytest.approx(expected, rel=1e-5)


def test_value_difference_compares_the_shares_of_classes():
    settings = PLAIN | {"symbols": "value_difference", "distance": "manhattan", "k": 6}
    model = rl.learn(rl.load(MIXED[["c", "y"]]), **settings)
    assert "example 4, at distance 1.33," in asking(model, c="a")
    assert "example 1, at distance 0.333," in asking(model, c="unseen")


def test_why_lists_the_neighbours_and_the_ties():
    reasons = asking(rl.learn(rl.load(MIXED), k=2, vote="majority", distance="overlap", **PLAIN), c="a", x=1)
    assert "the votes of the 3 nearest examples: 66.7% for p, 33.3% for q" in reasons
    assert "example 2, at distance 0, gives 1 to p" in reasons
    assert "1 more at distance 1, with a vote of 1 each" in reasons


def test_a_draw_goes_to_the_nearest_and_a_missing_number_is_the_median():
    reasons = asking(rl.learn(rl.load(MIXED), k=6, vote="majority", **PLAIN), c="b", x=2)
    assert "predicted_y(1, q)" in reasons
    assert "example 5, at distance 0," in reasons


def test_tuning_sees_past_irrelevant_attributes():
    rows = pandas.DataFrame(np.random.default_rng(0).choice(list("abc"), (60, 6)), columns=list("uvwxzc"))
    y = np.where((rows.c == "a") | (rows.z == "a"), "p", "q")
    model = rl.learn(rl.load(rows[:40].assign(y=y[:40])), learner="knn", target="y", k=1)
    assert list(model.predict(rl.load(rows[40:])).values()) == y[40:].tolist()


@pytest.mark.parametrize("width", [2, 999])
def test_the_text_is_the_model(width, tmp_path, monkeypatch):
    monkeypatch.setattr(facts, "_CELLS_A_FACT", width)
    kb = rl.load(MIXED.assign(z=[-1e308, 1e308, 0.5, -2.5, 1e-320, 2**62]))
    kb.add("big(R) :- x(R, X), X > 1.")
    model = rl.learn(kb, k=3, use=["big", "c", "x", "z"], **PLAIN)
    model.save(tmp_path / "m.dl")
    loaded = rl.load_model(tmp_path / "m.dl")
    assert loaded.probabilities(kb) == model.probabilities(kb)
    ours, parsed = ([list(getattr(s, "lines", ())) for s in each._saved.statements] for each in (model, loaded))
    assert ours == parsed


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(k, 3)", "(k, 0)", "k is left open"),
        ("inverse)", "invers)", "vote takes one of"),
        ("predicted_y_setting(k, 3).", "", "lacks its fact"),
        ("weight(c, 1)", "weight(c, -1)", "-1 is not from 0"),
        ("unit(x, 8)", "unit(x, 0)", "0 is not at least"),
        ("(2, a, 1, p)", "(2, a, one, p)", "x is not a number"),
        ("(2, a, 1, p)", '(2, a, 1, "")', "has no class"),
        ("(2, a, 1, p)", "(2, a, p)", "takes 4 arguments"),
    ],
)
def test_a_bad_edit_is_named(old, new, message, tmp_path):
    (tmp_path / "m.dl").write_text(str(rl.learn(rl.load(MIXED), k=3, **PLAIN)).replace(old, new))
    with pytest.raises(rl.RulelearnError, match=message):
        rl.load_model(tmp_path / "m.dl").predict(rl.load(MIXED))
