"""What each of the two learners promises."""

import logging
import random
import re
from pathlib import Path

import pytest

from rulelearn.errors import RulelearnWarning
from rulelearn.knowledge import Knowledge
from rulelearn.learners.trees.pruning import pessimistic_error
from rulelearn.learning.driver import learn
from tests.learners.trees.random_tables import random_columns
from tests.tasks.tables import csv_text, knowledge_of


def model_of(folder, columns, learner="tree", seed=0, **settings):
    knowledge = knowledge_of(folder, things=csv_text(**columns))
    return learn(knowledge, target="kind", learner=learner, settings=settings, seed=seed)


def rules(model):
    return [
        re.sub(r" with .*", ".", line.split("   ")[0])
        for line in model.text.splitlines()
        if line.startswith("predicted_")
    ]


@pytest.mark.parametrize(
    ("criterion", "known"),
    [("gain", ["0.247", "0.029", "0.152", "0.048"]), ("gain_ratio", ["0.156", "0.019", "0.152", "0.049"])],
)
def test_id3_reproduces_play_tennis(caplog, criterion, known):
    knowledge = Knowledge()
    knowledge.load(Path(__file__).parents[3] / "kb/tennis.csv")
    with caplog.at_level(logging.INFO, "rulelearn.trace"):
        model = learn(knowledge, target="play", learner="id3", settings={"criterion": criterion})
    assert [message.split()[-1] for message in caplog.messages[:5]] == ["0.940", *known]
    tree = [line[2:].split(" (")[0] for line in model.text.splitlines() if line.startswith(("% outlook", "% |"))]
    assert tree == [
        "outlook = overcast: yes",
        "outlook = rain",
        "|  wind = strong: no",
        "|  wind = weak: yes",
        "outlook = sunny",
        "|  humidity = high: no",
        "|  humidity = normal: yes",
    ]


def test_id3_gives_an_empty_branch_its_parents_majority(tmp_path):
    model = model_of(tmp_path, {"a": "pppqqqqqq", "b": "uuvuuuuww", "kind": "xxyzzzzzz"}, "id3")
    assert model.predict(knowledge_of(tmp_path, things="a,b\np,w\np,v\nr,u\n")) == {1: "x", 2: "y", 3: "z"}


@pytest.mark.parametrize(("low", "high"), [("n", "y"), (0, 1)])
def test_id3_goes_through_a_split_that_gains_nothing(tmp_path, low, high):
    columns = {"a": [low, low, high, high], "b": [low, high, low, high], "kind": "xyyx"}
    assert "it gets 0 wrong" in model_of(tmp_path, columns, "id3").text


@pytest.mark.parametrize("learner", ["id3", "tree"])
def test_a_threshold_is_short(tmp_path, learner):
    model = model_of(tmp_path, {"heat": [36.6, 37.2, 39.81, 40.0, 40.7] * 4, "kind": "aaabb" * 4}, learner)
    assert rules(model) == ["predicted_kind(R, b) :- heat(R, H), H > 39.9.", "predicted_kind(R, a) :- row(R)."]


def test_a_missing_number_goes_with_its_like_or_else_with_the_majority(tmp_path):
    for last, expected in (("", "b"), (9, "a")):
        model = model_of(tmp_path, {"x": [1, 2, 3, 4, 8, last] * 3, "kind": "aaaabb" * 3})
        assert model.predict(knowledge_of(tmp_path, things="x,y\n,1\n")) == {1: expected}


def test_each_limit_stops_growth(tmp_path):
    columns = random_columns(1, 200)
    whole = len(rules(model_of(tmp_path, columns, prune="none")))
    for limit in ({"max_depth": 2}, {"min_leaf": 30}, {"min_gain": 0.1}):
        assert 1 < len(rules(model_of(tmp_path, columns, prune="none", **limit))) < whole
    assert len(rules(model_of(tmp_path, columns, max_depth=0))) == 1


@pytest.mark.parametrize("prune", ["pessimistic", "holdout"])
def test_pruning_removes_noise(tmp_path, prune):
    generator = random.Random(0)
    columns = {name: generator.choices("ny", k=400) for name in "abcdef"}
    columns["kind"] = [generator.choice("ny") if generator.random() < 0.3 else each for each in columns["a"]]
    assert len(rules(model_of(tmp_path, columns, prune="none"))) > 4
    assert len(rules(model_of(tmp_path, columns, prune=prune))) == 2


def test_the_pessimistic_estimate_is_quinlans():
    assert [round(pessimistic_error(size, 0, 0.25), 3) for size in (6, 9, 1)] == [0.206, 0.143, 0.75]
    assert pessimistic_error(16, 1, 0.25) == pytest.approx(0.157, abs=0.003)


def test_a_large_tree_is_folded(tmp_path):
    drawn = [line for line in model_of(tmp_path, random_columns(2, 300), "id3").text.splitlines() if line[:1] == "%"]
    assert 40 < len(drawn) <= 62
    assert any("leaves" in line for line in drawn)


@pytest.mark.parametrize("learner", ["id3", "tree"])
def test_a_timeout_leaves_a_model(tmp_path, learner):
    knowledge = knowledge_of(tmp_path, things=csv_text(**random_columns(0, 30)))
    with pytest.warns(RulelearnWarning, match="timeout"):
        assert len(learn(knowledge, target="kind", learner=learner, timeout=0).predict(knowledge)) == 30
