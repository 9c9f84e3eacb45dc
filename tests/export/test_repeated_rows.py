"""A table's repeated rows count in SQL and ProbLog as they do in the engine."""

import sqlite3
from contextlib import closing

import duckdb
import pytest

from tests.engine import repeats
from tests.export.test_problog import assert_same_answers, knowledge_of
from tests.sql import databases


@pytest.mark.parametrize("program", repeats.PROGRAMS)
@pytest.mark.parametrize(("module", "dialect"), [(duckdb, "duckdb"), (sqlite3, "sqlite")])
def test_sql(tmp_path, module, dialect, program):
    with closing(module.connect(":memory:")) as connection:
        connection.execute("CREATE TABLE pay (who TEXT, amount INTEGER)")
        connection.executemany("INSERT INTO pay VALUES (?, ?)", repeats.ROWS)
        databases.assert_same_answers(connection, dialect, [repeats.save(tmp_path)], program, repeats.GOALS)


@pytest.mark.parametrize("program", repeats.PROGRAMS)
def test_problog(tmp_path, program):
    rules = "".join(f"q({place}, T) :- {goal}. " for place, goal in enumerate(repeats.GOALS) if "mean" not in goal)
    assert assert_same_answers(knowledge_of(program + rules, repeats.save(tmp_path)), "q(N, T)")
