import contextlib
import random
from pathlib import Path

import pytest

import rulelearn as rl
from tests.cli.running import output_of, rulelearn

FACTS = [f"e({a}, {b})." for a in ("a", '"B c"', "1") for b in ("a", "2.5")] + ["flag.", "pos(e(a, a))."]
RULES = ["p(X, Y) :- e(X, Y).", "p(X, Z) :- e(X, Y), p(Y, Z).", "q(X) :- e(X, _), not p(X, X).", "q(z) :- flag."]
GOALS = ["e(X, Y)", "p(X, Y)", "q(X)", "flag", "pos(e(X, Y))"]
DECLARED = ":- dynamic e/2, p/2, q/1, flag/0, pos(e/2).\n"


@pytest.mark.parametrize("seed", range(25))
def test_a_random_session_loads_back_as_a_plain_set_of_clauses_would(seed):
    chance = random.Random(seed)
    Path("in/deep").mkdir(parents=True)
    Path("out").mkdir()
    own = {name: set(chance.sample(FACTS + RULES, 4)) for name in ("in/a.dl", "in/deep/b.dl", "c.dl")}
    links = {"in/a.dl": "deep/b.dl", "in/deep/b.dl": "../a.dl", "c.dl": "in/deep/b.dl"}
    for name, clauses in own.items():
        Path(name).write_text(f':- include("{links[name]}").\n' + "\n".join(sorted(clauses)))
    entries, stated = [DECLARED], set()
    for kind in chance.choices([":load", ":assert", ":retract", ":reload"], [2, 3, 4, 1], k=12):
        if kind == ":load":
            entries.append(f":load {(name := chance.choice(list(own)))}")
            stated |= own[name] | own["in/a.dl"] | own["in/deep/b.dl"]
        elif kind == ":assert":
            entries.append(f":assert {' '.join(added := chance.sample(FACTS + RULES, 2))}")
            stated.update(added)
        elif kind == ":retract" and stated:
            stated.remove(gone := chance.choice(sorted(stated)))
            entries.append(f":retract {gone.replace('X', 'Renamed')}")
        else:
            entries.append(":reload")
    Path("plain.dl").write_text(DECLARED + "\n".join(sorted(stated)))
    asked = "\n".join(GOALS)
    code, out, err = rulelearn(stdin="\n".join([*entries, asked, ":save out/s.dl"]))
    assert (code, "error" in err, "load back" in err) == (0, False, False)
    assert out.startswith(rulelearn("plain.dl", stdin=asked).out + "saved out/s.dl")
    with contextlib.chdir("in"):
        assert rulelearn("../out/s.dl", stdin=asked).out == rulelearn("../plain.dl", stdin=asked).out


def test_tables_keep_their_options_and_models_their_header():
    Path("out").mkdir()
    Path("my t.csv").write_text("title\nid|n|size\n7|1|?\n8|2|big\n")
    entries = ':load "my t.csv" sep=| skip=1 key=id missing=?,none\n:learn play\n:learn play learner=id3\n'
    out = output_of("kb/tennis.csv", stdin=entries + ":save out/s.dl\n:save out/s.dl")
    assert out.endswith("saved out/s.dl, out/s.predicted_play.dl\n")
    assert ':- load("../kb/tennis.csv").' in Path("out/s.dl").read_text()
    knowledge = rl.load("out/s.dl")
    assert list(knowledge.query("size(R, S)")) == [(8, "big")]
    assert len(knowledge.query("predicted_play(R, V), play(R, V)")) == 14
    assert "learner=id3" in str(rl.load_model("out/s.predicted_play.dl"))


@pytest.mark.parametrize("start", [":learn play learner=majority", ":load m.dl"])
def test_a_rule_retracted_from_a_model_stays_out(start):
    output_of("learn", "kb/tennis.csv", "--target", "play", "--learner", "majority", "-o", "m.dl")
    output_of("kb/tennis.csv", stdin=f"{start}\n:retract predicted_play(R, yes) :- row(R).\n:save s.dl")
    assert not list(rl.load("s.dl").query("predicted_play(R, V)"))


def test_ordered_clauses_keep_their_order():
    Path("g.dl").write_text(
        "n(1). n(2). n(3).\n:- ordered(g/2).\ng(1, a).\ng(2, x).\ng(N, b) :- n(N), N < 3.\ng(3, c)."
    )
    output_of("g.dl", stdin=":retract g(2, x).\n:save s.dl")
    assert list(rl.load("s.dl").query("g(N, G)")) == [(1, "a"), (2, "b"), (3, "c")]


def test_an_emptied_predicate_stays_declared():
    output_of(stdin=":assert p(a). q(X) :- p(X).\n:retract p(a).\n:save s.dl")
    assert not list(rl.load("s.dl").query("q(X)"))


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("kb/../kb/family.dl", "did not write"),
        ("kb/trains.dl", "did not write"),
        ("new.csv", "read as a table"),
        ("nowhere/s.dl", "cannot write"),
        ("taken.dl", "taken.predicted_play.dl, which :save did not write"),
        ("two words.dl", "quotes"),
    ],
)
def test_a_refused_save_touches_no_file(name, cause):
    Path("taken.predicted_play.dl").write_text("mine.")

    def files():
        return {each: each.read_bytes() for each in Path().rglob("*") if each.is_file()}

    before = files()
    assert cause in rulelearn("kb/family.dl", "kb/tennis.csv", stdin=f":learn play learner=id3\n:save {name}").err
    assert files() == before


def test_a_session_goes_on_from_day_to_day_in_one_file():
    output_of("kb/tennis.csv", stdin=":assert p(1). p(2). 0.5::rain.\n:learn play learner=id3\n:save s.dl")
    model = Path("s.predicted_play.dl").read_text()
    entries = ":assert p(3). 0.5::wind.\n:retract p(1).\n:save s.dl\n:reload\n:save ./s.dl\nwind"
    assert output_of("s.dl", stdin=entries) == "saved s.dl\nsaved s.dl\n0.5\n"
    assert Path("s.predicted_play.dl").read_text() == model
    assert output_of("s.dl", stdin=":learn play learner=tree\n:save s.dl").endswith("s.dl, s.predicted_play.dl\n")
    knowledge = rl.load("s.dl")
    assert list(knowledge.query("p(X)")) == [(2,), (3,)]
    assert knowledge.probability("rain, wind") == {(): 0.25}
    assert "learner=tree" in Path("s.predicted_play.dl").read_text()
    assert Path("s.dl").read_text().count("s.predicted_play.dl") == 1


def test_a_clause_that_was_added_by_hand_is_kept():
    output_of(stdin=':assert p("50% off").\n:save s.dl')
    Path("s.dl").write_text(Path("s.dl").read_text() + "p(2).\n", newline="\r\n")
    output_of("s.dl", stdin=":assert p(3).\n:save s.dl")
    assert list(rl.load("s.dl").query("p(X)")) == [(2,), (3,), ("50% off",)]


@pytest.mark.parametrize("comment", ["% mine", "/* mine */"])
@pytest.mark.parametrize("edited", ["s.dl", "s.predicted_play.dl"])
@pytest.mark.parametrize("source", ["s.dl", "kb/tennis.csv"])
def test_a_comment_is_never_lost(source, edited, comment):
    output_of("kb/tennis.csv", stdin=":learn play learner=id3\n:save s.dl")
    Path(edited).write_text(text := Path(edited).read_text() + comment)
    code, _, err = rulelearn(source, stdin=":learn play learner=tree\n:save s.dl")
    assert (code, Path(edited).read_text()) == (1, text)
    assert f"{edited}, whose comments would be lost" in err


def test_a_file_that_another_loads_is_not_replaced():
    output_of(stdin=":assert p(1).\n:save s.dl")
    Path("main.dl").write_text(':- include("s.dl").')
    assert "another file loads" in rulelearn("main.dl", stdin=":save s.dl").err
