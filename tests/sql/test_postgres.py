"""A real PostgreSQL gives the engine's answers."""

import pytest

from rulelearn.api import open_knowledge
from rulelearn.export.sql import goal_sql
from rulelearn.language.parser import parse_goal
from rulelearn.sources.options import TableOptions
from rulelearn.sql.names import folded
from tests.sql import builtins, databases, messy, windows
from tests.sql.servers import postgres_server

pytestmark = pytest.mark.servers


@pytest.fixture(scope="module")
def database():
    import psycopg

    with (
        postgres_server() as folder,
        psycopg.connect(host=folder, port=5432, user="tester", dbname="postgres", autocommit=True) as connection,
    ):
        connection.execute("SET statement_timeout = '30s'")
        yield connection, "postgres"


def test_corners(database, tmp_path):
    databases.check_corners(*database, tmp_path)


def test_extremes(database, tmp_path):
    databases.check_extremes(*database, tmp_path)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", messy.SPELLERS)
def test_a_column_of_text(database, tmp_path, name, seed):
    databases.check_messy_column(*database, tmp_path, name, seed)


@pytest.mark.parametrize(
    ("declared", "held", "written"),
    [
        ("REAL", ["0.1", "20.3"], ["0.1", "20.3"]),
        ("NUMERIC", ["1250.50", "3"], ["1.250,50", "3"]),
        ("DATE", ["2009-03-29", "1999-01-02"], ["3/29/2009", "1/2/1999"]),
        (
            "TIMESTAMPTZ",
            ["2009-03-29T10:00+09:00", "1999-01-02T00:00Z"],
            ["2009-03-29T10:00+09:00", "1999-01-02T00:00Z"],
        ),
        ("BOOLEAN", ["yes", "no"], ["yes", "no"]),
        ("CHAR(9)", ["AA", "Aa"], ["AA", "Aa"]),
    ],
)
def test_a_typed_column(database, tmp_path, declared, held, written):
    databases.fill_as_text(database[0], held)
    database[0].execute(f"ALTER TABLE t ALTER x TYPE {declared} USING x::{declared}")
    databases.assert_reads_alike(*database, messy.saved(tmp_path / "t.csv", written))


@pytest.mark.parametrize("quote", ["", '"'])
def test_names_with_capitals(database, tmp_path, quote):
    (path := tmp_path / "Sales.csv").write_text("ID,Größe,Unit Price,Order\n1,2,3,4\n", encoding="utf-8")
    table, key, size = (f"{quote}{each}{quote}" for each in ("Sales", "ID", "Größe"))
    database[0].execute(f'CREATE TABLE {table} AS SELECT 1 AS {key}, 2 AS {size}, 3 AS "Unit Price", 4 AS "Order"')
    sql = goal_sql(
        open_knowledge([path], TableOptions()), parse_goal("sales(A, B, C, D)"), "postgres", keeps_case=bool(quote)
    )
    assert database[0].execute(sql).fetchall() == [(1, 2, 3, 4)]
    database[0].execute(f"DROP TABLE {table}")


def test_only_reserved_words_keep_their_case(database):
    words = database[0].execute("SELECT upper(word), catcode IN ('R', 'T') FROM pg_get_keywords()").fetchall()
    assert {word for word, is_reserved in words if (folded(word) == word) != is_reserved} <= {"SYSTEM_USER"}


@pytest.mark.parametrize("seed", range(30))
def test_random_rules_over_random_tables(database, tmp_path, seed):
    databases.check_random_rules(*database, tmp_path, seed)


@pytest.mark.parametrize("seed", range(15))
def test_random_programs(database, seed):
    databases.check_random_program(*database, seed)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("learner", ["rules", "tree", "scorecard"])
def test_learned_models(database, tmp_path, learner, seed):
    databases.check_model(*database, tmp_path, learner, seed)


@pytest.mark.parametrize("seed", range(10))
def test_random_windows(database, tmp_path, seed):
    windows.check_windows(*database, tmp_path, seed)


def test_date_functions(database):
    windows.check_date_functions(*database)


def test_a_scorecard_gives_each_row_of_a_table_with_no_key_once(database, tmp_path):
    windows.check_scorecard(*database, tmp_path)


def test_built_ins_and_functions(database):
    databases.assert_same_answers(*database, [], builtins.FACTS, builtins.goals("postgres"))
