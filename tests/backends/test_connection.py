"""The contract that every engine's connection keeps."""

import csv

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sqlglot import exp, parse_one

from rulelearn.backends.connecting import connect
from rulelearn.backends.connection import NUMBER, EngineError

AWKWARD = ["it's", 'say "so"', "back\\slash", "a,b", "two\nlines", " padded ", "${env:HOME}", "{x}", ":name", "é"]


@pytest.fixture
def connection(engine_url):
    with connect(engine_url) as connection:
        yield connection


def everything(name):
    return exp.select("*").from_(exp.table_(name, quoted=True))


def texts(values):
    return exp.select("x").from_(exp.values([(each,) for each in values], "t", ["x"]))


def test_a_stored_table_outlives_those_that_it_was_made_from(connection):
    first, second = connection.store(texts("ab")), connection.store(texts("c"))
    connection.append(first, second)
    connection.drop(second)
    assert connection.count(first) == 3
    copy = connection.store(everything(first))
    connection.drop(first)
    assert sorted(connection.rows(everything(copy))) == [("a",), ("b",), ("c",)]


def test_text_stays_text_and_keeps_its_case(connection):
    values = [*AWKWARD, "A", "a"]
    connection.view('odd "na`me.', texts(values))
    assert sorted(connection.rows(everything('odd "na`me.').distinct())) == sorted((each,) for each in values)


def test_a_stream_survives_another_query(connection):
    stream = connection.rows(parse_one("SELECT * FROM range(25000)"))
    first = next(stream)
    assert connection.count(connection.store(texts("ab"))) == 2
    assert sorted([first, *stream]) == [(each,) for each in range(25000)]


def test_csv_is_read_as_text_and_numbered(connection, tmp_path):
    path = tmp_path / "_odd [1]*.csv"
    rows = [(text, f"00{number}") for number, text in enumerate(AWKWARD)]
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=";").writerows([("x", "z"), *rows, ("", "last")])
    name = connection.scan_csv(path, 2, ";")
    assert [header for header, _ in connection.columns(name)] == ["c0", "c1", NUMBER]
    expected = [(*row, number) for number, row in enumerate([*rows, (None, "last")], 1)]
    assert sorted(connection.rows(everything(name)), key=lambda row: row[2]) == expected


def test_a_ragged_row_is_an_error(connection, tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n1,2\n3,4,5\n")
    with pytest.raises(EngineError):
        list(connection.rows(everything(connection.scan_csv(tmp_path / "t.csv", 2, ","))))


def test_parquet_is_numbered_in_the_order_of_the_file(connection, tmp_path):
    pq.write_table(pa.table({"a b.c": range(100, 0, -1)}), tmp_path / "t[1].parquet", row_group_size=7)
    name = connection.scan_parquet(tmp_path / "t[1].parquet", numbered=True)
    assert connection.columns(name)[0] == ("a b.c", exp.DataType.build("BIGINT"))
    assert sorted(connection.rows(everything(name))) == [(each, 101 - each) for each in range(1, 101)]


def test_results_are_written_as_one_file(connection, tmp_path):
    (tmp_path / "out.parquet").write_text("old")
    connection.write(texts(AWKWARD).order_by("x"), tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet").to_pydict() == {"x": sorted(AWKWARD)}
    assert len(list(tmp_path.iterdir())) == 1


def test_a_failure_is_one_line_and_leaves_the_old_file(connection, tmp_path):
    (path := tmp_path / "out.parquet").write_text("old")
    with pytest.raises(EngineError, match=r"(?i)overflow") as caught:
        connection.write(parse_one("SELECT 9223372036854775807 + COUNT(*) AS x FROM range(3)"), path)
    assert "\n" not in caught.value.message
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
