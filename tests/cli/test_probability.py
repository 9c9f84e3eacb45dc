"""Probabilities as a user meets them: query, why, check, export and the REPL."""

import json
from pathlib import Path

import pytest

import rulelearn as rl
from tests.cli.running import output_of, rulelearn

LAWN = "0.3::rain.\n0.5::hose.\n0.9::wet :- rain.\n0.8::wet :- hose.\n0.2::sky(blue); 0.8::sky(grey) :- rain.\n"
WET = 1 - (1 - 0.3 * 0.9) * (1 - 0.5 * 0.8)
RAIN_IF_WET = 0.3 * (1 - 0.1 * 0.6) / WET
BIF = """network n {}
variable Rain { type discrete [2] { yes, no }; }
variable Wet { type discrete [2] { yes, no }; }
probability (Rain) { table 0.25, 0.75; }
probability (Wet | Rain) { (yes) 0.75, 0.25; (no) 0.25, 0.75; }
"""


@pytest.fixture(autouse=True)
def _files(_beside_the_examples):
    Path("lawn.dl").write_text(LAWN)
    Path("lawn.bif").write_text(BIF)


def test_each_format():
    assert output_of("query", "lawn.dl", "-q", "wet") == "0.562\n"
    assert output_of("query", "lawn.dl", "-q", "sky(S)").split()[4:] == ["blue", "0.06", "grey", "0.24"]
    header, value = output_of("query", "lawn.dl", "-q", "rain", "--given", "wet", "--format", "csv").split()
    assert (header, float(value)) == ("probability", pytest.approx(RAIN_IF_WET))
    found = json.loads(output_of("query", "lawn.dl", "-q", "sky(S)", "--given", "rain", "--format", "json"))
    assert found == [{"S": "blue", "probability": pytest.approx(0.2)}, {"S": "grey", "probability": pytest.approx(0.8)}]


def test_conditions_add_up():
    assert output_of("query", "lawn.dl", "-q", "rain", "--given", "wet", "--given", "not hose") == "1\n"
    assert output_of("query", "lawn.dl", "-q", "sky(blue)", "--given", "not rain", "--count") == "0\n"
    assert rulelearn("query", "lawn.dl", "-q", "wet", "--given", "sky(blue), not rain").code == 1
    assert "did you mean wet/0?" in rulelearn("query", "lawn.dl", "-q", "rain", "--given", "wett").err


@pytest.mark.parametrize(
    ("goal", "given", "hint"),
    [
        ("rain", ["--given", "sky=blue"], "write sky(blue)"),
        ("rain", ["--given", "sky != blue"], "write not sky(blue)"),
        ("rain", ["--given", "wet=true"], "write wet, or not wet"),
        ("sky=blue", [], "write sky(blue)"),
    ],
)
def test_a_state_is_not_given_by_an_equation(goal, given, hint):
    code, _, err = rulelearn("query", "lawn.dl", "-q", goal, *given)
    assert (code, hint in err) == (1, True)


def test_the_files_own_queries_may_be_certain_or_not():
    Path("ask.dl").write_text("day(1). evidence(wet). query(rain). query(day(D)).")
    first, second = json.loads(output_of("query", "lawn.dl", "ask.dl", "--format", "json"))
    assert first["answers"] == [{"probability": pytest.approx(RAIN_IF_WET)}]
    assert second["answers"] == [{"D": 1}]


def test_a_network_survives_export():
    output_of("export", "lawn.bif", "--to", "bif", "-o", "copy.bif")
    assert output_of("query", "copy.bif", "-q", "rain(yes)", "--given", "wet(yes)") == "0.5\n"
    assert isinstance(rl.load_network("copy.bif"), rl.Network)
    assert output_of("export", "lawn.bif", "--to", "dot").count("->") == 1
    assert "0.75::wet(yes); 0.25::wet(no) :- rain(yes)." in output_of("export", "lawn.bif", "--to", "problog")
    assert rulelearn("export", "lawn.bif", "lawn.dl", "--to", "bif").code == 2
    assert rulelearn("export", "kb/family.dl", "--to", "bif").code == 1


def test_the_repl_asks_observes_and_forgets():
    entries = ["0.5::a;", "0.5::b.", "a", "rain given wet, not hose", "evidence(wet).", "rain", ":list evidence"]
    entries += [":retract evidence(wet).", "rain", ":list b", ":retract 0.3::rain.", "wet"]
    _, out, err = rulelearn("lawn.dl", stdin="\n".join(entries))
    assert not err
    lines = out.splitlines()
    assert lines[:3] == ["0.5", "1", f"{RAIN_IF_WET:.8g}"]
    assert lines[3].startswith("evidence(wet")
    assert lines[4:] == ["0.3", "0.5::a; 0.5::b.", "0.4"]


@pytest.mark.parametrize("entry", ["rain given", "rain given ."])
def test_the_repl_asks_for_a_missing_condition(entry):
    assert "given needs a condition" in rulelearn("lawn.dl", stdin=entry).err


def test_the_repl_saves_choices_and_evidence():
    entries = ["0.5::coin.", "0.5::coin.", "0.1::gone.", ":retract 0.1::gone. 0.3::rain.", "0.6::rain."]
    entries += ["evidence(hose).", "evidence(rain).", ":retract evidence(hose).", ":reload", ":save s.dl"]
    assert not rulelearn("lawn.dl", "lawn.bif", stdin="\n".join(entries)).err
    kb = rl.load("s.dl")
    found = [kb.probability(goal)[()] for goal in ("coin", "gone", "rain", "hose", "rain(yes)")]
    assert found == pytest.approx([0.75, 0, 1, 0.5, 0.25])


def test_the_repl_saves_a_network_without_a_retracted_choice():
    entries = [":retract 0.25::rain(yes); 0.75::rain(no).", ":assert rain(yes).", ":save s.dl"]
    assert not rulelearn("lawn.bif", stdin="\n".join(entries)).err
    assert rl.load("s.dl").probability("wet(yes)") == {(): pytest.approx(0.75)}


def test_check_reads_choices_evidence_and_networks():
    assert output_of("check", "lawn.dl", "lawn.bif", "kb/alarm.dl").endswith("0 errors, 0 warnings\n")
    text = "P::a(X); 0.1::b(Y) :- w(X, Y, P), w(Lone, _, _).\nw(1, 2, 0.5).\nevidence(rian).\nevidence(wet(ys)).\n"
    Path("bad.dl").write_text(text + "0.5::c(Z) :- Z > Stray.\nd :- c(1).\n")
    code, out, err = rulelearn("check", "lawn.dl", "lawn.bif", "bad.dl")
    assert (code, out) == (1, "2 errors, 2 warnings\n")
    for part in ("nothing defines rian/0", "nothing binds the variable Stray", "Lone is used only once", "mean yes?"):
        assert part in err
