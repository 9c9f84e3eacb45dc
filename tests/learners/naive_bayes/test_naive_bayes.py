from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import CategoricalNB, GaussianNB

import rulelearn as rl

KB = Path(__file__).parents[3] / "kb"
COLUMNS = ["Outlook", "Temperature", "Humidity", "Wind"]


def learn(source, target="y", **settings):
    return rl.learn(rl.load(source), target=target, learner="naive_bayes", **settings)


def tennis(**settings):
    return learn(KB / "tennis.csv", "play", **settings)


def days(*rows):
    return rl.load(pd.DataFrame(rows, columns=COLUMNS))


def matrix(model, source):
    return np.array([list(each.values()) for each in model.probabilities(rl.load(source)).values()])


def test_the_worked_example_of_mitchell_section_6_9():
    kb = days(["sunny", "cool", "high", "strong"])
    model = tennis(m=0)
    assert model.probabilities(kb)[1]["no"] == pytest.approx(0.795, abs=5e-4)
    assert "predicted_play_cpt(wind, strong, yes, 0.333333)." in str(model)
    kb.add(model)
    reasons = [line[3:] for line in str(kb.why("predicted_play(1, no)")).splitlines()[1:]]
    assert reasons[:3] == [
        "no has probability 0.795, against 0.205 for yes",
        "prior: 0.357 against 0.643, 1.8 to 1 for yes",
        "outlook = sunny: 0.6 against 0.222, 2.7 to 1 for no",
    ]
    assert reasons[-1] == "temperature = cool: 0.2 against 0.333, 1.67 to 1 for yes"


def test_an_m_estimate_with_a_given_p():
    assert f"predicted_play_cpt(wind, strong, no, {(3 + 5 * 0.2) / (5 + 5)})." in str(tennis(m=5, p=0.2))


def test_laplace_smoothing_is_scikit_learns():
    random = np.random.default_rng(0)
    classes = random.integers(3, size=200)
    cells = (random.integers(3, size=(200, 5)) + classes[:, None] * np.arange(5)) % 4
    cells[:4] = np.arange(4)[:, None]
    frame = pd.DataFrame(cells, columns=list("abcde")).map("v{}".format).assign(y=classes)
    expected = CategoricalNB(alpha=1).fit(cells, classes).predict_proba(cells)
    assert matrix(learn(frame, m=4), frame) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("offset", "scale"), [(0, 1), (1e9, 1), (0, 1e-12), (0, 1e200)])
def test_normal_curves_are_scikit_learns_at_any_scale(offset, scale):
    """At the largest scale the product of the densities is too small for a float."""
    random = np.random.default_rng(0)
    classes = random.integers(3, size=200)
    cells = random.normal(classes[:, None], 1 + classes[:, None], size=(200, 3))
    frame = pd.DataFrame(cells * scale + offset, columns=list("abc")).assign(y=classes)
    expected = GaussianNB(var_smoothing=0).fit(cells, classes).predict_proba(cells)
    assert matrix(learn(frame, numeric="gaussian"), frame) == pytest.approx(expected, abs=1e-4)


def test_missing_and_unseen_values_are_no_evidence():
    kb, model = days([None, None, "high", None], ["foggy", 7, "high", "gale"]), tennis(m=0)
    assert [each["no"] for each in model.probabilities(kb).values()] == pytest.approx([4 / 7, 4 / 7], abs=1e-5)
    kb.add(model)
    assert "outlook is missing" in str(kb.why("predicted_play(1, no)"))
    assert "outlook = foggy was never seen" in str(kb.why("predicted_play(2, no)"))


def test_only_the_rows_that_have_a_value_count_towards_its_estimate():
    frame = pd.DataFrame({"a": ["u", "v", None, None, "v", None], "y": list("ppppqr")})
    text = str(learn(frame, m=0))
    assert all(f"predicted_y_cpt(a, u, {each})." in text for each in ("p, 0.5", "q, 0", "r, 0.5"))


def test_the_priors_decide_when_every_class_is_ruled_out():
    model = learn(pd.DataFrame({"a": list("uuv"), "b": list("uuv"), "y": list("ppq")}), m=0)
    assert matrix(model, pd.DataFrame({"a": ["u"], "b": ["v"]}))[0] == pytest.approx([2 / 3, 1 / 3], abs=1e-5)


def test_a_class_with_one_number_or_none_still_has_a_curve():
    frame = pd.DataFrame({"a": [1, 1, 2, 3, None], "y": list("ppqqr")})
    new = pd.DataFrame({"a": [1, 2.6, 1e300]})
    assert learn(frame, numeric="gaussian").predict(new) == {1: "p", 2: "q", 3: "p"}


def test_a_number_is_cut_where_the_class_changes_and_noise_is_left_out():
    frame = pd.DataFrame({"size": np.arange(40) * 2, "noise": np.arange(40) % 2, "y": ["p"] * 20 + ["q"] * 20})
    model = learn(frame)
    assert "predicted_y_cut(size, 39)." in str(model)
    assert model.predict(pd.DataFrame({"size": [39, 39.5]})) == {1: "p", 2: "q"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("sunny, no, 0.6", "sunny, no, 1.6", "1.6 is not from 0 to 1"),
        ("sunny, no, 0.6", "sunny, no, high", "high is not a number"),
        ("sunny, no, 0.6", "sunny, noo, 0.6", "no class noo"),
        ("sunny, no, 0.6", "sunny, 0.6", "takes 4 arguments"),
        ("(outlook, sunny, no,", "(outlok, sunny, no,", "did you mean outlook"),
        ("sunny, no, 0.6", "rain, no, 0.6", "already given on line"),
        ("predicted_play_cpt(outlook, sunny, no, 0.6).\n", "", "lacks the probability of sunny given no"),
        ("predicted_play_cpt(outlook, sunny, no, 0.6)", "predicted_play_cut(outlook, 3)", "not read as a number"),
    ],
)
def test_a_bad_edit_is_refused_at_its_line(old, new, message):
    text = str(tennis(m=0))
    with pytest.raises(rl.RulelearnError, match=message) as error:
        rl.load().add(text.replace(old, new))
    assert error.value.origin.line == text[: text.index(old)].count("\n") + 1


def test_the_comment_on_what_is_left_out_stays_short(tmp_path):
    names = [f"a_rather_long_name_for_column_{place}" for place in range(40)]
    (tmp_path / "wide.csv").write_text(f"{','.join(names)},ok\n{'x,' * 40}no\n{'x,' * 40}yes\n")
    text = str(rl.learn(rl.load(tmp_path / "wide.csv"), target="ok", learner="naive_bayes"))
    assert "35 more" in text
    assert max(map(len, text.splitlines())) <= 120
