"""Terms, rules that need arguments and control constructs, in exported SQL and on an engine."""

import sqlite3

import duckdb
import pytest

import rulelearn as rl
from rulelearn.api import open_knowledge
from rulelearn.export.sql import goal_sql
from rulelearn.language.parser import parse_goal
from rulelearn.sources.options import TableOptions
from rulelearn.sql.operands import InexpressibleError

PROGRAM = """
n(1). n(2). n(3). n(4). even(2). even(4). edge(1, 2). edge(2, 3). edge(3, 1). edge(3, 4).
next(X, Y) :- Y = X + 1.
larger(X, Y, X) :- X >= Y.
larger(X, Y, Y) :- X < Y.
twice(0, 7).
twice(X, Z) :- next(X, Y), next(Y, Z).
small(X) :- X < 3.
any(_, X) :- even(X).
steps(1, 0).
steps(Y, M) :- steps(X, N), edge(X, Y), N < 5, next(N, M), not small(Y).
steps(Y, M) :- steps(X, N), edge(X, Y), N < 2, larger(N, Y, M).
:- ordered(size/2).
size(X, low) :- n(X), small(X).
size(X, high) :- n(X).
p(f(b)). p([1, 2]). p(a). q("f(b)"). q([1, 2]). q(a).
either(X) :- n(X), (even(X), X > 2 ; X = 1).
other(X) :- n(X), \\+ (even(X), X < 3).
grade(X, G) :- n(X), (X >= 4 -> G = a ; X >= 2 -> G = b ; G = f).
half(2, 1). half(4, 2).
halved(X, H) :- n(X), (half(X, Y) -> H = Y ; H = 0).
onward(X, H) :- n(X), (edge(X, Y) -> H = Y ; H = 0).
rising(X) :- n(X), forall(edge(X, Y), Y > X).
path(X, Y) :- edge(X, Y) ; edge(X, Z), \\+ (even(Z), Z > 2), path(Z, Y).
sign(X, S) :- X < 2, !, S = low.
sign(2, S) :- !, S = two.
sign(_, high).
first([X|_], X).
down(0).
down(N) :- N > 0, M = N - 1, down(M).
"""
GOALS = [
    "n(X), twice(X, Z)",
    "twice(0, Z)",
    "larger(X, Y, Z), n(X), even(Y)",
    "n(X), not small(X)",
    "any(5, X)",
    "steps(X, N)",
    "size(X, S)",
    "n(X), S = sum { Z : n(Y), larger(X, Y, Z) }, C = count { Y : n(Y), not small(Y), Y > X }",
    *("either(X)", "other(X)", "grade(X, G)", "halved(X, H)", "rising(X)", "path(X, Y)", "n(X), sign(X, S)"),
    "n(X), (small(X) ; X = 4), \\+ (edge(X, Y), even(Y), Y > 2)",
    "n(X), (edge(X, Y) *-> true ; Y = 0)",
    "aggregate_all(max(X), (even(X) ; edge(X, _)), M)",
    "member(X, [1, 4, 4, 9]), \\+ member(X, [9]), (member(X, [1]) ; X > 5 ; even(X))",
    "p(X), member(X, [f(b), c])",
    "p(X), q(X)",
    "p(X), not q(X)",
    "p(X), X != f(b)",
    "q(f(b))",
    "N = count { X : p(X) }",
]
REFUSED = {
    "p(L), first(L, X)": ("take one apart", "first([X|_], X)."),
    "n(X), down(X)": ("down/1, as it is recursive", "down(N) :- N > 0"),
    "onward(X, H)": ("several solutions", "onward(X, H) :-"),
    "findall(X, n(X), L)": ("in a list", "findall(X, n(X), L)"),
    "p(X), X > a": ("only test terms for equality", "p(X), X > a"),
}


def exported(goal, dialect):
    knowledge = open_knowledge([], TableOptions())
    knowledge.add_text(PROGRAM)
    return goal_sql(knowledge, parse_goal(goal), dialect)


@pytest.fixture(scope="module")
def engines():
    embedded, remote = rl.load(), rl.load(engine="duckdb::memory:")
    for each in (embedded, remote):
        each.add(PROGRAM)
    yield embedded, remote
    remote.close()


@pytest.mark.parametrize("goal", GOALS)
def test_sql_gives_the_engines_answers(goal, engines):
    embedded, remote = engines
    expected = sorted(embedded.query(goal), key=repr)
    assert sorted(remote.query(goal), key=repr) == expected
    for dialect, module in (("sqlite", sqlite3), ("duckdb", duckdb)):
        connection = module.connect(":memory:")
        assert sorted(connection.execute(exported(goal, dialect)).fetchall(), key=repr) == expected
        connection.close()


@pytest.mark.parametrize("goal", REFUSED)
def test_what_sql_cannot_do_is_refused_with_its_rule(goal):
    with pytest.raises(InexpressibleError) as refusal:
        exported(goal, "sqlite")
    assert all(each in str(refusal.value) for each in REFUSED[goal])
