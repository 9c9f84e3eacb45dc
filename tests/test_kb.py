"""Each example in kb/ does what its comments say."""

import csv
import re
import shlex

import networkx as nx
import pytest

import rulelearn as rl
from tests.cli.running import ROOT, output_of

KB = ROOT / "kb"


def rules_of(model):
    return [line.partition("%")[0].strip() for line in str(model).splitlines() if re.match(r"\w.*:-", line)]


def values(kb, goal):
    return {value for (value,) in kb.query(goal)}


def tennis_days():
    with (KB / "tennis.csv").open(newline="") as file:
        return dict(enumerate(csv.DictReader(file), 1))


@pytest.mark.parametrize("path", sorted(KB.glob("*.dl")), ids=lambda path: path.name)
def test_the_command_in_the_opening_comment_runs(path, monkeypatch):
    monkeypatch.chdir(ROOT)
    (command,) = re.findall(r"(?m)^%   rulelearn (.*)", path.read_text())
    assert output_of(*shlex.split(command))


def test_ancestor_is_learned_in_its_two_textbook_rules():
    kb = rl.load(KB / "family.dl", KB / "ancestor_examples.dl")
    model = rl.learn(kb)
    bodies = sorted(sorted(re.findall(r"(\w+)\(", rule)[1:]) for rule in rules_of(model))
    assert bodies == [["ancestor", "parent"], ["parent"]]
    kb.add(model)
    closure = nx.transitive_closure(nx.DiGraph(list(kb.query("parent(X, Y)"))))
    assert set(kb.query("ancestor(X, Y)")) == set(closure.edges)


def test_tennis_as_a_table():
    kb = rl.load(KB / "tennis.csv")
    assert rl.learn(kb, target="play").predict(kb) == {row: day["Play"] for row, day in tennis_days().items()}


def test_tennis_as_unary_facts_is_the_same_fortnight():
    kb = rl.load(KB / "tennis.dl")
    spelt_as = {"humid": "high", "windy": "strong", "play": "yes"}
    for name in ("sunny", "overcast", "rain", "hot", "mild", "cool", *spelt_as):
        days = {f"d{row}" for row, day in tennis_days().items() if spelt_as.get(name, name) in day.values()}
        assert values(kb, f"{name}(D)") == days
    assert set(rl.learn(kb, target="play/1").predict(kb)) == set(kb.query("play(D)"))


def test_an_eastbound_train_has_a_short_closed_car():
    (rule,) = rules_of(rl.learn(rl.load(KB / "trains.dl")))
    assert sorted(re.findall(r"(\w+)\(", rule)) == ["closed", "eastbound", "has_car", "short"]


def test_names_are_recognised_in_new_sentences():
    model = rl.learn(rl.load(KB / "names.dl"))
    kb = rl.load(KB / "names.dl")
    words = ["In", "Rome", "Mrs", "Adeyemi", "waved", "until", "Jonas", "asked", "why", "the", "driver", "said", "so"]
    kb.add("".join(f'word({place}, "{word}").' for place, word in enumerate(words, 501)))
    kb.add(model)
    assert values(kb, "name(P), word(P, _), P > 500") == {504, 507}


def test_courses():
    kb = rl.load(KB / "courses.dl")
    assert values(kb, "may_take(ada, C)") == {"logic", "learning"}
    assert values(kb, "may_take(ben, C)") == {"logic", "statistics", "algorithms"}
    assert dict(kb.query("credits(S, N)")) == {"ada": 25, "ben": 10, "cleo": 20, "dev": 0}
    assert dict(kb.query("average(S, A)")) == {"ada": 88, "ben": 51.5, "cleo": 70}
    assert values(kb, "top(S)") == {"ada"}
