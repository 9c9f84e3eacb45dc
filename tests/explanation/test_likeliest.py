import json

import pytest

import rulelearn as rl

LAWN = """0.3::rain.
0.5::hose.
0.2::covered.
0.9::wet :- rain.
0.8::wet :- hose.
slippery :- wet, not covered.
0.25::sky(blue); 0.75::sky(grey) :- rain.
0.5::mud(F) :- field(F), wet.
field(north). path(south).
"""


def why(goal, more=""):
    kb = rl.load()
    kb.add(LAWN + more)
    return kb.why(goal)


def steps(goal, more=""):
    return json.loads(why(goal, more).to_json())["steps"]


def test_the_likelier_proof_wins_over_the_earlier():
    root, *rest = steps("slippery")
    assert root["remark"] == "probability 0.4496; this proof has 0.32"
    choices = {(step["text"], step["line"], step["remark"]) for step in rest if step["kind"] == "choice"}
    assert choices == {
        ("wet", 5, "probability 0.8"),
        ("hose", 2, "probability 0.5"),
        ("not covered", 3, "probability 0.8"),
    }


def test_the_likelier_proof_wins_over_the_shorter():
    assert [step["text"] for step in steps("a", "0.1::a. a :- b. b :- hose.")] == ["a", "a", "b", "hose"]


def test_the_likeliest_answer_is_explained():
    root = steps("sky(S), wet")[0]
    assert root["text"] == "sky(grey), wet"
    assert "the likeliest of 2 answers" in root["remark"]


def test_evidence_is_named():
    assert steps("wet", "evidence(rain).")[0]["remark"].startswith("probability 0.94 given the evidence")


def test_an_impossible_goal():
    assert not why("mud(south)").holds
    assert "needs field(south)" in str(why("mud(south)"))
    with pytest.warns(rl.RulelearnWarning, match="sky has no state bleu"):
        assert "did you mean blue?" in str(why("sky(bleu)"))
    assert "impossible together" in str(why("sky(blue), sky(grey)"))
    assert "against the evidence" in str(why("sky(blue)", "evidence(rain, false)."))
