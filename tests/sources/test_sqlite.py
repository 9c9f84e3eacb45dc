import sqlite3
from contextlib import closing

import pytest

from rulelearn.errors import RulelearnError, RulelearnWarning, SourceError
from rulelearn.export.sql import goal_sql
from rulelearn.knowledge import Knowledge
from rulelearn.language.parser import parse_goal


def load(path, script=""):
    if script:
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(script)
    knowledge = Knowledge()
    knowledge.load(path)
    return knowledge


def test_declared_keys_and_links(tmp_path):
    script = '''
        CREATE TABLE "Odd ""People""" (Code INTEGER PRIMARY KEY AUTOINCREMENT, Mail UNIQUE, Mentor REFERENCES "odd ""people""");
        CREATE TABLE "order" (No PRIMARY KEY, Who REFERENCES "Odd ""People"""(CODE), Mail REFERENCES "Odd ""People"""(Mail));
        CREATE TABLE pairs (a REFERENCES "order", b REFERENCES gone, PRIMARY KEY (a, b)) WITHOUT ROWID;
        CREATE VIEW endless AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT i FROM n;
        INSERT INTO "Odd ""People""" VALUES (7, 'a', NULL), (9, 'b', 7);
        INSERT INTO "order" VALUES (7, 9, 'b'), (9, 4, NULL);
    '''  # noqa: E501
    with pytest.warns(RulelearnWarning, match=r"(?s)view is passed over.*\[endless\]"):
        knowledge = load(tmp_path / "a?b #1.db", script)
    keys = {table.title: table.key and table.key.header for table in knowledge.catalog.tables}
    assert keys == {'Odd "People"': "Code", "order": "No", "pairs": None}
    expected = ["odd_people.mentor -> odd_people", "order.who -> odd_people", "order.mail -> odd_people"]
    expected += ["pairs.a -> order"]
    assert [str(link) for link in knowledge.links] == expected
    assert list(knowledge.query("order_who(O, P), odd_people_mail(P, M)")) == [(7, 9, "b")]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("(1), (2.5), (NULL), ('')", [(1, 1), (2, 2.5)]),
        ("(9007199254740993), (0.5)", [(1, 9007199254740993), (2, 0.5)]),
        ("('007'), (3), (NULL), ('NO')", [(1, "007"), (2, 3), (4, "NO")]),
    ],
)
def test_cells_keep_their_values(tmp_path, cells, expected):
    knowledge = load(tmp_path / "a.db", f"CREATE TABLE t (v, w DEFAULT 0); INSERT INTO t (v) VALUES {cells}")
    assert list(knowledge.query("t_v(R, V)")) == expected


def test_binary_keys_join(tmp_path):
    script = """
        CREATE TABLE people (code PRIMARY KEY, photo); CREATE TABLE pets (name, owner REFERENCES people);
        INSERT INTO people VALUES (x'00ff', zeroblob(9999)), (x'01', NULL); INSERT INTO pets VALUES ('rex', x'00ff');
    """
    [(owner, photo)] = load(tmp_path / "a.db", script).query("pets_owner(_, O), people_photo(O, P)")
    assert (owner, photo[:9], len(photo)) == ("x'00ff'", "x'sha256:", 74)


def test_exported_sql_refuses_only_a_column_of_blobs_that_it_reads(tmp_path):
    knowledge = load(tmp_path / "a.db", "CREATE TABLE t (v, photo); INSERT INTO t VALUES (1, x'00ff')")
    assert "photo" not in goal_sql(knowledge, parse_goal("t_v(_, V)"), "sqlite")
    with pytest.raises(RulelearnError, match="column photo, which holds BLOBs"):
        goal_sql(knowledge, parse_goal("t_photo(_, P)"), "sqlite")


def test_a_bad_byte_is_named_with_its_table_row_and_column(tmp_path):
    script = """
        CREATE TABLE Towns (photo, Größe);
        INSERT INTO Towns VALUES (x'ff', 'Köln'), (x'ff', CAST(x'4bf66c6e' AS TEXT)), (1, 'York');
    """
    with pytest.raises(SourceError, match="column Größe is not UTF-8 text in row 2") as caught:
        load(tmp_path / "a.db", script)
    assert str(caught.value.origin) == f"{tmp_path / 'a.db'}[Towns]:2"


def test_a_bad_byte_in_a_name_is_an_error(tmp_path):
    path = tmp_path / "a.db"
    load(path, "CREATE TABLE t (town_name)")
    path.write_bytes(path.read_bytes().replace(b"town_name", b"t\xf6wn_name"))
    with pytest.raises(SourceError, match="UTF-8"):
        load(path)


def test_reading_leaves_no_trace_and_sees_a_live_log(tmp_path):
    path = tmp_path / "a.db"
    load(path, "PRAGMA journal_mode = WAL; CREATE TABLE t (v, w); INSERT INTO t VALUES (1, 1)")
    assert list(tmp_path.iterdir()) == [path]
    with closing(sqlite3.connect(path)) as writer:
        writer.executescript("INSERT INTO t VALUES (2, 2)")
        before = path.read_bytes()
        assert len(load(path).query("t(R)")) == 2
        assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"", "has no tables"), (b"a,b\n", "not a SQLite database"), (b"SQLite format 3\0" * 9, "cannot read this")],
)
def test_other_files_are_refused(tmp_path, data, message):
    (tmp_path / "a.sqlite").write_bytes(data)
    with pytest.raises(SourceError, match=message):
        load(tmp_path / "a.sqlite")
