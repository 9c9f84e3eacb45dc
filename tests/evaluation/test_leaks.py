"""A learner that takes all it can see must still know nothing of a test fold."""

from pathlib import Path

import numpy as np
import pytest

import rulelearn as rl
from rulelearn.evaluation import experiment

pytestmark = pytest.mark.usefixtures("_in_a_folder")


@pytest.fixture
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def views(monkeypatch):
    """The view that `majority` trains on in each fold, and last the view of all cases."""
    seen, learn = [], experiment.learn

    def spy(knowledge, **options):
        if options["learner"] == "majority":
            seen.append(knowledge)
        return learn(knowledge, **options)

    monkeypatch.setattr(experiment, "learn", spy)
    return seen


def answers(view, goal):
    return set(view.query(goal))


def assert_each_is_hidden_once(views, goal, count):
    *folds, whole = (answers(view, goal) for view in views)
    assert len(whole) == count
    assert sorted(each for fold in folds for each in whole - fold) == sorted(whole)


@pytest.mark.parametrize("key", ["id", "name"])
@pytest.mark.filterwarnings("ignore:.*(unique|gives)")
def test_rows_and_what_follows_from_them_are_hidden(views, key):
    Path("t.csv").write_text(f"{key},x,y\n" + "".join(f"r{n},{n},{'ab'[n % 2]}\n" for n in range(12)))
    kb = rl.load("t.csv")
    kb.add("copy(R, Y) :- y(R, Y). total(T) :- T = sum { X, R : x(R, X) }.")
    assert len(kb.query("copy(R, Y), total(66)")) == 12  # evaluated before, so there is a result to reuse wrongly
    rl.evaluate(kb, target="y", learners="majority", folds=3)
    for goal in ("row(R), x(R, X)", "copy(R, Y)", "t(K, X, Y)"):
        assert_each_is_hidden_once(views, goal, 12)
    for view in views:
        assert answers(view, "total(T)") == {(sum(x for _, x in view.query("x(R, X)")),)}


@pytest.mark.parametrize("source", ["likes.dl", "examples.dl", "likes.csv"])
def test_examples_and_what_follows_from_them_are_hidden(views, source):
    pairs = [(f"p{n}", f"p{n + 1}") for n in range(9)]
    Path("likes.dl").write_text("".join(f"likes({a}, {b}).\n" for a, b in pairs))
    Path("examples.dl").write_text("".join(f"likes({a}, {b}). pos(likes({a}, {b})).\n" for a, b in pairs))
    Path("likes.csv").write_text("fan,idol\n" + "".join(f"{a},{b}\n" for a, b in pairs))
    kb = rl.load(source)
    kb.add("".join(f"person(p{n}). " for n in range(10)) + "liked(Y, X) :- likes(X, Y).")
    assert len(kb.query("liked(Y, X)")) == 9
    result = rl.evaluate(kb, target="likes/2", learners="majority", folds=3)
    assert result.scores["majority"].classes["pos"].recall == 0
    assert_each_is_hidden_once(views, "pos(likes(X, Y))", 9)
    for view in views:
        assert not answers(view, "liked(Y, X)")
        assert not answers(view, "neg(likes(X, Y))") & set(pairs)
        assert source != "likes.csv" or not answers(view, "fan(R, X)")


@pytest.mark.filterwarnings("ignore::rulelearn.RulelearnWarning")
def test_labels_that_can_only_be_memorised_score_like_chance():
    labels = np.random.default_rng(0).integers(2, size=100)
    twice = "".join(f"p{n},{'ab'[label]}\n" * 2 for n, label in enumerate(labels))
    Path("t.csv").write_text("patient,y\n" + twice)
    kb = rl.load("t.csv")
    kb.add("sick(R) :- y(R, a).")
    by_row, by_patient = (rl.evaluate(kb, target="y", learners="id3", folds=5, group=g) for g in (None, "patient"))
    assert by_patient.scores["id3"].training_error == 0
    assert by_row.scores["id3"].error < 0.2 < 0.4 < by_patient.scores["id3"].error
