"""Known answers, the limits, and faults. `test_builtins_in_swi.py` holds every mode against SWI-Prolog."""

import math
import warnings

import pytest

import rulelearn as rl
from rulelearn.engine.arithmetic import UndefinedError, evaluate
from rulelearn.engine.builtins import SOLVERS
from rulelearn.errors import EvaluationError, LimitError, ProgramError, RulelearnWarning
from rulelearn.language.builtins import BUILTINS
from rulelearn.language.parser import parse_goal
from rulelearn.language.printer import show
from rulelearn.language.syntax import Operation
from scripts import write_builtins_page
from tests.engine.builtin_calls import NUMBERS, OPERATIONS


def answers(goal, program=""):
    kb = rl.load()
    kb.add(program)
    return [row[0] if len(row) == 1 else row for row in kb.query(goal)]


def test_the_table_the_solvers_and_the_page_agree():
    assert {each._replace(name=it.meaning) for each, it in BUILTINS.items()} <= set(SOLVERS)
    assert write_builtins_page.PAGE.read_text(encoding="utf-8") == write_builtins_page.page(), "run the script"


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("append(X, Y, [1, 2])", [("[]", "[1, 2]"), ("[1]", "[2]"), ("[1, 2]", "[]")]),
        ("select(a, L, [b])", ["[a, b]", "[b, a]"]),
        ("permutation([a, b, a], L)", ["[a, a, b]", "[a, b, a]", "[b, a, a]"]),
        ("nth1(I, [a, b, a], a)", [1, 3]),
        ("flatten([[a], [], [[b], c]], L)", ["[a, b, c]"]),
        ("msort([f(10), b, g(a, b), f(9), 2.5, 1], L)", ["[1, 2.5, b, f(9), f(10), g(a, b)]"]),
        ("member(X, [f(10), [10], f(9), [2], z])", ["z", "f(9)", "f(10)", "[2]", "[10]"]),
        ("sort(1, '@>', [p(1, a), p(2, b), p(1, c)], L)", ["[p(2, b), p(1, a)]"]),
        ("between(1, inf, 5), between(1, 10000000000, 7), succ(X, 4), plus(X, Y, 5)", [(3, 2)]),
        ("T =.. [f, a, 1], functor(T, N, A), arg(2, T, X)", [("f(a, 1)", "f", 2, 1)]),
        ("sort(0, @>=, [1, 3, 1], L), compare(<, 1, a), compare(O, b, a), O = (>)", [("[3, 1, 1]", ">")]),
        ("sub_atom(abcab, B, _, _, ab)", [0, 3]),
        ("atom_concat(X, 2, a12), atom_concat(1, 2, 12)", ["a1"]),
        ('split_string("/a b//c/", "/", "", L)', ['["", "a b", "", c, ""]']),
        ('member(_T, ["0x1A", "1e3", " 4", "1."]), atom_number(_T, N)', [26, 1000]),
        ('member(X, [ab, "Ac", ba, 12, f(a)]), re_match("(?i)^a|2", X)', [12, "Ac", "ab"]),
        ('date_time_value(day, "2024-03-01T01:00+09:00", D), day_of_the_week(date(2024, 2, 29), W)', [(29, 4)]),
        ("A is 3 ** 39, B is 2 ^ -1, C is -2 ** 2, D is 2 ^ 3 ^ 2, E is -7 rem 2", [(3**39, 0.5, 4, 512, -1)]),
        ("A is round(-2.5), B is ceiling(2.1), C is gcd(12, 18), D is 2 * pi, E is e", [(-3, 3, 6, math.tau, math.e)]),
        ("A = round(2.5), B = pi, C = abs(-1), D = round(2.5) + 0", [("round(2.5)", "pi", 1, 3)]),
    ],
)
def test_known_answers(goal, expected):
    assert [each[-1] if goal.startswith("member(_") else each for each in answers(goal)] == expected


@pytest.mark.parametrize("goal", ["N is round(X)", "N =\\= floor(X)", "N is (-2) ** X", "N is -(X ^ 2) * (X ^ 2) ^ 3"])
def test_a_function_is_printed_as_it_reads_back(goal):
    parsed = parse_goal(f"p(N, X), {goal}")
    assert parse_goal(show(parsed)).body == parsed.body


@pytest.mark.filterwarnings("ignore::rulelearn.errors.RulelearnWarning")
def test_a_batch_computes_what_one_binding_does():
    kb, numbers = rl.load(), [each if each % 1 else int(each) for each in map(float, NUMBERS)]
    kb.add("".join(f"n({each}). " for each in [*NUMBERS, "a"]))
    for function in OPERATIONS:
        expected = {}
        for operands in ((x, y) for x in numbers for y in numbers):
            try:
                expected[operands] = evaluate(Operation(function.name, operands[: len(function.parameters)]), {})
            except UndefinedError:
                continue
        found = kb.query(f"n(X), n(Y), number(Y), N is {function.signature}")
        assert {(x, y): n for x, y, n in found} == pytest.approx(expected, rel=1e-15), function.signature


def test_a_long_list_is_not_enumerated_where_an_argument_is_bound():
    calls = "reverse(L, R), msort(R, L), nth1(99999, L, X), append(_F, [100000], L), select(7, L, _S), L @< R"
    program = f"p(X, B) :- numlist(1, 100000, L), {calls}, atomic_list_concat(L, T), sub_atom(T, B, _, 0, 100000)."
    assert answers("p(X, B)", program) == [(99999, 488889)]


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("p(X) :- between(1, 10000000000, X).", "between/3 would give more than 10,000,000 answers"),
        ("p(X) :- between(1, inf, X).", "between/3 would give more"),
        ("p(X) :- numlist(1, 20, L), permutation(L, X).", "permutation/2 would give more"),
        ("p(X) :- numlist(1, 10000000000, X).", "a list of more than 1,000,000 items"),
        ("p(a). p(Y) :- p(X), atom_concat(X, X, Y).", "a text of more than 10,000,000 characters"),
        ("p(a). p(Y) :- p(X), atom_concat(X, aaaaaaaaaaaaaaaaaaaa, Y).", "keeps making long lists or texts"),
    ],
)
def test_a_huge_result_is_refused_at_its_literal(program, message):
    with pytest.raises(LimitError, match=message) as raised:
        answers("p(X)", program)
    assert raised.value.origin.column > 1


def test_a_pattern_cannot_run_away():
    assert answers(f're_match("^(a+)+$", {"a" * 5000}b)') == []
    with pytest.raises(EvaluationError, match="is no regular expression"):
        answers('re_match("(a", a)')


@pytest.mark.parametrize("goal", ["succ(9223372036854775807, X)", "X is 2 ** 64", "X is 9 ^ 9 ^ 9 ^ 9"])
def test_overflow_is_an_error(goal):
    with pytest.raises(EvaluationError, match="overflow"):
        answers(goal)


def test_a_wrong_type_warns_once_unless_a_test_excludes_it():
    facts = "v(1). v(a). v(b). "
    with pytest.warns(RulelearnWarning, match="succ/2 is given . for an integer") as caught:
        assert answers("p(Y)", facts + "p(Y) :- v(X), succ(X, Y).") == [2]
    assert len(caught) == 1
    with warnings.catch_warnings(action="error"):
        assert answers("p(Y)", facts + "p(Y) :- v(X), succ(X, Y), integer(X).") == [2]


@pytest.mark.parametrize("goal", ["p(N)", "named(user7, N)", "deep(user7, N)"])
def test_a_number_that_an_earlier_literal_binds_is_read_as_text(goal):
    """Run backwards, `atom_concat` would make the symbol "7", which is no id."""
    program = """name(user7). p(N) :- id(N), atom_concat(user, N, Name), name(Name).
        named(Name, N) :- id(N), atom_concat(user, N, Name).
        deep(Name, N) :- id(N), atom_concat(user, N, Name). deep([Name], N) :- deep(Name, N)."""
    assert answers(goal, program + "".join(f"id({each}). " for each in range(50))) == [7]


def test_a_range_tests_what_an_earlier_literal_binds():
    assert answers("n(X), between(2, 10000000000, X)", "".join(f"n({each}). " for each in range(-50, 3))) == [2]


def test_a_built_in_in_a_window_gets_its_arguments():
    goal = "n(A), N = count { B : n(B), between(2, A, B), B < A }"
    assert answers(goal, "n(1). n(2). n(3). n(4).") == [(1, 0), (2, 0), (3, 1), (4, 2)]


@pytest.mark.parametrize(("goal", "hint"), [("lenght([a], N)", "length/2"), ("nth1(1, [a])", "nth1/3 or nth1/4")])
def test_a_slip_suggests_the_built_in(goal, hint):
    with pytest.raises(ProgramError, match=f"did you mean {hint}"):
        answers(goal)
