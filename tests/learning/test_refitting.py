"""`refit` changes a model's numbers and nothing else of its text."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rulelearn as rl
from tests.cli.running import rulelearn

WRITTEN = """% By the risk team
:- model(version=2, defines=predicted_left/2, target=left).
:- ordered(predicted_left/2).

% New members first
predicted_left(R, yes) :- months(R, M),   % since joining
                          M =< 6.         % agreed in May
predicted_left(R, yes) :- months(R, M), M > 500.
predicted_left(R, no) :- (plan(R, basic), row(R)) with yes=0.01.  % 3 rows, 1 wrong; doubtful
predicted_left(R, no) :- row(R).
"""


@pytest.fixture
def members(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"months": random.integers(1, 40, 400), "plan": random.choice(["basic", "plus"], 400)})
    chance = np.select([frame.months <= 6, frame.plan == "basic"], [0.8, 0.6], 0.05)
    frame["left"] = np.where(random.random(400) < chance, "yes", "no")
    frame["fee"] = (20 + 30 * (frame.plan == "plus") + random.normal(0, 3, 400)).round(2)
    frame.to_csv("members.csv", index=False)
    return frame


def model_of(text):
    Path("model.dl").write_text(text)
    return rl.load_model("model.dl")


def test_each_rule_gets_the_smoothed_share_of_the_rows_that_reach_it(members):
    found = model_of(WRITTEN).refit("members.csv").probabilities("members.csv")
    has_left = members.left == "yes"
    groups = has_left.groupby(np.select([members.months <= 6, members.plan == "basic"], [0, 1], 2))
    expected = (groups.transform("sum") + has_left.mean()) / (groups.transform("size") + 1)
    assert [each["yes"] for each in found.values()] == pytest.approx(expected.tolist(), abs=0.0005)
    assert [sum(each.values()) for each in found.values()] == pytest.approx([1] * 400)


def test_only_numbers_and_counts_change_and_a_second_refit_changes_nothing(members):
    def without_numbers(text):
        return re.sub(r" with yes=[\d.]*\d|\s+% \d+ rows(, \d+ wrong)?", "", text[text.index(":- ordered") :])

    once = model_of(WRITTEN).refit("members.csv")
    assert str(once).startswith("% By the risk team\n")
    assert without_numbers(str(once)) == without_numbers(WRITTEN)
    assert str(once.refit("members.csv")) == str(once)


def test_the_command_says_what_moved_and_may_replace_the_model(members):
    model_of(WRITTEN)
    code, out, err = rulelearn("refit", "model.dl", "members.csv", "-o", "model.dl")
    assert (code, out) == (0, "")
    assert "line 8: fires for no row" in err
    assert re.search(r"line 9: yes=0.01 -> yes=0\.[56]\d*, on \d+ rows", err)
    assert "line 9: yes is likelier than the no that it predicts" in err
    assert "yes=0.01" not in Path("model.dl").read_text()


def test_a_quantity_is_the_mean_of_the_rows_that_reach_its_rule(members):
    header = ":- model(version=2, defines=predicted_fee/2, target=fee, task=regress).\n:- ordered(predicted_fee/2).\n"
    model = model_of(header + "predicted_fee(R, -1) :- plan(R, plus).\npredicted_fee(R, 0) :- row(R).\n")
    found = model.refit("members.csv").predict("members.csv")
    assert list(found.values()) == pytest.approx(members.groupby("plan").fee.transform("mean").tolist(), abs=0.05)


def test_a_model_of_format_1_says_that_refit_gives_it_probabilities_and_keeps_its_meaning(members):
    total = "predicted_left(R, yes) :- row(R), S = sum { F : fee(_, F) }, S > 14000.\n"
    old = model_of(
        WRITTEN.replace("version=2", "version=1").replace(" with yes=0.01", "").replace("% New", f"{total}%")
    )
    with pytest.raises(rl.RulelearnError, match="refit"):
        old.probabilities("members.csv")
    new = old.refit("members.csv")
    assert "version=2" in str(new)
    assert "sum { F, F :" in str(new)
    assert new.predict("members.csv") == old.predict("members.csv")
    assert len(new.probabilities("members.csv")) == 400


def test_a_class_that_the_data_lacks_takes_no_share_of_another(members):
    model = model_of(
        WRITTEN.replace("predicted_left(R, yes) :- months(R, M), M > 500", "predicted_left(R, died) :- months(R, 99)")
    )
    assert max(each["died"] for each in model.refit("members.csv").probabilities("members.csv").values()) <= 0.001


def test_a_list_for_a_predicate_is_refitted_on_its_examples():
    kb = rl.load(Path(__file__).parents[2] / "kb/tennis.dl")
    model = rl.learn(kb, target="play/1", learner="id3")
    assert model.refit(kb).predict(kb) == model.predict(kb)
    assert {key for key, each in model.refit(kb).probabilities(kb).items() if each["yes"] > 0.5} == {
        key for (key,) in model.predict(kb)
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WRITTEN.replace("target=left", "target=lift"), "needs rows with a value in lift"),
        (WRITTEN.replace(":- ordered(predicted_left/2).", ""), "no rules whose numbers"),
        (WRITTEN.partition("% New")[0], "no rule for predicted_left/2"),
        (WRITTEN.partition("% New")[0] + "predicted_left(R, no) :- months(R, 99).", "no rule of this model fires"),
    ],
)
def test_what_cannot_be_refitted_is_refused(members, text, message):
    with pytest.raises(rl.RulelearnError, match=message):
        model_of(text).refit("members.csv")
