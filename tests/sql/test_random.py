"""DuckDB and SQLite give the engine's answers. The first seeds always run, and the rest are slow tests."""

import sqlite3
from contextlib import closing
from functools import partial

import duckdb
import pytest

from rulelearn.api import open_knowledge
from rulelearn.export.sql import goal_sql
from rulelearn.language.parser import parse_goal
from rulelearn.sources.options import TableOptions
from rulelearn.sql.operands import InexpressibleError
from tests.effort import quick_then_slow
from tests.sql import builtins, databases, windows


@pytest.fixture(scope="module", params=["duckdb", "sqlite"])
def database(request):
    module = {"duckdb": duckdb, "sqlite": sqlite3}[request.param]
    with closing(module.connect(":memory:")) as connection:
        yield connection, request.param


def test_corners(database, tmp_path):
    databases.check_corners(*database, tmp_path)


def test_a_union_beside_a_recursion_keeps_its_fractions(database):
    text = "e(1, 2). t(X, Y) :- e(X, Y). t(X, Y) :- t(X, Z), e(Z, Y). b(2.5). u(1). u(X) :- b(X)."
    databases.assert_same_answers(*database, [], text, ["u(X), t(1, 2)"])


@pytest.mark.parametrize("seed", quick_then_slow(range(30), 1))
def test_random_rules_over_random_tables(database, tmp_path, seed):
    databases.check_random_rules(*database, tmp_path, seed)


@pytest.mark.parametrize("seed", quick_then_slow(range(15), 0))
def test_random_programs(database, seed):
    databases.check_random_program(*database, seed)


@pytest.mark.parametrize("seed", quick_then_slow(range(2), 0))
@pytest.mark.parametrize("learner", ["rules", "tree", "scorecard"])
def test_learned_models(database, tmp_path, learner, seed):
    databases.check_model(*database, tmp_path, learner, seed)


@pytest.mark.parametrize("seed", quick_then_slow(range(10), 1))
def test_random_windows(database, tmp_path, seed):
    windows.check_windows(*database, tmp_path, seed)


def test_a_window_may_take_its_time_through_a_key_of_several_columns(tmp_path):
    (tmp_path / "orders.csv").write_text("store,number,placed\na,1,10\na,2,20\nb,1,30\n")
    (tmp_path / "lines.csv").write_text("store,number\na,1\na,1\na,2\nb,1\n")
    (tmp_path / "keys.dl").write_text(":- key(orders, [store, number]).")
    order = "lines_store(L, S), lines_number(L, K), orders_store(O, S), orders_number(O, K), orders_placed(O, Day)"
    goal = parse_goal(f"orders_placed(_, Now), N = count {{ L : {order}, Day < Now, Day >= Now - 10 }}")
    sql = goal_sql(open_knowledge([tmp_path, tmp_path / "keys.dl"], TableOptions()), goal, "duckdb")
    with duckdb.connect() as connection:
        for name in ("orders", "lines"):
            connection.execute(f"CREATE TABLE {name} AS FROM read_csv(?)", [str(tmp_path / f"{name}.csv")])
        assert sorted(connection.execute(sql).fetchall()) == [(10, 0), (20, 2), (30, 1)]
    assert "UNBOUNDED PRECEDING" in sql


def test_date_functions(database):
    windows.check_date_functions(*database)


def test_a_scorecard_gives_each_row_of_a_table_with_no_key_once(database, tmp_path):
    windows.check_scorecard(*database, tmp_path)


@pytest.mark.parametrize("helpers", quick_then_slow([0, 70], 1))
def test_twice_the_rows_take_sqlite_twice_the_steps(tmp_path, helpers):
    """It joins at most 64 tables."""
    steps = []
    for size in (100, 200):
        with closing(sqlite3.connect(":memory:")) as connection:
            databases.fill(connection, sales := windows.Sales(0, size))
            sql, expected = windows.exported_scorecard("sqlite", tmp_path, sales, helpers)
            steps.append(ticks := [])
            connection.set_progress_handler(partial(ticks.append, None), 100)
            databases.assert_returns(connection, sql, expected, "a scorecard")
    assert len(steps[1]) < 2.2 * len(steps[0])


def test_built_ins_and_functions(database):
    databases.assert_same_answers(*database, [], builtins.FACTS, builtins.goals(database[1]))


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ("n(X), between(1, X, Y)", "cannot express between/3 with these arguments open"),
        ("t(X), atom_chars(X, L)", "SQL cannot express atom_chars/2"),
        ("t(X), re_match(a, X)", "the SQL of sqlite cannot express re_match/2"),
        ("n(X), atom_length(X, N)", "an argument that holds numbers"),
        ("n(X), N is gcd(X, 2)", "SQL cannot express gcd"),
    ],
)
def test_other_calls_are_refused(goal, message):
    knowledge = open_knowledge([], TableOptions())
    knowledge.add_text("n(1). n(2.5). t(a).")
    with pytest.raises(InexpressibleError, match=message):
        goal_sql(knowledge, parse_goal(goal), "sqlite")
