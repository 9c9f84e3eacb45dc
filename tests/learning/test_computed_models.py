"""Models that code computes, by way of naive Bayes."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rulelearn as rl
from rulelearn.cli.app import run

TENNIS = Path(__file__).parents[2] / "kb" / "tennis.csv"


def learn(kb, target="y", **settings):
    return rl.learn(kb, target=target, learner="naive_bayes", **settings)


def edited(model, folder, old, new):
    assert old in str(model)
    (folder / "edited.dl").write_text(str(model).replace(old, new))
    return rl.load_model(folder / "edited.dl")


def test_columns_reach_the_predictor_as_facts_do_but_are_not_interned():
    numbers = np.random.default_rng(0).normal(size=(60, 2))
    frame = pd.DataFrame(numbers, columns=["a", "b"]).assign(c=list("uvw") * 20, y=(numbers.sum(axis=1) > 0) * 1)
    kb, stated = rl.load(frame), rl.load()
    model = learn(kb, numeric="gaussian")
    kb.add(model)
    stated.add(
        "".join(f"row({n}). a({n}, {a}). b({n}, {b}). c({n}, {c})." for n, (a, b, c, _) in enumerate(frame.values, 1))
    )
    stated.add(model)
    assert sorted(kb.query("predicted_y(R, Y)")) == sorted(stated.query("predicted_y(R, Y)"))
    assert len(kb.query("predicted_y(R, Y)")) == 60
    assert -kb._knowledge.dictionary.encode("a new symbol") < 60


def test_derived_predicates_of_every_kind_are_read_and_their_rules_carried():
    frame = pd.DataFrame({"a": [1, 2, 3, 4] * 4, "y": list("ppqq") * 4})
    kb = rl.load(frame)
    kb.add("""big(R) :- a(R, A), A > 2.   near(R, N) :- a(R, A), N = A + 1.   near(R, N) :- a(R, N).
              tag(R, any) :- row(R).   tag(R, large) :- big(R).   kind(R, k) :- big(R).   kind(R, l) :- a(R, 1).""")
    model = learn(kb, ignore="a")
    assert "reads=[flag(big), nominal(kind), min(near), max(near), flag(tag, large)]" in str(model)
    assert model.predict(pd.DataFrame({"a": [4, 1]})) == {1: "q", 2: "p"}
    kb.add("kind(1, k).")
    with pytest.raises(rl.RulelearnError, match="kind/2 gives 1 more than one value"):
        model.predict(kb)


def test_predictions_follow_changes_to_the_knowledge_base():
    model = learn(rl.load(TENNIS), "play", use="outlook")
    kb = rl.load(pd.DataFrame({"Outlook": [None, "rain"]}))
    kb.add(model)
    assert list(kb.query("predicted_play(1, P)")) == [("yes",)]
    kb.add("outlook(1, sunny).")
    assert list(kb.query("predicted_play(1, P)")) == [("no",)]
    kb.add(rl.learn(rl.load(TENNIS), target="play", learner="majority"))
    assert list(kb.query("predicted_play(1, P)")) == [("yes",)]


def test_a_symbol_among_numbers_is_not_dropped_in_silence():
    model = learn(rl.load(pd.DataFrame({"a": [1, 2, 8, 9], "y": list("ppqq")})), numeric="gaussian")
    kb = rl.load(pd.DataFrame({"a": ["9", "unknown"]}))
    kb.add(model)
    with pytest.raises(rl.RulelearnError, match="a must hold numbers, but has 'unknown'"):
        list(kb.query("predicted_y(R, Y)"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("nominal(outlook)", "nomnal(outlook)", "cannot read reads="),
        ("rows=row,", "", "needs rows="),
        ("rows=row", "rows=day", "nothing defines day/1"),
        ("learner=naive_bayes", "learner=tree", "no code to compute a model of the learner tree"),
        ("predicted_play_prior", "other", "lacks its facts predicted_play_prior/2"),
    ],
)
def test_a_bad_header_is_refused(old, new, message, tmp_path):
    model = learn(rl.load(TENNIS), "play")
    with pytest.raises(rl.RulelearnError, match=message):
        edited(model, tmp_path, old, new).probabilities(rl.load(TENNIS))


def test_the_command_prints_probabilities_or_says_that_there_are_none(tmp_path, capsys):
    learn(rl.load(TENNIS), "play", use="humidity", m=0).save(tmp_path / "model.dl")
    command = ["predict", str(tmp_path / "model.dl"), str(TENNIS), "--probabilities", "--format", "csv"]
    assert run(command) == 0
    assert capsys.readouterr().out.splitlines()[:2] == ["row,predicted_play,p(no),p(yes)", "1,no,0.571429,0.428571"]
    rl.learn(rl.load(TENNIS), target="play", learner="majority").save(tmp_path / "model.dl")
    assert run(command) == 1
    assert "the rules of this model have no probabilities" in capsys.readouterr().err


def test_a_network_with_no_target_says_that_it_predicts_nothing():
    kb = rl.load(TENNIS)
    model = rl.learn(kb, learner="bayes_net", use=["wind", "play"])
    for attempt in (model.predict, model.probabilities, lambda kb: rl.evaluate(kb, model=model)):
        with pytest.raises(rl.RulelearnError, match="target"):
            attempt(kb)


def test_sequences_are_held_out_whole_or_in_blocks():
    kb = rl.load(pd.DataFrame({"s": np.arange(24) // 4, "w": list("uv") * 12, "y": list("pq") * 12}))
    whole = rl.evaluate(kb, target="y", learners="hmm", sequence="s", observe="w", ignore="w", folds=2)
    assert (whole.title.rpartition(", ")[2], whole.scores["hmm"].error) == ("by s", 0)
    assert rl.evaluate(kb, target="y", learners="hmm", observe="w", ignore="w", holdout=0.25).title.endswith(
        "in blocks"
    )
