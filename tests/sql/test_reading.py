"""An exported query reads the table as the user has it: all text, or typed by a loader."""

import sqlite3
from contextlib import closing

import duckdb
import pytest

import rulelearn as rl
from rulelearn.api import open_knowledge
from rulelearn.export.sql import goal_sql, model_sql
from rulelearn.language.parser import parse_goal
from rulelearn.models.model import SavedModel
from rulelearn.sources.options import TableOptions
from rulelearn.sql.operands import InexpressibleError
from tests.effort import quick_then_slow
from tests.sql import databases, messy


@pytest.fixture(scope="module", params=["duckdb", "sqlite"])
def database(request):
    module = {"duckdb": duckdb, "sqlite": sqlite3}[request.param]
    with closing(module.connect(":memory:")) as connection:
        yield connection, request.param


def exported(path, goal, dialect, **options):
    return goal_sql(open_knowledge([path], TableOptions.parse(options)), parse_goal(goal), dialect)


@pytest.mark.parametrize("database", quick_then_slow(["sqlite", "duckdb"], 1), indirect=True)
@pytest.mark.parametrize("seed", quick_then_slow([1, 0, 2, 3], 1))
@pytest.mark.parametrize("name", messy.SPELLERS)
def test_a_column_of_text(database, tmp_path, name, seed):
    """The quick tests of the backends read the same columns in DuckDB."""
    databases.check_messy_column(*database, tmp_path, name, seed)


@pytest.mark.parametrize("name", ["whole with a point", "long", "seconds", "month first", "truths", "times"])
def test_a_column_that_duckdb_has_typed(tmp_path, name):
    path = messy.saved(tmp_path / "t.csv", messy.column(name, 0))
    with duckdb.connect() as connection:
        connection.execute("CREATE TABLE t AS FROM read_csv(?)", [str(path)])
        assert connection.execute("SELECT typeof(x) FROM t").fetchone() != ("VARCHAR",)
        databases.assert_reads_alike(connection, "duckdb", path)


@pytest.mark.parametrize(
    "declared", quick_then_slow(["INTEGER", "TEXT COLLATE NOCASE", "", "REAL", "TEXT COLLATE RTRIM"], 2)
)
@pytest.mark.parametrize("name", ["whole", "fractions", "codes", "days"])
def test_sqlite_however_a_column_is_declared(tmp_path, name, declared):
    with closing(sqlite3.connect(":memory:")) as connection:
        databases.fill_as_text(connection, cells := messy.column(name, 1), declared)
        databases.assert_reads_alike(connection, "sqlite", messy.saved(tmp_path / "t.csv", cells))


def test_a_collation_merges_no_codes(database, tmp_path):
    databases.fill_as_text(database[0], cells := ["AA", "Aa", "aa"], "TEXT COLLATE NOCASE")
    databases.assert_same_answers(*database, [messy.saved(tmp_path / "t.csv", cells)], "", ["x(R, aa)", "x(_, V)"])


def test_decimal_commas_that_the_database_has_converted(database, tmp_path):
    databases.fill_as_text(database[0], ["1250.5", "3", "0.125"], "DOUBLE")
    databases.assert_reads_alike(*database, messy.saved(tmp_path / "t.csv", ["1.250,50", "3", "0,125"]))


def test_extremes(database, tmp_path):
    databases.check_extremes(*database, tmp_path)


def test_totals_and_empty_rows_are_no_rows(database, tmp_path):
    (path := tmp_path / "t.csv").write_text("id,x\nnorth,30\n,\nsouth,12\nTotal,42\n")
    databases.fill_as_text(database[0], [""])
    database[0].execute("DELETE FROM t")
    database[0].execute("INSERT INTO t VALUES ('north', '30'), ('', ''), ('south', '12'), ('Total', '42')")
    sql = exported(path, "S = sum { V, R : x(R, V) }, N = count { R : t(R) }", database[1])
    assert database[0].execute(sql).fetchall() == [(42, 2)]


@pytest.mark.parametrize(
    ("trained", "later"),
    [
        (["Paris", "Rome"] * 20, ["paris", " ROME", "Paris", "Oslo", ""]),
        (["10", "20", "11", "21"] * 10, ["10.6", "15.4", "15.6", "NA", "20.0"]),
        (["$900", "$2,000", "$950", "$2,100"] * 10, ["$925", "$1,900.50", "n/a", "2500"]),
        (
            ["3/29/2009", "1/13/2011", "4/1/2009", "2/2/2011"] * 10,
            ["03/29/2009", "12/31/2008", "1/2/2012", "2008-05-05", "?"],
        ),
    ],
)
@pytest.mark.filterwarnings("ignore:column x gives y away")
def test_a_model_reads_rows_that_it_was_not_exported_with(database, tmp_path, trained, later):
    rows = "".join(f'{row},"{cell}",{"ab"[row % 2]}\n' for row, cell in enumerate(trained))
    (old := tmp_path / "t.csv").write_text(f"id,x,y\n{rows}")
    model = rl.learn(rl.load(old), target="y")
    sql = model_sql(SavedModel(str(model)), open_knowledge([old], TableOptions()), database[1])
    expected = model.predict(rl.load(messy.saved(tmp_path / "new.csv", later)))
    databases.fill_as_text(database[0], later)
    assert len(set(expected.values())) == 2
    assert {int(key): value for key, value in database[0].execute(sql).fetchall()} == expected


def test_a_later_fraction_is_never_rounded(tmp_path):
    path = messy.saved(tmp_path / "t.csv", ["2", "3"])
    with duckdb.connect() as connection:
        databases.fill_as_text(connection, ["2.6", "3"])
        assert connection.execute(exported(path, "x(R, 3)", "duckdb")).fetchall() == [(2,)]
        with pytest.raises(duckdb.Error, match="x has a fraction"):
            connection.execute(exported(path, "x(R, V)", "duckdb"))
        with_a_word = exported(messy.saved(path, ["2", "3", "4", "pending"]), "x(R, V)", "duckdb")
        assert sorted(connection.execute(with_a_word).fetchall()) == [(1, "2.6"), (2, "3")]


@pytest.mark.parametrize(
    ("cells", "options", "reason"),
    [
        (["9007199254740993", "0.5"], {}, "column x, in which 9007199254740993 would be rounded"),
        (["2024-031", "2024-032"], {"date_format": "%Y-%j"}, "column x, whose dates are written as %Y-%j"),
        ([f"{each}.50-" for each in range(2500)], {}, "column x, which has too many spellings like '0.50-'"),
    ],
)
def test_a_column_that_sql_cannot_read_is_named(tmp_path, cells, options, reason):
    path = messy.saved(tmp_path / "t.csv", cells)
    with pytest.raises(InexpressibleError, match=reason):
        exported(path, "x(R, V)", "postgres", **options)
    assert exported(path, "t(R)", "postgres", **options)
