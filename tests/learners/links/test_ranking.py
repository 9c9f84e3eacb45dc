"""A ranking is held to the sum of the weights of the rules that the engine finds true of each pair."""

import math
import random
import re
from collections import Counter
from itertools import product

import pytest

import rulelearn as rl
from rulelearn.models.model import SavedModel

HEADER = ":- model(version=2, learner=links, defines=missing_link/3).\n"
ENTITIES = [f"e{each}" for each in range(7)]
SHAPED = [
    "predicted_r(X, Y) :- s(X, Y)",
    "predicted_r(X, Y) :- r(Y, X)",
    "predicted_r(A, B) :- t(B, Z), s(A, Z)",
    "predicted_r(X, Y) :- s(X, A), t(Y, A)",
    "predicted_r(X, Y) :- s(X, A), r(B, A), t(B, Y)",
    "predicted_r(X, e1) :- t(X, e2)",
    "predicted_r(X, e3) :- s(_, X)",
    "predicted_r(e0, Y) :- s(e4, Y)",
    "predicted_r(e2, Y) :- t(Y, _)",
    "adjusts_r(X, _) :- r(X, _)",
    "adjusts_r(_, Y) :- t(_, Y)",
    "adjusts_r(X, Y) :- X = Y",
    "adjusts_r(X, Y) :- X != Y",
    "adjusts_r(X, Y) :- t(X, Y)",
]
OF_OTHER_SHAPES = [
    "predicted_r(X, Y) :- s(X, Y), t(Y, _)",
    "predicted_r(X, Y) :- s(X, A), s(A, Y), not t(X, Y)",
    "predicted_r(X, X) :- t(X, _)",
    "predicted_r(X, Y) :- t(X, e1), odd(Y)",
    "predicted_r(e1, e5) :- s(_, _)",
    "predicted_r(X, Y) :- (s(Y, X) ; t(Y, X))",
    "adjusts_r(_, Y) :- odd(Y)",
    "adjusts_r(X, _) :- s(X, X)",
]


def graph(seed):
    chance, kb = random.Random(seed), rl.load()
    facts = [f"{name}({a}, {b})." for name in "rst" for a, b in chance.sample(list(product(ENTITIES, repeat=2)), 9)]
    kb.add(
        " ".join([*facts, "odd(e1). odd(e3). odd(lonely).", *(f"entity({each})." for each in [*ENTITIES, "lonely"])])
    )
    return kb


def model_of(text):
    return rl.Model(SavedModel(HEADER + text))


def written(weights):
    return model_of("".join(f"{rule} with weight={weight}.\n" for rule, weight in weights.items()))


def sums_by_engine(kb, weights):
    sums, proposed = Counter(), set()
    for number, (rule, weight) in enumerate(weights.items()):
        kb.add(re.sub(r"^\w+", f"rule{number}", rule) + ".")
        pairs = list(kb.query(f"entity(X), entity(Y), rule{number}(X, Y)"))
        sums.update(dict.fromkeys(pairs, weight))
        proposed.update(pairs if rule.startswith("predicted") else ())
    return {pair: round(sums[pair], 6) for pair in proposed - set(kb.query("r(X, Y)"))}


@pytest.mark.parametrize("seed", range(4))
def test_a_ranking_is_the_sum_of_the_weights_of_the_rules_that_hold(seed):
    chance, kb = random.Random(seed), graph(seed)
    rules = [*chance.sample(SHAPED, len(SHAPED) - seed), *(OF_OTHER_SHAPES[seed % 2 :: 2] if seed > 1 else ())]
    weights = {each: chance.choice([-1.5, 0.5, 1, 2.25]) for each in rules}
    model, sums = written(weights), sums_by_engine(graph(seed), weights)
    assert sums
    for entity, side in product([*ENTITIES, "lonely"], (0, 1)):
        own = sorted((-total, pair[1 - side]) for pair, total in sums.items() if pair[side] == entity)
        whole = 1 + sum(math.exp(-total) for total, _ in own)
        expected = [(answer, pytest.approx(math.exp(-total) / whole)) for total, answer in own]
        goal = f"r(X, {entity})" if side else f"r({entity}, X)"
        assert model.rank(kb, goal, top=100) == expected
        assert model.rank(kb, goal, top=2) == expected[:2]


def small(text="r(z, z). s(a, c). s(a, b). t(a, d)."):
    kb = rl.load()
    kb.add(text)
    return kb


def answers(model, kb, goal="r(a, X)"):
    return [value for value, _ in model.rank(kb, goal)]


def test_an_edit_changes_the_ranking_and_ties_go_by_value():
    kb, by_s, by_t = small(), "predicted_r(X, Y) :- s(X, Y)", "predicted_r(X, Y) :- t(X, Y)"
    assert answers(written({by_s: 2, by_t: 1}), kb) == ["b", "c", "d"]
    assert answers(written({by_s: 2, by_t: 3}), kb) == ["d", "b", "c"]
    assert answers(written({by_t: 1}), kb) == ["d"]
    assert answers(model_of(f"{by_s} with confidence=0.5.\npredicted_r(a, new).\n"), kb) == ["new", "b", "c"]


def test_a_ranking_follows_the_knowledge_base():
    kb, model = small(), written({"predicted_r(X, Y) :- s(X, Y)": 1})
    assert answers(model, kb) == ["b", "c"]
    kb.add("r(a, b). s(a, e).")
    assert answers(model, kb) == ["c", "e"]
    kb.retract("s(a, c).")
    assert answers(model, kb) == ["e"]


def test_a_rule_may_read_what_others_predict():
    model = written({"predicted_r(X, Y) :- s(X, Y)": 1, "predicted_t(X, Y) :- predicted_r(X, Y)": 1})
    assert answers(model, small(), "t(a, X)") == ["b", "c"]


def test_a_slip_in_an_edited_rule_is_told():
    with pytest.warns(rl.RulelearnWarning, match=r"(?s)no facts of knwos/2.*did you mean knows/2"):
        assert answers(written({"predicted_r(X, Y) :- knwos(X, Y)": 1}), small("r(a, a). knows(a, b).")) == []


def test_a_number_is_told_from_an_id():
    with pytest.warns(rl.RulelearnWarning, match='(?s)no entity 6845599.*did you mean "06845599"'):
        written({"predicted_r(X, Y) :- r(Y, X)": 1}).rank(small('r("06845599", b).'), "r(06845599, X)")


@pytest.mark.parametrize(
    ("goal", "top", "message"),
    [
        ("rr(a, X)", 1, "did you mean r?"),
        ("r(a, a)", 1, "leaves the other open"),
        ("r(X, Y)", 1, "leaves the other open"),
        ("r(Q42, X)", 1, 'write "Q42"'),
        ("r(a, X), s(a, X)", 1, "one relation"),
        ("not r(a, X)", 1, "one relation"),
        ("r(a, f(X))", 1, "an entity or a variable"),
        ("r(a, X)", 0, "top"),
    ],
)
def test_a_goal_that_cannot_be_ranked(goal, top, message):
    with pytest.raises(rl.RulelearnError, match=re.escape(message)):
        written({"predicted_r(X, Y) :- r(Y, X)": 1}).rank(small('r(a, "Q42").'), goal, top)


@pytest.mark.parametrize("seed", range(2))
def test_the_few_likeliest_facts_are_the_first_of_all(seed):
    kb, weights = graph(seed), dict(zip(SHAPED, [0.5, 2, 1, 3, -1] * 3, strict=False))
    every = written(weights).predict(kb, top=1000)
    assert {each[1:] for each in every} == set(sums_by_engine(graph(seed), weights))
    assert list(every.values()) == sorted(every.values(), reverse=True)
    assert list(written(weights).predict(kb, top=3).items()) == list(every.items())[:3]


def test_a_first_answer_is_more_surely_missing_than_a_second():
    facts = [f"s(p{each}, c{each}). r(p{each}, c{each})." for each in range(9)]
    kb = small(" ".join([*facts, "s(a, c1). r(a, c2). s(b, c1)."]))
    assert list(written({"predicted_r(X, Y) :- s(X, Y)": 2}).predict(kb)) == [("r", "b", "c1"), ("r", "a", "c1")]
