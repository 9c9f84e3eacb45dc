"""Engines' URLs, and what is said when an engine is not there."""

import signal
import socket
import subprocess
import sys
import tempfile
from threading import Timer, main_thread

import duckdb
import pytest
from sqlglot import parse_one

from rulelearn.backends.connecting import connect
from rulelearn.errors import RulelearnError


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("duck", "there is no engine 'duck'"),
        ("local[0]", "there is no engine"),
        ("duckdb:", "needs a database"),
        ("duckdb:absent.db", "cannot read absent.db"),
        ("duckdb::memory:?memorylimit=1GB", "did you mean memory_limit"),
        ("duckdb::memory:?memory_limit=lots", "memory_limit cannot be 'lots'"),
        ("local[*]?memory_limit=1GB", "its one option is scratch"),
    ],
)
def test_a_wrong_url_is_explained(url, message):
    with pytest.raises(RulelearnError, match=message):
        connect(url)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "rulelearn.backends.spark", raising=False)
    monkeypatch.setitem(sys.modules, "py4j.protocol", None)
    with pytest.raises(RulelearnError, match=r"Spark needs the extra spark(.|\n)*pip install"):
        connect("local[*]")


def test_a_database_is_read_and_never_changed(tmp_path):
    path = tmp_path / "it's.db"
    with duckdb.connect(path) as database:
        database.execute("CREATE TABLE t AS SELECT 1 AS x; CREATE VIEW rulelearn_1 AS FROM t")
    before = path.read_bytes()
    with connect(f"duckdb:{path}") as connection:
        connection.view("t", parse_one(f"SELECT x + 1 FROM {connection.scan_table('rulelearn_1')}"))
        assert list(connection.rows(parse_one("SELECT * FROM t"))) == [(2,)]
        assert connection.catalog() == ["rulelearn_1", "t"]
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [before]


def test_duckdb_spills_past_its_limit_and_clears_up_after_ctrl_c(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(KeyboardInterrupt), connect("duckdb::memory:?memory_limit=30MB") as connection:
        assert connection.count(connection.store(parse_one("SELECT * FROM range(8000000)"))) == 8_000_000
        assert list(tmp_path.glob("*/*"))
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("method", ["store", "rows"])
def test_ctrl_c_stops_a_query_of_duckdb(method, request):
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    endless = parse_one("SELECT MAX(HASH(a.range + b.range)) FROM range(1000000) AS a, range(1000000) AS b")
    with pytest.raises(KeyboardInterrupt), connect("duckdb::memory:") as connection:
        Timer(0.3, signal.pthread_kill, (main_thread().ident, signal.SIGINT)).start()
        list(getattr(connection, method)(endless))


@pytest.mark.spark
@pytest.mark.parametrize("scheme", ["spark", "sc"])
def test_an_unreachable_master_is_one_message(scheme):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(RulelearnError, match=r"cannot reach Spark at 127.0.0.1:\d+: connection refused"):
            connect(f"{scheme}://127.0.0.1:{closed.getsockname()[1]}")


@pytest.mark.spark
def test_a_missing_java_is_one_message(tmp_path, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    (tmp_path / "p.dl").write_text("p(1).")
    command = [sys.executable, "-m", "rulelearn", "query", tmp_path / "p.dl", "-q", "p(X)", "--engine", "local[*]"]
    said = subprocess.run(command, capture_output=True, text=True).stderr
    assert said.startswith("error: Spark needs Java, and there is none in JAVA_HOME")
    assert "Traceback" not in said
