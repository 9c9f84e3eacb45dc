"""The expected answers are those of SWI-Prolog, with each list of `findall` sorted."""

import pytest

from rulelearn.errors import LimitError, ParseError, ProgramError, RulelearnWarning
from rulelearn.knowledge.base import Knowledge
from rulelearn.language.parser import parse_program
from rulelearn.language.printer import show, show_program

FACTS = """
n(1). n(2). n(3). even(2). small(1). small(2).
person(ann). person(bo). age(ann, 30). likes(ann, tea). likes(ann, jam). likes(bo, tea). box(f(1)). box(g(2)).
"""
PARTITION = """
part([H|T], P, [H|L], G) :- H =< P, !, part(T, P, L, G).
part([H|T], P, L, [H|G]) :- part(T, P, L, G).
part([], _, [], []).
"""
GRAMMAR = """
sum(V) --> digit(A), (['+'], sum(B), { V is A + B } ; { V = A }).
digit(D) --> [D], { n(D) }.
word --> \\+ [no], ([a] -> [b] ; []).
"""
CASES = [
    ("p(Y) :- findall(X, small(X), L), n(X), member(X, L), Y is X * 2.", "p(Y)", [2, 4]),
    ("p(Age, child) :- Age < 2, !. p(Age, adult).", "n(X), p(X, Y)", [(1, "child"), (2, "adult"), (3, "adult")]),
    (GRAMMAR, "phrase(sum(V), [1, '+', 3])", [4]),
    (GRAMMAR, "member(L, [[a, b, c], [a, c], [no], [c]]), phrase(word, L, [c])", ["[a, b, c]", "[c]"]),
    ("phrase(np, [cat]). p(L) :- phrase(np, L).", "p(L)", ["[cat]"]),
    ("p([X|_], X) :- !. p([_|T], X) :- p(T, X).", "n(X), p([3, 1], X)", [1, 3]),
    ("p(X) :- n(X), (even(X), X > 1 ; X = 1).", "p(X)", [1, 2]),
    ("p(X) :- even(X) ; X = 7.", "p(X)", [2, 7]),
    ("p(X) <- n(X), X<-1+3.", "p(X)", [1]),
    ("p(X) :- n(X), \\+ (even(X), small(X)).", "p(X)", [1, 3]),
    ("p(X) :- n(X), not((even(X) ; X > 2)).", "p(X)", [1]),
    ("p(X) :- n(X), \\+ X = 1, \\+ X > 2, \\+ \\+ n(X).", "p(X)", [2]),
    ("p(X) :- n(X), \\+ (n(Y), Y > X), \\+ (even(Y), Y > X).", "p(X)", [3]),
    ("p(X) :- box(X), X \\= f(_), \\+ box(h(_)).", "p(X)", ["g(2)"]),
    ("p(X, Y) :- f(X, b) = f(a, Y).", "p(X, Y)", [("a", "b")]),
    ("p(X, T) :- [X, 2|T] = [1, _, X].", "p(X, T)", [(1, "[1]")]),
    ("p(X, G) :- n(X), (X > 2 -> G = a ; X > 1 -> G = b ; G = c).", "p(X, G)", [(1, "c"), (2, "b"), (3, "a")]),
    ("p(X) :- n(X), (even(X) -> true).", "p(X)", [2]),
    ("p(X) :- n(X), (even(X) -> fail ; true).", "p(X)", [1, 3]),
    ("p(P, A) :- person(P), (age(P, A) -> true ; A = 0).", "p(P, A)", [("ann", 30), ("bo", 0)]),
    ("p(P, B) :- person(P), (age(P, A) -> B is A + 1 ; B = 0).", "p(P, B)", [("ann", 31), ("bo", 0)]),
    ("p(P) :- person(P), (likes(P, X) -> true ; false).", "p(P)", ["ann", "bo"]),
    ("p(X) :- (likes(ann, X) *-> true ; X = none).", "p(X)", ["jam", "tea"]),
    ("p(X, Y) :- (X = a -> Y = 1 ; X = b, Y = 2).", "p(b, Y)", [2]),
    ("p(X, Y, Z) :- (X >= Y -> Z = X ; Z = Y).", "p(1, 2, Z)", [2]),
    ("p(N, F) :- (N =:= 0 -> F = 1 ; M is N - 1, p(M, G), F is N * G).", "p(5, F)", [120]),
    ("p(X) :- n(X), forall(small(Y), Y =< X), forall(even(Y), n(Y)).", "p(X)", [2, 3]),
    ("p(L) :- findall(X, likes(_, X), L).", "p(L)", ["[jam, tea, tea]"]),
    ("p(L) :- findall(X, (even(X) ; small(X)), L).", "p(L)", ["[1, 2, 2]"]),
    ("p(L) :- findall(Y, (member(X, [1, 1]), Y is X * 2), L).", "p(L)", ["[2, 2]"]),
    ("p(L) :- findall(P-M, (person(P), findall(A, age(P, A), M)), L).", "p(L)", ["[ann-[30], bo-[]]"]),
    ("p(P, N) :- person(P), aggregate_all(count, age(P, _), N).", "p(P, N)", [("ann", 1), ("bo", 0)]),
    ("p(S, M) :- aggregate_all(sum(X * 2), n(X), S), aggregate_all(max(X), n(X), M).", "p(S, M)", [(12, 3)]),
    ("p(L) :- setof(X, P^likes(P, X), L).", "p(L)", ["[jam, tea]"]),
    ("p(P, L) :- bagof(X, likes(P, X), L).", "p(P, L)", [("ann", "[jam, tea]"), ("bo", "[tea]")]),
    ("p(L) :- setof(X, age(bo, X), L).", "p(L)", []),
    ("p(P, A) :- person(P), once(age(P, A)), ignore(age(bo, _)).", "p(P, A)", [("ann", 30)]),
    ("", "n(X), (even(X) ; X > 2)", [2, 3]),
    ("", "findall(X, small(X), L)", ["[1, 2]"]),
    ("forall(a, b). once(c). p(X) :- forall(a, b), once(X).", "p(X)", ["c"]),
    ("true :- n(9). p(X) :- n(X), true.", "p(X)", []),
    ("p(X) :- n(X), X == 2, X \\== 1, X #> 1, 3 #= X + 1.", "p(X)", [2]),
    ("p((a, 1/2, K-V)) :- age(K, V).", "p((_, _, X))", ["ann-30"]),
    ("p(X, Y, X) :- X >= Y, !. p(_, Y, Y).", "n(X), p(X, 2, Z)", [(1, 2), (2, 2), (3, 3)]),
    ("p(0, 1) :- !. p(N, F) :- M is N - 1, p(M, G), F is N * G.", "p(4, F)", [24]),
    (PARTITION, "part([3, 1, 2], 2, L, G)", [("[1, 2]", "[3]")]),
    ("p(X, [X|_]) :- !. p(X, [_|T]) :- p(X, T).", "n(X), p(X, [3, 1])", [1, 3]),
    ("p(a, b, 1) :- !. p(a, c, 2) :- !. p(_, _, 3).", "p(a, c, X)", [2]),
    (
        "p(ann, 1). p(P, A) :- age(P, A), !. p(ann, 2). p(bo, 3).",
        "person(P), p(P, A)",
        [("ann", 1), ("ann", 30), ("bo", 3)],
    ),
    ("p([], 0). p([_|T], N) :- p(T, M), N is M + 1, !.", "p([a, b], N)", [2]),
    ("p(X) :- even(X), !, fail. p(X) :- n(X).", "n(X), p(X)", [1, 3]),
    ("p(X, Y, X, Y) :- X < Y, !. p(X, Y, Y, X).", "p(2, 1, A, B)", [(1, 2)]),
]


def loaded(program):
    knowledge = Knowledge()
    knowledge.add_text(FACTS + program)
    return knowledge


@pytest.mark.parametrize(("program", "goal", "expected"), CASES)
def test_answers(program, goal, expected):
    assert [row if len(row) > 1 else row[0] for row in loaded(program).query(goal)] == expected
    assert parse_program(show_program(parse_program(program))) == parse_program(program)


@pytest.mark.parametrize(
    ("program", "goal", "words"),
    [
        ("p(Y) :- (likes(ann, X) -> Y = X ; Y = none).", "p(Y)", "X could be jam or tea"),
        ("p(P, X) :- likes(P, X), !.", "p(ann, X)", "X could be jam or tea"),
        ("p(X) :- n(X), !.", "p(X)", "p/1 needs its first argument"),
        ("p(red) :- !. p(blue).", "p(X)", "p/1 needs its first argument"),
        ("p(X) :- (n(X) -> small(X)).", "p(X)", "p/1 needs its first argument"),
        ("p(X) :- X == b.", "p(X)", "p/1 needs its first argument"),
        ("p(Z) :- (n(X) ; even(Y)), Z is X + Y.", "p(Z)", "not every branch"),
        ("p(X) :- n(X), \\+ (small(X), p(X)).", "p(X)", "p/1 depends on itself through not"),
        ("p(X) :- n(X), forall(small(Y), p(Y)).", "p(X)", "p/1 depends on itself through forall"),
        ("p(X) :- n(X), (evn(X) ; X = 1).", "p(X)", "did you mean even/1"),
        ("p(X) :- n(X), (Y > 1 ; X = 1).", "p(X)", "nothing binds the variable Y"),
        ("p(L) :- findal(X, n(X), L).", "p(L)", "did you mean findall/3"),
        ("p(G) :- forall(n(_), G).", "p(a)", "cannot be passed in a variable"),
        ("p(K) :- box(P), P = K-V.", "p(K)", "the pair is written"),
        ("p(L) :- findall(Y, n(X), L).", "p(L)", "nothing binds the variable Y"),
    ],
)
def test_what_has_no_one_answer_is_refused(program, goal, words):
    with pytest.raises(ProgramError) as caught:
        loaded(program).query(goal)
    assert words in str(caught.value)
    assert "V0" not in str(caught.value)
    assert caught.value.origin


def test_clauses_are_listed_and_retracted_as_written():
    text = "p(X, Y, X) :- (X > Y ; X = Y), !.\np(_, Y, Y)."
    knowledge = loaded(text)
    [predicate] = set(knowledge.predicates()) - set(loaded("").predicates())
    assert "\n".join(map(show, knowledge.rules(predicate))) == text
    knowledge.retract(parse_program("p(A, B, A) :- (A > B ; A = B), !."))
    assert list(knowledge.query("p(2, 1, Z)")) == [(1,)]


@pytest.mark.parametrize(
    ("program", "goal", "words"),
    [
        ("p(L) :- findall(X, likes(P, X), L), person(P).", "p(L)", "P takes its value from a later literal"),
        ("p(Y) :- n(X), Y = sqr(X).", "p(Y)", "did you mean sqrt"),
        ("p(X, Y, X) :- X >= Y, !. p(_, Y, Y).", "p(3, 1, 1)", "compared only after the cut"),
    ],
)
def test_a_pitfall_is_warned_of(program, goal, words):
    with pytest.warns(RulelearnWarning, match=words):
        loaded(program).query(goal)


def test_what_only_prolog_can_run_is_an_error_of_a_task_only_if_needed(tmp_path):
    (tmp_path / "exs.pl").write_text("pos(f([a], a)).")
    (tmp_path / "bk.pl").write_text(
        ":- use_module(library(clpfd)).\n:- op(700, xfx, likes).\nhead([H|_], H).\n"
        "any(Thing).\nlog(X) :- write(X), nl.\nodd(X, Y) :- X likes Y.\nuses(X) :- odd(X, a).\n"
    )
    knowledge = Knowledge()
    with pytest.warns(RulelearnWarning, match="passed over"):
        knowledge.load(tmp_path)
    assert list(knowledge.query("pos(f(L, X)), head(L, X), any(X)")) == [("[a]", "a")]
    with pytest.raises(ProgramError, match="unexpected likes") as caught:
        knowledge.query("uses(a)")
    assert caught.value.origin.line == 6


def test_a_later_definition_wins_over_forall():
    knowledge = loaded("a. b. p :- forall(a, b).")
    assert len(knowledge.query("p")) == 1
    knowledge.add_text("forall(x, y).")
    assert len(knowledge.query("p")) == 0


def test_many_clauses_with_cuts():
    knowledge = loaded("".join(f"p(X, {each}) :- X < {each}, !." for each in range(40)) + "p(_, none).")
    assert list(knowledge.query("member(X, [3, 35, 50]), p(X, Y)")) == [(3, 4), (35, 36), (50, "none")]


def test_nesting_is_limited_but_a_chain_is_not():
    with pytest.raises(LimitError, match="nested constructs"):
        parse_program("p :- " + "(a ; b, " * 30 + "c" + ")" * 30 + ".")
    chain = " ; ".join(f"X = {each} -> Y = {each * 2}" for each in range(40))
    assert list(loaded(f"p(X, Y) :- ({chain}).").query("p(39, Y)")) == [(78,)]


@pytest.mark.parametrize("argument", ["N - 1", "2 * N", "1 + 2", "N mod 2"])
def test_arithmetic_in_an_argument_is_no_term(argument):
    with pytest.raises(ParseError, match="arithmetic cannot stand"):
        parse_program(f"p(N) :- q(N), r({argument}).")
