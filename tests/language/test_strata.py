import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulelearn.language.parser import parse_program
from rulelearn.language.strata import Dependencies
from rulelearn.language.syntax import Atom, Predicate, Rule

NAMES = "abcde"
P = {name: Predicate(name, 0) for name in NAMES}


@given(st.lists(st.tuples(st.sampled_from(NAMES), st.sampled_from(NAMES)), max_size=9))
def test_the_graph_agrees_with_a_brute_force_closure(edges):
    graph = Dependencies(Rule(Atom(head), (Atom(used),)) for head, used in edges)
    reach = {(P[a], P[b]) for a, b in edges}
    for _ in NAMES:
        reach |= {(a, d) for a, b in reach for c, d in reach if b == c}
    for p in P.values():
        below, above = {p} | {b for a, b in reach if a == p}, {p} | {a for a, b in reach if b == p}
        order = graph.needed([p])
        assert (set(order), graph.dependents([p])) == (below, above)
        assert graph.stratum(p) == tuple(sorted(below & above))
        assert graph.is_recursive(p) == ((p, p) in reach)
        assert all(order.index(b) < order.index(a) for a, b in reach if a in below and (b, a) not in reach)


@pytest.mark.parametrize(
    ("program", "extra", "words"),
    [
        ("a :- b, not b. b :- a.", {}, "a/0 -> not b/0 -> a/0"),
        ("a :- 1 = count { 1 : a }.", {}, "through count"),
        ("a :- b.", {P["b"]: [P["a"]]}, "through a model"),
        ("e :- a. a :- e.", {}, "e/0 is ordered"),
    ],
)
def test_a_cycle_without_a_meaning_is_refused(program, extra, words):
    [error] = Dependencies(parse_program(program), extra).cycles([P["e"]])
    assert words in str(error)


def test_a_long_chain_needs_no_recursion():
    graph = Dependencies(Rule(Atom(f"p{k + 1}"), (Atom(f"p{k}"),)) for k in range(10_000))
    assert [each.name for each in graph.needed([Predicate("p10000", 0)])] == [f"p{k}" for k in range(10_001)]
