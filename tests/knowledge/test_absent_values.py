from pathlib import Path

import pytest

import rulelearn as rl

TENNIS = Path(__file__).parents[2] / "kb/tennis.csv"


@pytest.mark.parametrize(
    ("test", "hint"),
    [
        ("outlook(R, suny)", "did you mean sunny"),
        ('not outlook(R, "SUNNY")', "did you mean sunny"),
        ("tennis_outlook(R, 7)", "its values are overcast, rain, sunny"),
    ],
)
def test_a_rule_that_tests_an_absent_value_warns_once(test, hint):
    kb = rl.load(TENNIS)
    kb.add(f"nice(R) :- row(R), {test}.")
    with pytest.warns(rl.RulelearnWarning, match=f"(?s)never occurs in column Outlook.*<text>:1.*{hint}"):
        first = list(kb.query("nice(R)"))
    assert list(kb.query("nice(R)")) == first


def test_a_model_warns_of_a_typo_but_not_of_what_a_few_rows_lack(tmp_path):
    model = rl.learn(rl.load(TENNIS), target="play")
    (tmp_path / "one.csv").write_text("Outlook,Humidity,Wind\novercast,high,weak\n")
    assert model.predict(rl.load(tmp_path / "one.csv")) == {1: "yes"}
    (tmp_path / "typo.dl").write_text(str(model).replace("R, sunny", "R, suny"))
    with pytest.warns(rl.RulelearnWarning, match="did you mean sunny"):
        rl.load_model(tmp_path / "typo.dl").predict(rl.load(TENNIS))


@pytest.mark.parametrize(("goal", "given"), [("sky(bleu)", None), ("sky(S)", "not sky(bleu)")])
def test_a_state_that_a_random_variable_lacks_draws_a_warning(goal, given):
    kb = rl.load()
    kb.add("0.2::sky(blue); 0.8::sky(grey).")
    with pytest.warns(rl.RulelearnWarning, match=r"(?s)sky has no state bleu.*did you mean blue"):
        kb.probability(goal, given=given)
