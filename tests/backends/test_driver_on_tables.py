"""Rules over tables that the engine reads itself."""

import random
import warnings

import pytest

from rulelearn.backends.connecting import connect
from rulelearn.backends.driver import Driver
from rulelearn.backends.tables import TableOpener
from rulelearn.errors import RulelearnWarning
from rulelearn.knowledge import Knowledge
from tests.backends.answers import select
from tests.engine import orders, repeats
from tests.engine.tables import RandomDatabase, RandomRules
from tests.sql import windows
from tests.sql.databases import CORNERS


def assert_same_answers(url, source, text, goals):
    with connect(url) as connection, warnings.catch_warnings(action="ignore", category=RulelearnWarning):
        local, remote = Knowledge(), TableOpener(connection).open([source])
        local.load(source)
        for knowledge in (local, remote):
            knowledge.add_text(text)
        driver = Driver(connection, remote)
        for goal in goals:
            found, expected = (
                sorted(map(_rounded, each)) for each in (driver.values(select(driver, goal)), local.query(goal))
            )
            assert found == expected, f"{goal} in\n{text}"


def _rounded(row):
    """The last digit of a sum depends on the order of its terms."""
    return [(True, each) if isinstance(each, str) else (False, float(f"{each:.12g}")) for each in row]


def test_a_recursion_over_a_mixed_column(engine_url, tmp_path):
    (source := tmp_path / "edge.csv").write_text("from,to\n1,2\n2,x\nx,2.50\n2.5,\n")
    text = 'edge(x, "1"). path(X, Y) :- edge(X, Y). path(X, Y) :- path(X, Z), path(Z, Y).'
    assert_same_answers(engine_url, source, text, ["path(X, Y)"])


@pytest.mark.slow
def test_corners(tmp_path):
    assert_same_answers("duckdb::memory:", RandomDatabase(0, size=20).save(tmp_path), "", CORNERS)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_random_rules(tmp_path, seed):
    rules = RandomRules(seed)
    assert_same_answers("duckdb::memory:", RandomDatabase(seed).save(tmp_path), rules.text, rules.goals)


@pytest.mark.slow
def test_random_windows(tmp_path):
    chance = random.Random(1)
    goals = [*windows.PARTS, *(windows.random_goal(chance) for _ in range(8))]
    assert_same_answers("duckdb::memory:", windows.Sales(1).save(tmp_path), windows.FACTS + windows.TIERS, goals)


@pytest.mark.parametrize("program", repeats.PROGRAMS, ids=["alone", "added to"])
def test_repeated_rows_each_count(engine_url, tmp_path, program):
    assert_same_answers(engine_url, repeats.save(tmp_path), program, repeats.GOALS)


def test_large_integers_beside_gaps_and_words_are_exact(engine_url, tmp_path):
    rows = "".join(f"{place},{each},{each}\n" for place, each in enumerate(orders.WHOLE))
    (source := tmp_path / "t.csv").write_text(f"id,gapped,worded\n{rows}99,,pending\n")
    with connect(engine_url) as connection, warnings.catch_warnings(action="ignore", category=RulelearnWarning):
        knowledge = TableOpener(connection).open([source])
        knowledge.add_text("g(X) :- t(_, X, _). w(X) :- worded(_, X).")
        driver = Driver(connection, knowledge)
        for body in ("t(_, X, _)", "t(_, _, X)", "g(X)", "w(X)"):
            found = driver.values(select(driver, f"{body}, X > {2**53}"))
            assert sorted(found) == [(each,) for each in orders.WHOLE if each > 2**53], body
            assert list(driver.values(select(driver, f"S = sum {{ X : {body} }}"))) == [(sum(orders.WHOLE),)], body
