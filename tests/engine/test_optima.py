"""Least and greatest values through recursion, beside networkx."""

import random

import networkx as nx
import pytest

import rulelearn as rl
from rulelearn.engine import best_rows
from rulelearn.errors import EvaluationError, LimitError, ProgramError
from rulelearn.explanation import explain
from rulelearn.export.sql import goal_sql
from rulelearn.knowledge import Knowledge
from rulelearn.language.parser import parse_goal

TABLE = ":- table cost(_, _, min).\n"
BASE = "cost(X, Y, C) :- road(X, Y, C)."
RECURSIONS = {
    "left": ["cost(X, Z, C) :- cost(X, Y, A), road(Y, Z, B), C is A + B."],
    "right": ["cost(X, Z, C) :- road(X, Y, A), cost(Y, Z, B), C is A + B."],
    "double": ["cost(X, Z, C) :- cost(X, Y, A), cost(Y, Z, B), C is A + B."],
    "helper": ["via(X, Z, C) :- cost(X, Y, A), road(Y, Z, B), C is A + B.", "cost(X, Z, C) :- via(X, Z, C)."],
    "mutual": [
        ":- table via(min, _, _).",
        "via(C, X, Z) :- cost(X, Y, A), road(Y, Z, B), C is A + B.",
        "cost(X, Z, C) :- via(C, X, Z).",
    ],
    "alternatives": ["cost(X, Z, C) :- road(X, Z, C) ; cost(X, Y, A), road(Y, Z, B), C is A + B."],
    "tabled": ["cost(X, Z, C) :- cost(X, Y, A), road(Y, W, B), member(Z, [W]), C is A + B."],
}
ROADS = "road(a, b, 4). road(b, c, 1). road(c, a, 1). road(a, c, 7). road(c, d, 2).\n"
LEFT = f"{TABLE}{BASE}\n{RECURSIONS['left'][0]}\n"


def knowledge_of(text):
    knowledge = Knowledge()
    knowledge.add_text(text)
    return knowledge


def answers(text, goal):
    return list(knowledge_of(text).query(goal))


def random_graph(chance, weight, nodes=9, edges=20):
    graph = nx.gnm_random_graph(nodes, edges, chance.randrange(1000), directed=True)
    nx.set_edge_attributes(graph, {each: weight() for each in graph.edges}, "weight")
    return graph


def program(graph, shape, chance, sign=1):
    clauses = [BASE, *RECURSIONS[shape], *(f"road({x}, {y}, {sign * w})." for x, y, w in graph.edges(data="weight"))]
    chance.shuffle(clauses)
    text = TABLE + "\n".join(clauses)
    return text if sign > 0 else text.replace("min", "max")


def least_walks(graph, lengths):
    """Of one edge or more."""
    best = {}
    for x, y, weight in graph.edges(data="weight"):
        for z, rest in lengths(graph, y).items():
            best[x, z] = min(best.get((x, z), weight + rest), weight + rest)
    return best


@pytest.mark.parametrize("shape", RECURSIONS)
@pytest.mark.parametrize(("unit", "sign"), [(1, 1), (0.25, 1), (1, -1), (2**54 + 1, 1)])
def test_every_way_to_ask_agrees_with_dijkstra(shape, unit, sign):
    chance = random.Random(f"{shape} {unit} {sign}")
    graph = random_graph(chance, lambda: unit * chance.randrange(10))
    expected = sorted((*key, sign * c) for key, c in least_walks(graph, nx.single_source_dijkstra_path_length).items())
    knowledge, (x, y, c) = knowledge_of(program(graph, shape, chance, sign)), chance.choice(expected)
    assert not knowledge.query(f"cost({x}, {y}, {c + sign * unit})")
    assert knowledge.query(f"cost({x}, {y}, {c})")
    for node in (x, y):
        assert list(knowledge.query(f"cost({node}, Y, C)")) == [row[1:] for row in expected if row[0] == node]
        assert list(knowledge.query(f"cost(X, {node}, C)")) == [row[::2] for row in expected if row[1] == node]
    assert list(knowledge.query(f"cost(X, Y, {c})")) == [row[:2] for row in expected if row[2] == c]
    assert list(knowledge.query("cost(X, Y, C)")) == expected


@pytest.mark.parametrize("shape", RECURSIONS)
def test_negative_weights_agree_with_bellman_ford(shape):
    chance, outcomes = random.Random(1), set()
    for _ in range(6):
        graph = random_graph(chance, lambda: chance.randrange(-4, 10), 7, 14)
        text, has_cycle = program(graph, shape, chance), nx.negative_edge_cycle(graph)
        outcomes.add(has_cycle)
        if has_cycle:
            with pytest.raises(EvaluationError, match=r"a rule for (cost|via)/3 goes round a negative cycle"):
                answers(text, "cost(X, Y, C)")
        else:
            expected = least_walks(graph, nx.single_source_bellman_ford_path_length)
            assert answers(text, "cost(X, Y, C)") == sorted((*key, c) for key, c in expected.items())
    assert outcomes == {True, False}


@pytest.mark.parametrize("shape", ["left", "right", "helper"])
def test_rows_taken_by_value_give_the_same(shape, monkeypatch):
    monkeypatch.setattr(best_rows, "_ROWS_A_ROUND", 2)
    chance = random.Random(2)
    graph = random_graph(chance, lambda: chance.randrange(100), 80, 400)
    expected = nx.single_source_dijkstra_path_length(graph, 0)
    assert dict(answers(program(graph, shape, chance), "cost(0, Y, C)")) | {0: 0} == expected


def test_fractions_are_added_in_the_order_of_the_rule():
    text = f"{TABLE}{BASE} {RECURSIONS['right'][0]} road(a, b, 0.1). road(b, c, 0.2). road(c, d, 0.3)."
    assert dict(answers(text, "cost(a, Y, C)"))["d"] == 0.1 + (0.2 + 0.3) != (0.1 + 0.2) + 0.3


def test_a_positive_cycle_under_max_names_its_rule():
    with pytest.raises(EvaluationError, match=r"positive cycle, so cost\(a, \w, _\) has no greatest") as caught:
        answers(LEFT.replace("min", "max") + ROADS, "cost(a, Y, C)")
    assert caught.value.origin.line == 3


def test_a_bound_ends_a_cycle():
    knowledge = knowledge_of(":- table n(max). n(0). n(M) :- n(N), N < 500, M is N + 1. top(N) :- n(N).")
    assert list(knowledge.query("n(N)")) == [(500,)]
    assert "bettered since" in str(explain(knowledge, "top(500)"))


def test_a_long_path_is_no_runaway_but_endless_keys_are():
    knowledge = knowledge_of(LEFT + "".join(f"road({n}, {n + 1}, 1).\n" for n in range(60)))
    knowledge.add_text(":- table up(_, min). up(0, 0). up(M, C) :- up(N, C), M is N + 1.")
    knowledge.limits = type(knowledge.limits)(rounds=20)
    assert list(knowledge.query("cost(0, 60, C)")) == [(60,)]
    with pytest.raises(LimitError, match="up/2"):
        knowledge.query("up(N, C)")


def test_stated_facts_compete():
    text = LEFT + ROADS + "cost(a, b, 9). cost(a, c, 2)."
    assert answers(text, "cost(a, Y, C)") == [("a", 3), ("b", 4), ("c", 2), ("d", 4)]
    assert answers(":- table p(_, max). p(a, 1). p(a, 3). p(b, 2). p(b, x).", "p(K, V)") == [("a", 3), ("b", "x")]


@pytest.mark.parametrize("step", ["road(Y, Z, B)", "road(Y, W, B), member(Z, [W])"])
def test_a_helper_in_the_recursion_keeps_no_bettered_row(step):
    text = f"{TABLE}{ROADS}{BASE} cost(X, Z, C) :- via(X, Z, C). via(X, Z, C) :- cost(X, Y, A), {step}, C is A + B."
    assert answers(text, "cost(a, d, _), via(a, d, C)") == [(7,)]


def test_a_term_carries_the_route():
    text = """:- table route(_, _, min).
        route(X, Y, r(C, [Y, X])) :- road(X, Y, C).
        route(X, Z, r(C, [Z|P])) :- route(X, Y, r(A, P)), road(Y, Z, B), C is A + B."""
    assert answers(ROADS + "road(a, d, 10)." + "\n" + text, "route(a, d, r(C, P))") == [(7, "[d, c, b, a]")]


def test_a_given_value_inside_a_tabled_recursion_hides_no_better_one():
    text = """:- table size(_, min).
        size([], 0). size([], 5).
        size([_|T], 1) :- size(T, 5).
        size([_|T], 2) :- size(T, 0)."""
    assert answers(text, "size([a], N)") == [(2,)]


def test_the_proof_is_a_shortest_path_and_a_worse_value_is_shown_the_better():
    knowledge = knowledge_of(LEFT + ROADS)
    proof, failure = str(explain(knowledge, "cost(a, d, 7)")), str(explain(knowledge, "cost(a, c, 7)"))
    assert all(each in proof for each in ("road(a, b, 4)", "road(b, c, 1)", "road(c, d, 2)"))
    assert "road(a, c, 7)" not in proof
    assert "a better one exists" in failure
    assert "cost(a, c, 5)" in failure
    assert "a better one exists" not in str(explain(knowledge, "cost(a, c, 2)"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (":- table p(_, first).", "not first"),
        (":- table p(_, sum).", "not sum"),
        (":- table p(_, lattice(shorter/3)).", "not lattice"),
        (":- table p(_, mni).", "did you mean min"),
        (":- table p(min, max).", "only one argument"),
        (":- table p(_, min). :- table p(_, max).", "already tabled"),
        (":- table p(_, min). :- ordered(p/2).", "cannot be ordered"),
        (":- table p(_, min). 0.5::q(1). p(a, X) :- q(X).", "probabilistic choice"),
        (":- table p(_, max). p(X, V) :- move(X, Y), p(Y, W), V is -W.", "a worse value from a better"),
        (":- table p(_, max). p(X, V) :- q(X, W), V is 1 - W. q(X, W) :- move(X, Y), p(Y, W).", "a worse value"),
        (":- table p(_, max), q(_, min). p(X, V) :- move(X, Y), q(Y, V). q(X, V) :- p(X, V).", "a worse value"),
    ],
)
def test_what_cannot_be_tabled_is_refused(text, message):
    with pytest.raises(ProgramError, match=message) as caught:
        knowledge_of(text)
    assert caught.value.origin


def test_sql_refuses_it():
    with pytest.raises(rl.RulelearnError, match="least value, which has no SQL"):
        goal_sql(knowledge_of(LEFT + ROADS), parse_goal("cost(a, Y, C)"), "duckdb")
