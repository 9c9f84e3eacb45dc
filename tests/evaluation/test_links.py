"""Filtered ranks, against a count over every entity."""

import itertools
import json
import random
from statistics import mean

import pytest

import rulelearn as rl
from rulelearn.errors import SettingError
from rulelearn.evaluation import links

ENTITIES = [f"{each:02}" for each in range(12)]
MODEL = """:- model(version=2, learner=links, defines=missing_link/3).
missing_link(r, X, Y) :- predicted_r(X, Y), not r(X, Y).
predicted_r(X, Y) :- r(Y, X) with weight=2.
predicted_r(X, Y) :- s(X, A), r(A, Y) with weight=1.
missing_link(s, X, Y) :- predicted_s(X, Y), not s(X, Y).
predicted_s(X, Y) :- r(X, Y) with weight=1.
"""
FACTS = random.Random(0).sample(list(itertools.product(ENTITIES, "rs", ENTITIES)), 110)
TRAIN, TEST = FACTS[:80], FACTS[80:]


def written(path, facts):
    path.write_text("".join("\t".join(each) + "\n" for each in facts))
    return path


def score(x, relation, y):
    if relation == "s":
        return int((x, "r", y) in TRAIN)
    return 2 * ((y, "r", x) in TRAIN) + any((x, "s", a) in TRAIN and (a, "r", y) in TRAIN for a in ENTITIES)


def rank(fact, side):
    rivals = [(*fact[:side], each, *fact[side + 1 :]) for each in ENTITIES]
    above = [each for each in rivals if each not in FACTS and (-score(*each), each) < (-score(*fact), fact)]
    return len(above) + 1 if score(*fact) else float("inf")


@pytest.fixture
def files(tmp_path):
    (model := tmp_path / "model.dl").write_text(MODEL)
    return model, written(tmp_path / "train.tsv", TRAIN), written(tmp_path / "test.tsv", TEST)


@pytest.fixture
def shown(monkeypatch, files):
    """The facts that the learner is given, each time."""
    seen = []

    def learn(knowledge, **_):
        facts = ((each.name, knowledge.tuples(knowledge.relation(each))) for each in knowledge.predicates())
        seen.append({(x, name, y) for name, pairs in facts for x, y in pairs})
        return rl.load_model(files[0])._saved

    monkeypatch.setattr(links, "learn", learn)
    return seen


def test_every_figure_is_that_of_brute_force(files):
    model, train, test = files
    result = rl.evaluate(rl.load(train, triples=True), model=rl.load_model(model), test=test)
    assert len(result.links) == 9
    for each in result.links:
        sides = {"subject": [0], "object": [2], "both": [0, 2]}[each.asked]
        ranks = [rank(fact, side) for fact in TEST if each.relation in (None, fact[1]) for side in sides]
        hits = [mean(one <= last for one in ranks) for last in (1, 3, 10)]
        assert each[2:] == pytest.approx((len(ranks), mean(1 / one for one in ranks), *hits))
    assert json.loads(json.dumps(result.as_json()))["overall"][0]["mrr"] == result.scores["links"].mrr > 0


def test_test_facts_never_reach_the_learner(files, shown, tmp_path):
    result = rl.evaluate(rl.load(written(tmp_path / "all.tsv", FACTS), triples=True), learners="links", test=files[2])
    assert shown == [set(TRAIN)]
    assert "taken out of it: 30" in str(result)


def test_the_held_out_share_does_not_depend_on_the_order_of_the_file(shown, tmp_path):
    for facts in (FACTS, FACTS[::-1]):
        result = rl.evaluate(rl.load(written(tmp_path / "all.tsv", facts), triples=True), learners="links", holdout=0.2)
    assert shown[0] == shown[1] < set(FACTS)
    assert (len(shown[0]), result.scores["links"].questions) == (88, 44)


def test_three_columns_are_a_graph_to_a_model_of_links(files):
    model, train, test = files
    graph, saved = rl.load(train, triples=True), rl.load_model(model)
    expected = list(rl.load(model, train, triples=True).query("missing_link(R, X, Y)"))
    assert list(rl.load(train, model).query("missing_link(R, X, Y)")) == expected != []
    assert list(rl.load(model, train).query("missing_link(R, X, Y)")) == expected
    assert saved.rank(rl.load(train), 'r("01", X)') == saved.rank(graph, 'r("01", X)') != []
    assert str(rl.evaluate(rl.load(train), model=saved, test=test)) == str(rl.evaluate(graph, model=saved, test=test))


def test_what_cannot_be_measured_is_refused(files):
    kb = rl.load(files[1], triples=True)
    with pytest.raises(SettingError, match="--test"):
        rl.evaluate(kb, model=rl.load_model(files[0]))
    with pytest.raises(SettingError, match="without folds"):
        rl.evaluate(kb, learners="links", folds=3)
