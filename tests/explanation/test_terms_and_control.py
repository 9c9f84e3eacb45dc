"""Explanations of programs with terms and control, which show only what was written."""

import json
import re

import pytest

import rulelearn as rl

PROGRAM = r"""
app([], L, L).
app([H|T], L, [H|R]) :- app(T, L, R).
first([X|_], X).
upto(0, []).
upto(N, [N|T]) :- N \= 0, M is N - 1, upto(M, T).
n(1). n(2). n(4). even(2). even(4). mark(ann, 71). needs(c, a). needs(c, b). done(a). e(1, 2). e(2, 1).
chosen(X) :- n(X), (even(X), X > 2 ; X = 1).
other(X) :- n(X), \+ (even(X), X < 3).
score(P, S) :- (mark(P, M) -> S = M ; S = 0).
ready(T) :- forall(needs(T, U), done(U)).
path(X, Y) :- e(X, Z), path(Z, Y) ; e(X, Y).
sign(X, S) :- X < 0, !, S = minus.
sign(0, S) :- !, S = zero.
sign(_, plus).
"""
TREES = {
    "app([1], [2], L)": ["app([1], [2], [1, 2])", "app([], [2], [2])"],
    "first([1, 2], X)": ["first([1, 2], 1)"],
    "first([], X)": ["first([], X) does not hold"],
    "app([1], [2], [1, 3])": [
        "app([1], [2], [1, 3]) does not hold",
        "app([H|T], L, [H|R]) :- app(T, L, R).",
        "needs app([], [2], [3])",
    ],
    "member(2, [1, 2])": ["member(2, [1, 2])"],
    "chosen(4)": ["chosen(4)", "n(4)", "(even(4), 4 > 2 ; 4 = 1)", "even(4)", "4 > 2"],
    "(even(1), n(1) ; n(7))": [
        "(even(1), n(1) ; n(7)) does not hold",
        *("even(1), n(1)", "n(1)", "needs even(1)"),
        *("n(7)", "needs n(7)"),
    ],
    "other(2)": [
        "other(2) does not hold",
        "other(X) :- n(X), not (even(X), X < 3).",
        *("n(2)", "needs not (even(2), 2 < 3)", "even(2)", "2 < 3"),
    ],
    "score(ann, S)": ["score(ann, 71)", "(mark(ann, M) -> 71 = M ; 71 = 0)", "mark(ann, 71)", "71 = 71"],
    "ready(c)": [
        "ready(c) does not hold",
        "ready(T) :- forall(needs(T, U), done(U)).",
        *("needs forall(needs(c, U), done(U))", "needs(c, b)", "needs done(b)"),
    ],
    "path(1, 2)": ["path(1, 2)", "(e(1, Z), path(Z, 2) ; e(1, 2))", "e(1, 2)"],
    "findall(X, even(X), L)": ["findall(X, even(X), [2, 4])", "2", "even(2)", "4", "even(4)"],
}


@pytest.fixture(scope="module")
def kb():
    kb = rl.load()
    kb.add(PROGRAM)
    return kb


def steps(explanation):
    return [re.sub(r"^[ │├└─]*| +%.*", "", line) for line in str(explanation).splitlines()]


@pytest.mark.parametrize("goal", TREES)
def test_the_tree(kb, goal):
    assert steps(kb.why(goal)) == TREES[goal]


def test_a_cut_that_overrules_is_named(kb):
    shown = steps(kb.why("sign(-1, plus)"))
    assert shown[-2:] == ["needs not to be cut off by sign(X, S) :- X < 0, !, S = minus.", "-1 < 0"]


def test_a_recursion_is_not_tried_past_the_guard_that_ends_it(kb):
    shown = steps(kb.why("upto(0, [0])"))
    assert shown[-1] == "needs N != 0"
    assert not any("upto(-1" in each for each in shown)


def test_a_long_list_is_abridged_in_the_tree_and_whole_in_json(kb):
    explanation = kb.why("upto(300, L)", depth=2)
    assert steps(explanation)[0] == "upto(300, [300, 299, 298, 297, 296, 295, ... 294 more])"
    assert json.loads(explanation.to_json())["steps"][0]["text"] == f"upto(300, {list(range(300, 0, -1))})"
