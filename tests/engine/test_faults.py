from itertools import permutations

import pytest

import rulelearn as rl


def kb_of(text, **limits):
    kb = rl.load(**limits)
    kb.add(text)
    return kb


@pytest.mark.parametrize("body", list(permutations(["pair(N, D)", "Q = N / D", "allowed(D, K)", "K > 0"])))
def test_a_binding_that_another_literal_excludes_draws_no_warning(body):
    kb = kb_of(f"pair(6, 3). pair(1, 0). allowed(3, 1). allowed(0, 0). allowed(0, -1). q(Q) :- {', '.join(body)}.")
    assert list(kb.query("q(Q)")) == [(2,)]


def test_a_rule_warns_once_and_shows_the_values():
    kb = kb_of("pair(6, 3). pair(1, 0). pair(2, 0).\nq(N, Q) :- pair(N, D), Q = N / D.")
    with pytest.warns(rl.RulelearnWarning, match=r"1 / 0 is a division by zero\n  <text>:2") as caught:
        answers = [list(kb.query(goal)) for goal in ("q(1, Q)", "q(N, Q)")]
    assert (answers, len(caught)) == ([[], [(6, 2)]], 1)


def test_overflow_is_an_error_unless_it_is_guarded():
    kb = kb_of("n(1). n(9223372036854775807). ok(Y) :- n(X), Y = X + X, X < 9. bad(Y) :- n(X), Y = X + X.")
    assert list(kb.query("ok(Y)")) == [(2,)]
    for goal in ("bad(Y)", "S = sum { X : n(X) }"):
        with pytest.raises(rl.RulelearnError, match="overflow"):
            kb.query(goal)


def test_aggregates_are_exact_and_order_symbols():
    kb = kb_of('n(9007199254740993). n(2). day("2024-03-01"). day("2023-12-31").')
    goal = "S = sum { X : n(X) }, M = max { D : day(D) }"
    assert list(kb.query(goal)) == [(9007199254740995, "2024-03-01")]


def test_a_sum_warns_of_a_symbol():
    with pytest.warns(rl.RulelearnWarning, match="the symbol unknown"):
        assert list(kb_of("n(1). n(unknown). n(4).").query("S = sum { X : n(X) }")) == [(5,)]


def test_a_runaway_recursion_names_its_rule_and_never_gives_a_partial_answer():
    kb = kb_of("n(a, 0).\nn(K, Y) :- n(K, X), Y = X + 1.", max_rounds=50)
    for goal in ("n(K, X)", "n(a, X)", "n(a, X)"):
        with pytest.raises(rl.RulelearnError, match=r"n/2 is still inventing numbers after 50 rounds\n  <text>:2"):
            kb.query(goal)


def test_a_recursion_that_invents_nothing_has_no_limit_on_rounds():
    edges = "".join(f"edge({n}, {n + 1}). " for n in range(60))
    assert len(kb_of(edges + "at(0). at(Y) :- at(X), edge(X, Y).", max_rounds=5).query("at(X)")) == 61


def test_a_rule_past_the_memory_limit_is_named():
    numbers = "".join(f"n({n}). " for n in range(2000))
    kb = kb_of(numbers + "\nall(A, B, C) :- n(A), n(B), n(C).", max_memory=1 << 20)
    with pytest.raises(rl.RulelearnError, match=r"all/3 needs more memory.*\n  <text>:2"):
        kb.query("all(A, B, C)")
    assert len(kb.query("n(A)")) == 2000
