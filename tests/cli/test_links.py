"""Learning links and asking them, as a user does."""

import json
import random
import re
from pathlib import Path

import pytest

import rulelearn as rl
from tests.cli.running import output_of, rulelearn

FACTS = [
    *(f"lives_in(p{each}, c{each % 6})." for each in range(12)),
    *(f"city_in(c{each}, land{each % 3})." for each in range(6)),
    *(f"citizen_of(p{each}, land{each % 3})." for each in range(1, 12)),
]
PLANTED = "predicted_citizen_of(X, Y) :- lives_in(X, A), city_in(A, Y) with"
MODEL = f""":- model(version=2, learner=links, defines=missing_link/3).
missing_link(citizen_of, X, Y) :- predicted_citizen_of(X, Y), not citizen_of(X, Y).
{PLANTED} confidence=0.9, weight=3.
predicted_citizen_of(X, land1) :- lives_in(X, _) with confidence=0.3, weight=1.
adjusts_citizen_of(X, _) :- citizen_of(X, _) with weight=-2.
"""
LEARN = ["learn", "graph.dl", "--learner", "links"]


@pytest.fixture(autouse=True)
def _beside_a_graph(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("graph.dl").write_text("\n".join(FACTS))
    Path("model.dl").write_text(MODEL)


def learned(more="", facts=FACTS, **choices):
    kb = rl.load()
    kb.add("\n".join([*facts, more]))
    return rl.learn(kb, learner="links", length=2, **choices)


def test_a_planted_rule_is_found_and_gives_the_missing_fact():
    output_of(*LEARN, "--set", "length=2", "-o", "model.dl")
    model = rl.load_model("model.dl")
    assert PLANTED in str(model)
    assert str(model).count("\n\nmissing_link(") == 3
    assert model.rank("graph.dl", "citizen_of(p0, X)")[0][0] == "land0"
    assert model.rank("graph.dl", "citizen_of(X, land0)")[0][0] == "p0"


def test_the_order_of_the_facts_changes_no_byte():
    assert str(learned(facts=random.Random(0).sample(FACTS, len(FACTS)))) == str(learned())


def test_examples_and_an_earlier_model_are_no_part_of_the_graph():
    kb = rl.load("graph.dl", "model.dl")
    kb.add("pos(likes(p1, p2)). guess(X, Y) :- predicted_citizen_of(X, Y).")
    assert str(rl.learn(kb, learner="links", length=2)) == str(learned())


def test_a_rule_of_the_user_is_borrowed_unless_it_gives_the_target_away():
    rules = "home(X, Y) :- lives_in(X, A), city_in(A, Y). citizen(X, Y) :- citizen_of(Y, X)."
    model = learned(rules, target="citizen_of", use=["home", "citizen"])
    assert "predicted_citizen_of(X, Y) :- home(X, Y)" in str(model)
    assert "citizen(" not in str(model)
    assert model.rank("graph.dl", "citizen_of(p0, X)")[0][0] == "land0"


def test_a_relation_with_no_rule_has_no_answers():
    kb = rl.load()
    kb.add("r(a, b).")
    kb.add(model := rl.learn(kb, learner="links"))
    assert model.rank(kb, "r(a, X)") == list(kb.query("missing_link(R, X, Y)")) == []
    assert model.predict(kb) == {}


def test_predict_ranks_a_goal_a_relation_or_the_graph():
    def predicted(*options):
        return output_of("predict", "model.dl", "graph.dl", "--format", "csv", *options).splitlines()

    assert predicted("-q", "citizen_of(p0, X)") == [
        "X,score",
        "land0,0.8438",
        "land1,0.1142",
    ]  # e³ and e, of 1 + e + e³
    assert predicted("-q", "citizen_of(p0, X)", "--cut-off", "0.5") == ["X,score", "land0,0.8438"]
    assert [x.rpartition(",")[0] for x in predicted("-q", "citizen_of(A, B)", "--top", "1")] == ["A,B", "p0,land0"]
    assert predicted()[1].startswith("citizen_of,p0,land0,")


def test_why_shows_a_path_for_each_rule():
    shown = json.loads(output_of("why", "model.dl", "graph.dl", "-q", "citizen_of(p0, land0)", "--format", "json"))
    assert not shown["holds"]
    assert [each["text"] for each in shown["steps"]] == [
        "citizen_of(p0, land0) is no fact, but is predicted",
        "proposed by 1 rule",
        "+3  predicted_citizen_of(X, Y) :- lives_in(X, A), city_in(A, Y).",
        "lives_in(p0, c0)",
        "city_in(c0, land0)",
    ]
    assert "no rule of the model proposes it" in output_of("why", "model.dl", "graph.dl", "-q", "citizen_of(p0, land2)")
    assert "did you mean land0?" in output_of("why", "model.dl", "graph.dl", "-q", "citizen_of(p0, lnd0)")


def test_the_repl_ranks_by_the_rules_as_they_are_now():
    ask = ":rank citizen_of(p0, X) top=1"
    entries = [ask, "adjusts_citizen_of(_, land1) :- lives_in(_, _) with weight=5.", ask, ":rank top=1"]
    lines = output_of("model.dl", "graph.dl", stdin="\n".join(entries)).splitlines()
    assert [each.split()[0] for each in lines[2::3]] == ["land0", "land1", "citizen_of"]


@pytest.mark.parametrize(
    ("command", "more", "message"),
    [
        ([*LEARN, "--target", "tall"], "tall(p1).", "does not have two arguments"),
        ([*LEARN, "--target", "citizen"], "", "did you mean citizen_of/2?"),
        ([*LEARN, "--bias", "graph.dl"], "", "takes no bias"),
        ([*LEARN, "--pin", "graph.dl"], "", "takes no pinned rules"),
        (LEARN, "predicted_lives_in(a, b).", "needs that name"),
        (LEARN, "missing_link(a, b, c).", "needs that name"),
        ([*LEARN, "--engine", "duckdb::memory:"], "", "a sample would break"),
        (["learn", "table.csv", "--learner", "links"], "", "no predicate of two arguments"),
        (["learn", "table.csv", "--learner", "links", "--target", "b"], "", "is a column"),
        (["predict", "model.dl", "graph.dl", "--probabilities"], "", "no classes"),
        (["predict", "model.dl", "graph.dl", "--engine", "duckdb::memory:"], "", "does not take a model of links"),
        (["predict", "model.dl", "table.csv"], "", "none of the model's relations"),
        (["report", "model.dl", "graph.dl", "-o", "page.html"], "", "does not take a model of links"),
        (["refit", "model.dl", "graph.dl"], "", "does not take a model of links"),
        (["export", "model.dl", "graph.dl", "--to", "sql"], "", "does not take a model of links"),
    ],
)
def test_what_cannot_be_done_is_refused(command, more, message):
    Path("graph.dl").write_text("\n".join([*FACTS, more]))
    Path("table.csv").write_text("a,b,c,d\n1,x,2,3\n2,y,2,3\n")
    code, _, said = rulelearn(*command)
    assert code == 1
    assert message in said


def test_the_repl_explains_by_a_model_that_it_learned_from_a_table_of_triples():
    Path("graph.tsv").write_text("".join(re.sub(r"(\w+)\((\w+), (\w+)\)\.", r"\2\t\1\t\3\n", x) for x in FACTS))
    shown = output_of("graph.tsv", stdin=":learn learner=links length=2\n:why citizen_of(p0, land0)")
    assert "citizen_of(p0, land0) is no fact, but is predicted" in shown
