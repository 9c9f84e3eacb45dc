"""What every learner of relations in the registry promises."""

from pathlib import Path

import pytest

import rulelearn as rl
from rulelearn.learners.registry import LEARNERS

TRAINS = Path(__file__).parents[2] / "kb/trains.dl"
pytestmark = pytest.mark.parametrize(
    "learner", [name for name, each in LEARNERS.items() if each.fit_relation and name not in ("majority", "chance")]
)


def test_the_saved_text_derives_the_positives_in_predict_and_in_query(learner, tmp_path):
    kb = rl.load(TRAINS)
    rl.learn(kb, learner=learner).save(tmp_path / "model.dl")
    positives = set(kb.query("pos(eastbound(T))"))
    assert set(rl.load_model(tmp_path / "model.dl").predict(kb)) == positives
    assert set(rl.load(TRAINS, tmp_path / "model.dl").query("eastbound(T)")) == positives


def test_editing_the_text_changes_the_predictions(learner, tmp_path):
    kb = rl.load(TRAINS)
    (tmp_path / "model.dl").write_text(str(rl.learn(kb, learner=learner)) + "eastbound(T) :- has_car(T, _).\n")
    assert len(rl.load_model(tmp_path / "model.dl").predict(kb)) == 10


def test_a_users_rule_serves_as_background_and_is_kept(learner):
    kb = rl.load(TRAINS)
    kb.add("has_box(T) :- has_car(T, C), short(C), closed(C).")
    text = str(rl.learn(kb, learner=learner))
    assert "eastbound(X) :- has_box(X)." in text
    assert "has_box(T) :-" in text


def test_a_timeout_warns_and_still_gives_a_model(learner):
    with pytest.warns(rl.RulelearnWarning, match="timeout"):
        assert rl.learn(rl.load(TRAINS), learner=learner, timeout=0).predict(rl.load(TRAINS)) == {}
