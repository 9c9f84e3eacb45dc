"""Rules that need their arguments bound, against plain Python."""

import itertools
import pickle
import random

import pytest

import rulelearn as rl
from rulelearn.core.dictionary import Dictionary
from rulelearn.errors import LimitError, ProgramError, RulelearnWarning
from rulelearn.language.parser import parse_goal, parse_program
from rulelearn.language.printer import show

LISTS = """
app([], L, L).
app([H|T], L, [H|R]) :- app(T, L, R).
size([], 0).
size([_|T], N) :- size(T, M), N is M + 1.
nrev([], []).
nrev([H|T], R) :- nrev(T, S), app(S, [H], R).
upto(N, N, [N]).
upto(I, N, [I|T]) :- I < N, J is I + 1, upto(J, N, T).
pick(X, [X|T], T).
pick(X, [H|T], [H|R]) :- pick(X, T, R).
safe(_, [], _).
safe(Q, [A|T], D) :- Q != A + D, Q != A - D, E is D + 1, safe(Q, T, E).
place([], Qs, Qs).
place(Free, Placed, Qs) :- pick(Q, Free, Rest), safe(Q, Placed, 1), place(Rest, [Q|Placed], Qs).
"""


def answers(program, goal, **limits):
    kb = rl.load(**limits)
    kb.add(program)
    return set(kb.query(goal))


def shuffled(program, seed):
    chance, rules = random.Random(seed), parse_program(program)
    chance.shuffle(rules)
    return "\n".join(
        show(type(each)(each.head, tuple(chance.sample(each.body, len(each.body)))) if hasattr(each, "body") else each)
        for each in rules
    )


@pytest.mark.parametrize("seed", range(6))
def test_lists_give_pythons_answers_in_any_order_of_clauses_and_literals(seed):
    program, items = shuffled(LISTS, seed), random.Random(seed).choices(range(9), k=seed)
    assert answers(program, f"nrev({items}, R)") == {(str(items[::-1]),)}
    assert answers(program, f"app(A, B, {items})") == {(str(items[:n]), str(items[n:])) for n in range(seed + 1)}
    assert answers(program, f"size({items}, N)") == {(seed,)}
    boards = itertools.permutations(range(1, 7))
    safe = [b for b in boards if all(abs(b[i] - b[j]) != j - i for i, j in itertools.combinations(range(6), 2))]
    assert answers(program, "place([1, 2, 3, 4, 5, 6], [], Q)") == {(str(list(each)),) for each in safe}


def test_a_left_recursive_grammar_ends():
    program = """
    sum(S0, S, V) :- sum(S0, [plus|S1], A), digit(S1, S, B), V is A + B.
    sum(S0, S, V) :- digit(S0, S, V).
    digit([d(V)|S], S, V).
    """
    assert answers(program, "sum([d(1), plus, d(2), plus, d(4)], [], V)") == {(7,)}


def test_a_recursion_that_counts_down_shares_its_calls():
    program = "fib(0, 0). fib(1, 1). fib(N, F) :- fib(A, X), fib(B, Y), F is X + Y, A is N - 1, B is N - 2, N > 1."
    assert answers(program, "fib(80, F)") == {(23416728348467685,)}


def test_long_lists_and_deep_terms_overflow_no_stack():
    assert answers(LISTS + f"long({list(range(5000))}). n(N) :- long(L), size(L, N).", "n(N)") == {(5000,)}
    program = "peano(0, z). peano(N, s(P)) :- N > 0, M is N - 1, peano(M, P)."
    assert answers(program, "peano(5000, P)") == {("s(" * 5000 + "z" + ")" * 5000,)}


def test_a_join_binds_the_arguments_wherever_it_stands():
    program = "big(X) :- X > 3. n(1). n(5). nat(z). nat(s(N)) :- nat(N). term(s(z)). term(s(a))."
    assert answers(program, "big(X), n(X)") == {(5,)}
    assert answers(program, "nat(X), term(X)") == {("s(z)",)}
    assert answers(program, "not nat(X), term(X)") == {("s(a)",)}


def test_a_term_is_not_its_text():
    assert answers("p(f(b)). p([]). q('f(b)'). q('[]').", "p(X), q(X)") == set()
    assert answers("p(f( 'b' )).", "p(X)") == {("f(b)",)}


@pytest.mark.parametrize("text", ['f(a, [1, -2.5|g("A b")])', '[[], [[]], "[]"]', "'a b'(c)"])
def test_a_term_keeps_its_text_and_its_parts(text):
    [term] = parse_goal(f"p({text})").body[0].terms
    first, second = Dictionary(), Dictionary()
    cell = first.cell(first.encode(term))
    rebuilt = second.decode(second.build((cell[0], *(second.encode(first.decode(each)) for each in cell[1:]))))
    assert show(rebuilt) == text
    assert rebuilt.arguments == term.arguments
    assert pickle.loads(pickle.dumps(rebuilt)) == term


@pytest.mark.parametrize(
    ("program", "goal"),
    [
        ("nat(z). nat(s(N)) :- nat(N).", "nat(X)"),
        ("nat(z). nat(n(A, B)) :- nat(A), nat(B).", "nat(X)"),
        ("nat(N) :- M is N + 1, nat(M).", "nat(1)"),
    ],
)
def test_an_endless_recursion_is_stopped_and_named(program, goal):
    with pytest.raises(LimitError, match="nat/1"):
        answers(program, goal, max_work=50_000)


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ("size(L, 2)", "size/2 needs its first argument bound"),
        ("app([1], X, Y)", "app/3 needs its second argument bound"),
        ("not size(_, 2)", "size/2 needs its first argument bound"),
        ("N = count { L : size(L, 2) }", "size/2 needs its first argument bound"),
        ("bad(1)", "length/2 needs its first argument bound"),
        ("X = f(_)", "cannot be built"),
    ],
)
def test_an_open_argument_is_named(goal, message):
    with pytest.raises(ProgramError, match=message):
        answers(LISTS + "bad(N) :- length(_, N).", goal)


def test_a_guard_excuses_a_fault_wherever_it_stands():
    program = "inverses([], []). inverses([X|T], [Y|R]) :- Y is 1 / X, inverses(T, R){}. ok(2)."
    assert answers(program.format(", ok(X)"), "inverses([2, 0], L)") == set()
    with pytest.warns(RulelearnWarning, match="division by zero"):
        assert answers(program.format(""), "inverses([2, 0], L)") == set()


def test_terms_have_the_standard_order_and_no_other():
    program = "p([9]). p([10]). rising([]). rising([H|T]) :- [H] < T, rising(T)."
    assert answers(program, "L = min { X : p(X) }") == {("[9]",)}
    for goal in ("p(X), p(Y), X < Y", "rising([1, 2])"):
        with pytest.warns(RulelearnWarning, match="orders a term"):
            assert answers(program, goal) == set()


def test_a_habit_from_prolog_gets_advice_before_a_near_name():
    with pytest.raises(ProgramError, match="cannot be passed"):
        answers("p(1).", "maplist(succ, [1], L)")


def test_tables_follow_an_edit():
    kb = rl.load()
    kb.add("all([]). all([H|T]) :- good(H), all(T). good(a).")
    assert not kb.query("all([a, b])")
    kb.add("good(b).")
    assert kb.query("all([a, b])")


@pytest.mark.parametrize("program", ["likes(Ann, tea).", "above(X, Y) :- on(X, Z)."])
def test_a_slip_is_still_refused_as_it_loads(program):
    with pytest.raises(ProgramError, match="variable"):
        rl.load().add(program)
