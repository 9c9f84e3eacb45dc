"""A real PostgreSQL as a source."""

import io
import random
import time
from pathlib import Path
from urllib.parse import quote

import pytest

import rulelearn as rl
from rulelearn.api import open_knowledge
from rulelearn.cli.app import run
from rulelearn.errors import RulelearnWarning, SourceError
from rulelearn.export.sql import goal_sql
from rulelearn.language.parser import parse_goal
from rulelearn.sources import postgres
from rulelearn.sources.options import TableOptions
from tests.sql.servers import postgres_server

pytestmark = pytest.mark.servers

SHOP = """
    CREATE TABLE "People" ("Nr" int PRIMARY KEY, "Left" boolean);
    CREATE TABLE visits (who int REFERENCES "People", kind text, "Extra%" json);
    CREATE VIEW complaints AS SELECT who FROM visits WHERE kind = 'complaint';
"""


@pytest.fixture(scope="module")
def folder():
    """The user ann needs a password."""
    import psycopg

    with postgres_server() as folder:
        rules = Path(folder, "data", "pg_hba.conf")
        rules.write_text("local all ann scram-sha-256\n" + rules.read_text())
        with psycopg.connect(host=folder, port=5432, user="tester", dbname="postgres", autocommit=True) as owner:
            owner.execute("CREATE ROLE ann LOGIN PASSWORD 's3cret'; SELECT pg_reload_conf()")
        time.sleep(0.2)
        yield folder


@pytest.fixture
def owner(folder):
    """A connection to an empty database, whose tables ann may read."""
    import psycopg

    with psycopg.connect(host=folder, port=5432, user="tester", dbname="postgres", autocommit=True) as connection:
        connection.execute("ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO ann")
        connection.execute("ALTER DEFAULT PRIVILEGES GRANT USAGE ON SCHEMAS TO ann")
        connection.execute('DROP SCHEMA IF EXISTS public, "Sales" CASCADE; CREATE SCHEMA public')
        yield connection


@pytest.fixture
def url(folder, owner):
    return f"postgresql://ann:s3cret@{quote(folder, safe='')}:5432/{owner.info.dbname}"


def fill_shop(owner):
    owner.execute(SHOP)
    chance = random.Random(0)
    for person in range(1, 81):
        kinds = chance.choices(["sale", "call", "complaint"], k=2)
        owner.execute('INSERT INTO "People" VALUES (%s, %s)', [person, "complaint" in kinds])
        owner.execute("INSERT INTO visits VALUES (%s, %s, '{}'), (%s, %s, '[]')", [person, kinds[0], person, kinds[1]])


def opened(url):
    return open_knowledge([url], TableOptions())


def answers(url, goal):
    return set(opened(url).query(parse_goal(goal)))


@pytest.mark.parametrize(
    ("declared", "held", "values"),
    [
        ("bigint", ["9223372036854775807", "-1"], [2**63 - 1, -1]),
        ("real", ["0.1", "NaN"], [0.1]),
        ("double precision", ["0.30000000000000004", "2"], [0.1 + 0.2, 2]),
        ("numeric(9, 3)", ["1.250", "NaN", "3"], [1.25, 3]),
        ("money", ["1200.5", "-3"], [1200.5, -3]),
        ("text", ["007", "1.10"], ["007", "1.10"]),
        ("char(9)", ["Köln", "a\tb'"], ["Köln", "a\tb'"]),
        ("boolean", ["yes", "no"], ["true", "false"]),
        ("date", ["2024-01-31", "1999-02-01"], ["2024-01-31", "1999-02-01"]),
        ("date", ["2024-01-31", "infinity"], ["2024-01-31", "infinity"]),
        ("timestamp", ["2024-01-31 09:30:00.25", "2024-01-31"], ["2024-01-31T09:30:00.25", "2024-01-31"]),
        ("timestamptz", ["2024-01-31 09:30+09"], ["2024-01-31T00:30:00"]),
        ("interval", ["1 day 2 seconds", "0.5 seconds"], [86402, 0.5]),
        ("mood", ["glad"], ["glad"]),
        ("age", ["7"], [7]),
        ("int[]", ["{1,2}"], ["{1,2}"]),
        ("jsonb", ['{"a":1}'], ['{"a": 1}']),
        ("bytea", ["\\x00ff"], ["x'00ff'"]),
    ],
)
def test_a_column_is_read_by_its_type_here_and_in_exported_sql(owner, url, declared, held, values):
    owner.execute("CREATE TYPE mood AS ENUM ('glad'); CREATE DOMAIN age AS int")
    owner.execute(f"CREATE TABLE t (n serial PRIMARY KEY, x {declared})")
    owner.execute("ALTER ROLE ann SET TimeZone = 'Asia/Tokyo'; ALTER ROLE ann SET DateStyle = 'German'")
    for each in [*held, None]:
        owner.execute(f"INSERT INTO t (x) VALUES (%s::text::{declared})", [each])
    assert answers(url, "t_x(_, X)") == {(each,) for each in values}
    if declared != "bytea":
        assert set(owner.execute(goal_sql(opened(url), parse_goal("t_x(_, X)"), "postgres"))) == {(v,) for v in values}


def test_declared_keys_links_and_views(owner, url):
    fill_shop(owner)
    owner.execute("CREATE TABLE log (n int) PARTITION BY LIST (n); CREATE TABLE log_1 PARTITION OF log DEFAULT")
    knowledge = opened(url)
    keys = {each.name: each.key and each.key.header for each in knowledge.catalog.tables}
    assert keys == {"people": "Nr", "visits": None, "complaints": None, "log": None}
    assert ("visits", "people") in {(each.table.name, each.parent.name) for each in knowledge.links}
    assert answers(url, "complaints_who(_, X)") == set(owner.execute('SELECT "Nr" FROM "People" WHERE "Left"'))


def test_a_foreign_key_of_several_columns_pairs_them_as_declared(owner, url):
    owner.execute("""
        CREATE TABLE cells (x int, y int, PRIMARY KEY (y, x));
        CREATE TABLE visits (a int, b int, FOREIGN KEY (b, a) REFERENCES cells (x, y));
        INSERT INTO cells VALUES (1, 2), (2, 1); INSERT INTO visits VALUES (2, 1)
    """)
    [link] = opened(url).links
    assert {(a.name, b.name) for a, b in zip(link.columns, link.parent_columns, strict=True)} == {
        ("b", "x"),
        ("a", "y"),
    }
    assert link.parent_rows().tolist() == [1]


def test_rows_beyond_one_batch(owner, url):
    owner.execute("CREATE TABLE t AS SELECT n, 'v' || n % 7 AS word FROM generate_series(1, 45000) n")
    assert answers(url, "t(N, Word)") == set(owner.execute("SELECT * FROM t"))


def test_a_schema_and_tables_are_chosen(owner, url):
    owner.execute('CREATE SCHEMA "Sales"; CREATE TABLE "Sales"."T" AS SELECT 1 AS x; CREATE TABLE "Sales".u (y int)')
    with pytest.raises(SourceError, match=r"(?s)public has no tables.*Sales"):
        opened(url)
    with pytest.raises(SourceError, match="did you mean Sales"):
        opened(f"{url}?schema=sale")
    owner.execute('CREATE TABLE "T" AS SELECT 2 AS x')
    knowledge = opened(f"{url}?schema=Sales&table=T")
    assert [each.name for each in knowledge.catalog.tables] == ["t"]
    assert list(owner.execute(goal_sql(knowledge, parse_goal("t_x(_, X)"), "postgres"))) == [(1,)]


def test_a_table_that_may_not_be_read_is_named(owner, url):
    owner.execute("CREATE TABLE a (x int); CREATE TABLE wages (x int); REVOKE ALL ON wages FROM ann")
    with pytest.warns(RulelearnWarning, match="wages"):
        assert [each.name for each in opened(url).catalog.tables] == ["a"]


def test_nothing_is_written_even_by_a_view(owner, url):
    owner.execute("CREATE SEQUENCE s; GRANT ALL ON s TO ann; CREATE VIEW v AS SELECT nextval('s')")
    with pytest.raises(SourceError, match=r"(?s)read-only transaction.*\[v\]"):
        opened(url)


def before_the_table_b(monkeypatch, act):
    fetch = postgres._fetch

    def interrupted(connection, relation, *rest):
        if relation.title == "b":
            act()
        return fetch(connection, relation, *rest)

    monkeypatch.setattr(postgres, "_fetch", interrupted)


def test_all_tables_are_of_one_moment(owner, url, monkeypatch):
    owner.execute("CREATE TABLE a AS SELECT 1 AS x; CREATE TABLE b AS SELECT 1 AS x")
    before_the_table_b(monkeypatch, lambda: owner.execute("UPDATE a SET x = 2; UPDATE b SET x = 2"))
    assert answers(url, "a_x(_, A), b_x(_, B)") == {(1, 1)}
    assert list(owner.execute("SELECT x FROM b")) == [(2,)]


def test_a_lost_connection(owner, url, monkeypatch):
    owner.execute("CREATE TABLE a (x int); CREATE TABLE b (x int)")
    end = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = 'ann'"
    before_the_table_b(monkeypatch, lambda: owner.execute(end))
    with pytest.raises(SourceError, match=r"(?s)connection to PostgreSQL was lost.*\[b\]"):
        opened(url)


@pytest.mark.parametrize("login", ["ann:s3cretx", "ann", "anns3cret", "ann;s3cret"])
def test_a_refused_login(url, login):
    with pytest.raises(SourceError, match="refused the login") as raised:
        rl.load(url.replace("ann:s3cret", login))
    assert "s3cret" not in repr(raised.value)


@pytest.mark.parametrize("is_in_query", [False, True])
def test_no_password_is_shown_or_saved(owner, url, is_in_query, tmp_path, monkeypatch, capsys):
    fill_shop(owner)
    url = f"{url.replace(':s3cret', '')}?password=s3cret" if is_in_query else url
    monkeypatch.chdir(tmp_path)
    entries = [f":load {url}", f':- load("{url}").', ":reload", ":list", ":why people(1)", ":save session.dl"]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(entries)))
    for call in (
        "learn URL --target people.left -o model.dl",
        "evaluate URL --model model.dl --test URL",
        "report model.dl URL --trained-on URL -o page.html",
        "export model.dl URL --to sql --dialect postgres -o model.sql",
        "export URL --to prolog -o facts.pl",
        "check URL",
        "why URL -q people(1)",
        "URL",
    ):
        assert run([url if each == "URL" else each for each in call.split()]) == 0, capsys.readouterr().err
    said = "".join(capsys.readouterr())
    assert "[People]:1" in said
    assert "s3cret" not in said + "".join(each.read_text() for each in tmp_path.iterdir())
    truth = set(owner.execute('SELECT "Nr", "Left"::text FROM "People"'))
    assert set(owner.execute(Path("model.sql").read_text())) == truth
    monkeypatch.setenv("PGPASSWORD", "s3cret")
    assert len(answers("session.dl", "people(X)")) == 80


def test_a_report_shows_no_password_from_a_comment_in_the_model(owner, url, tmp_path):
    fill_shop(owner)
    model, page = tmp_path / "model.dl", tmp_path / "page.html"
    model.write_text(f"{rl.learn(rl.load(url), target='people.left')}% Learned from {url}\n")
    assert run(["report", str(model), url, "-o", str(page)]) == 0
    assert "postgresql://..." in page.read_text()
    assert "s3cret" not in page.read_text()
