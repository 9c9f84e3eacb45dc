import sqlite3
from contextlib import closing

import duckdb
import pytest

from tests.engine import orders
from tests.sql import databases

ENGINES = pytest.mark.parametrize(("module", "dialect"), [(duckdb, "duckdb"), (sqlite3, "sqlite")])


@ENGINES
def test_a_program_s_moments_are_ordered_by_time(module, dialect):
    with closing(module.connect(":memory:")) as connection:
        databases.assert_same_answers(connection, dialect, [], orders.TIMES, orders.TIME_GOALS)


@ENGINES
def test_a_table_s_moments_are_ordered_against_a_program_s(tmp_path, module, dialect):
    rows = [(1, "2024-05-01T06:00:00"), (2, "2024-05-01T12:00:00"), (3, "2024-05-01T18:00:00")]
    (table := tmp_path / "calls.csv").write_text("id,made\n" + "".join(f"{key},{made}\n" for key, made in rows))
    text = ':- ordered(due/2). due(R, "2024-05-01 12:00") :- calls(R).'
    goals = ['made(R, T), T <= "2024-05-01T21:00+09:00"', "made(R, T), due(R, D), T <= D"]
    with closing(module.connect(":memory:")) as connection:
        connection.execute("CREATE TABLE calls (id INTEGER, made TEXT)")
        connection.executemany("INSERT INTO calls VALUES (?, ?)", rows)
        databases.assert_same_answers(connection, dialect, [table], text, goals)
