"""An engine gives the embedded engine's answers. Spark runs only the tests that take `engine_url`."""

import random
import warnings

import pytest
import sqlglot

from rulelearn.backends import fixpoint
from rulelearn.backends.connecting import connect
from rulelearn.backends.driver import Driver
from rulelearn.backends.strata import Plan
from rulelearn.engine.limits import Limits
from rulelearn.errors import EvaluationError, LimitError, RulelearnError, RulelearnWarning
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Predicate
from tests.backends.answers import select
from tests.engine import orders
from tests.engine.programs import RandomProgram
from tests.engine.recursions import BOUNDED, RUNAWAY

ROADS = "road(a, b). road(b, c). road(c, a). road(c, d). town(a). town(d). town(e). "
REACH = "reach(X, Y) :- road(X, Y). reach(X, Y) :- reach(X, Z), reach(Z, Y). "
MIXED = """v(a, 2). v(b, "2"). v(c, 2.5). v(d, "2.5"). v(e, "'2"). v(f, ""). v(g, 1e-7). v(h, "2024-03-01"). """
CASES = {
    "non-linear": (ROADS + REACH, ["reach(X, Y)", "reach(d, a)", "town(T), not reach(a, T)"]),
    "mutual": ("even(0). odd(Y) :- even(X), X < 3, Y = X + 1. even(Y) :- odd(X), Y = X + 1.", ["even(X)", "odd(3)"]),
    "aggregates": (
        "shop(n). shop(s). sale(n, 1, 4). sale(n, 2, 4). sale(n, 3, 0.5).",
        [f"shop(S), T = {each} {{ V, I : sale(S, I, V) }}" for each in ["count", "sum", "mean", "min"]],
    ),
    "ordered": (
        ':- ordered(size/2). n(1). n(5). n(9). size(X, big) :- n(X), X > 7. size(5, 5). size(X, "5") :- n(X).',
        ["size(X, Y)", "size(X, 5)"],
    ),
    "mixed": (
        MIXED + 'n(2). s("2").',
        ["v(K, X)", "v(K, X), n(X)", "v(K, X), not s(X)", "v(K, X), v(L, Y), X < Y", "v(K, X), Y = X * 2"],
    ),
}
MORE_CASES = {
    "mixed aggregates": (
        MIXED,
        [
            *(f"T = {each} {{ X : v(_, X), X != 1e-7 }}" for each in ["count", "sum", "mean", "min", "max"]),
            "v(K, _), T = max { X : v(L, X), L >= K }",
            "v(_, X), D = days(X)",
            *(f"v(K, X), X {each}" for each in ["= 0.0000001", '>= "2"', "> 2", '!= "2"']),
        ],
    ),
    "kinds that widen": ("n(8). n(Y) :- n(X), X > 1, Y = X / 4. n(small) :- n(X), X < 1.", ["n(X)"]),
    "no arguments": ("t(9). hot :- t(T), T > 5. calm :- not hot. a :- b. b :- a. b :- hot.", ["hot", "calm", "a"]),
    "no rows": (":- dynamic no/1. u(a). loop(X) :- loop(X).", ["u(X), not no(X)", "no(X)", "loop(X)"]),
    "one type of number": ("a(2). b(2.0). b(-0.0). b(0.1). b(1e30).", ["a(X), b(X)", "b(X)", "b(X), Y = X * 3"]),
    "large integers": ("n(9007199254740993). n(-9223372036854775808).", ["n(X), Y = X + 2"]),
    "no result": ("box(12, 4). box(5, 0).", [f"box(N, D), Q = N {each} D" for each in ["/", "//", "mod"]]),
    "dates": ('on("2024-02-28"). on("2024-13-45"). on("2024-03-01 06:00").', ["on(X), D = days(X)"]),
    "moments": (orders.TIMES, orders.TIME_GOALS),
    "moments among numbers": (orders.TIMES + "at(3).", orders.TIME_GOALS),
    "integers past 2^53": (orders.LARGE, orders.LARGE_GOALS),
    "names": (r"""p("it's", "a\\b"). p("--", "%"). p(é, null).""", ["p(Xs, XS)", "p(X, null)"]),
}


@pytest.fixture
def connection(engine_url):
    with connect(engine_url) as opened:
        yield opened


@pytest.fixture(scope="module")
def duckdb():
    with connect("duckdb::memory:") as opened:
        yield opened


def driver_of(connection, text):
    knowledge = Knowledge()
    with warnings.catch_warnings(action="ignore", category=RulelearnWarning):
        knowledge.add_text(text)
    return Driver(connection, knowledge)


def assert_same_answers(connection, text, goals):
    """By repr, which tells 2 from 2.0."""
    with driver_of(connection, text) as driver:
        for goal in goals:
            with warnings.catch_warnings(action="ignore", category=RulelearnWarning):
                expected = sorted(map(repr, driver.knowledge.query(goal)))
            assert sorted(map(repr, driver.values(select(driver, goal)))) == expected, f"{goal} in\n{text}"


def tables_in(duckdb):
    return len(list(duckdb.rows(sqlglot.parse_one("SELECT * FROM duckdb_tables()"))))


def check_random_program(connection, program):
    goals = [program.written(name, terms) for name in [*program.arities][4:] for terms in program.goals(name)]
    assert_same_answers(connection, program.text, goals if connection.dialect == "duckdb" else goals[-1:])


@pytest.mark.parametrize("case", CASES)
def test_the_language(connection, case):
    assert_same_answers(connection, *CASES[case])


@pytest.mark.parametrize("case", MORE_CASES)
def test_corners_of_the_language(connection, case):
    assert_same_answers(connection, *MORE_CASES[case])


@pytest.mark.parametrize("seed", [0])
def test_random_programs(connection, seed):
    check_random_program(connection, RandomProgram(seed))


class MixedProgram(RandomProgram):
    def fact(self, name):
        self.constants = [0, 1, 2.5, '"1"', "a"]
        return super().fact(name)


@pytest.mark.slow
@pytest.mark.parametrize("kind", [RandomProgram, MixedProgram])
@pytest.mark.parametrize("seed", range(1, 13))
def test_more_random_programs(connection, kind, seed):
    check_random_program(connection, kind(seed))


def test_many_facts_are_sent_in_parts(duckdb, monkeypatch):
    monkeypatch.setattr(fixpoint, "_FACTS_A_STATEMENT", 7)
    values = [*random.Random(0).choices(range(40), k=50), 0.5, "last"]
    assert_same_answers(duckdb, " ".join(f"n({each})." for each in values) + "n(X) :- m(X). m(0.5).", ["n(X)"])


def test_overflow_is_an_error(connection):
    driver = driver_of(connection, "n(9223372036854775807). next(Y) :- n(X), Y = X + 1.")
    with pytest.raises(EvaluationError, match="overflow in a rule for next/1"):
        select(driver, "next(Y)")


@pytest.mark.parametrize("goal", ["n(X), Y = X * 1e308", "S = sum { X : n(X) }"])
def test_overflow_in_a_goal_is_an_error(duckdb, goal):
    with driver_of(duckdb, "n(9223372036854775807). n(2).") as driver, pytest.raises(EvaluationError, match="overflow"):
        list(driver.values(select(driver, goal)))


def test_only_a_recursion_that_invents_numbers_has_a_limit_on_rounds(duckdb):
    with driver_of(duckdb, ROADS + REACH + "n(0). n(Y) :- n(X), Y = X + 1.") as driver:
        driver.knowledge.limits = Limits(rounds=1)
        with pytest.raises(LimitError, match="n/1 is still inventing numbers after 1 round"):
            select(driver, "n(X)")
        assert tables_in(duckdb) == 0
        assert len(list(driver.values(select(driver, "reach(X, Y)")))) == 12


def test_tables_go_once_they_have_been_read(duckdb):
    with driver_of(duckdb, ROADS + REACH + "far(T) :- town(T), not reach(a, T).") as driver:
        assert list(driver.values(select(driver, "far(T)"))) == [("e",)]
        assert tables_in(duckdb) == 1
        assert len(list(driver.values(select(driver, "reach(X, Y)")))) == 12
    assert tables_in(duckdb) == 0


def test_spark_is_refused_a_subquery_that_looks_two_levels_out():
    knowledge = Knowledge()
    knowledge.add_text(
        "n(1). n(2). joined(X, N) :- n(X), N = count { Y : n(Y), not e(X, Y) }. e(1, 2). "
        "summed(Z, N) :- n(X), Z = X + 1, N = count { Y : n(Y), not e(Z, Y) }."
    )
    Plan(knowledge, "spark").need([Predicate("joined", 2).open_atom])
    with pytest.raises(RulelearnError, match="Spark cannot take a calculated value"):
        Plan(knowledge, "spark").need([Predicate("summed", 2).open_atom])


def test_a_large_integer_is_not_rounded_to_stand_among_fractions(connection):
    text = "id(9007199254740993). id(7). size(0.5). any(X) :- id(X). any(X) :- size(X)."
    with driver_of(connection, text) as driver, pytest.raises(RulelearnError, match="any/1 has an integer past 2"):
        select(driver, "any(X)")
    assert_same_answers(connection, text.replace("id(X).", "id(X), X < 10."), ["any(X)"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0.5::last(a).", "no probabilities"),
        ("last(X) :- raod(X, _).", "nothing defines raod/2"),
        ("last(9007199254740993). last(0.5).", "would round it"),
        ('last("a\0b").', "NUL"),
    ],
)
def test_a_refusal_comes_before_any_work(duckdb, text, message):
    driver = driver_of(duckdb, ROADS + REACH + text + " top(X) :- reach(X, _), last(X).")
    with pytest.raises(RulelearnError, match=message):
        driver.check([Predicate("top", 1).open_atom])
    assert tables_in(duckdb) == 0


@pytest.mark.parametrize("case", RUNAWAY)
def test_a_recursion_that_nothing_bounds_is_stopped_at_its_rule(duckdb, case):
    with driver_of(duckdb, RUNAWAY[case]) as driver:
        driver.knowledge.limits = Limits(work=200_000)
        with pytest.raises(LimitError, match=r"nothing bounds them\n  <text>:2"):
            select(driver, "n(X)")
    assert tables_in(duckdb) == 0


@pytest.mark.slow
def test_counting_without_end_is_stopped_by_default(connection):
    with driver_of(connection, RUNAWAY["counting"]) as driver, pytest.raises(LimitError, match="nothing bounds them"):
        select(driver, "n(X)")


@pytest.mark.parametrize("case", ["adding", "paths"])
def test_a_recursion_that_ends_may_take_any_amount_of_work(duckdb, case):
    text, numbers = BOUNDED[case]
    with driver_of(duckdb, text) as driver:
        driver.knowledge.limits = Limits(work=1)
        assert sorted(driver.values(select(driver, "n(X)"))) == [(each,) for each in numbers]
    assert tables_in(duckdb) == 0
