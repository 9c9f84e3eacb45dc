"""No password is shown or saved, however the URL is mistyped. Nothing here reaches a server."""

import sys
import traceback
from pathlib import Path
from urllib.parse import quote

import pytest

import rulelearn as rl
from rulelearn.cli.app import run
from rulelearn.cli.repl.prompt import history
from rulelearn.errors import RulelearnError, SourceError, without_passwords
from rulelearn.sources.address import Address, located

MISTYPED = [
    "postgresql://ann:s3cret@{}/shop",
    "postgresql://ann@{}/shop?password=s3cret",
    "postgresql://ann:x@s3cret@{}/shop",
    "postgresql://ann:x/s3cret@{}/shop",
    "postgresql://ann:12/s3cret@{}/shop",
    "postgresql://ann:x s3cret@{}/shop",
    "postgresql://ann:s3cret%ff@{}/shop",
    "postgresql://ann:s3cret{}/shop",
    "postgresql://ann;s3cret@{}/shop",
    "postgresql:/ann:s3cret@{}/shop",
    "postgresql//ann:s3cret@{}/shop",
    "postgersql://ann:s3cret@{}/shop",
    "jdbc:postgresql://{}/shop?user=ann&password=s3cret",
    "postgresql://{}/shop&password=s3cret",
    "postgresql://{}/shop?pasword=s3cret",
    "postgresql://{}/shop?password:s3cret",
    "postgresql://{}/shop?password=x&s3cret",
    "postgresql://{}/shop?password=x&s3cret=y",
    "postgresql://{}/shop?sslmode=require?password=s3cret",
    "host={} password=s3cret",
]


@pytest.fixture(params=MISTYPED)
def url(request, tmp_path):
    """Its host is a folder with no socket."""
    return request.param.format(quote(str(tmp_path), safe=""))


def test_a_failure_to_load_shows_no_password(url):
    with pytest.raises(SourceError) as raised:
        rl.load(url)
    assert "s3cret" not in repr(raised.value) + "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize("line", [':- load("{}").', ':- load("{}', ":- load({}).", ':- laod("{}").'])
def test_an_excerpt_shows_no_password(url, line, tmp_path):
    (tmp_path / "a.dl").write_text(line.format(url))
    with pytest.raises(RulelearnError) as raised:
        rl.load(tmp_path / "a.dl")
    assert "s3cret" not in repr(raised.value)
    assert "a.dl:1" in str(raised.value) or "postgresql://" in str(raised.value)


@pytest.mark.parametrize(
    "call", ["{}", "predict {} a.csv", "learners {} {}", "query a.dl -q p --engine {}", "check {}"]
)
def test_a_url_in_the_wrong_place_shows_no_password(call, tmp_path, capsys):
    url = f"postgresql://ann:s3cret@{quote(str(tmp_path), safe='')}/shop"
    assert run([each.format(url) for each in call.split()])
    said = "".join(capsys.readouterr())
    assert "error" in said
    assert "s3cret" not in said


def test_the_history_keeps_no_password(url, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    for entry in (":load postgresql://db:5432/shop", f":load {url}", "p(X) :- q(X)."):
        history().store_string(entry)
    assert list(history().load_history_strings()) == ["p(X) :- q(X).", ":load postgresql://db:5432/shop"]


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://",
        "postgres://ann:p%40%2Fss@db.example:5433/shop?sslmode=require",
        "postgresql:///shop?host=/run/pg&user=ann&password=a%26b",
        "postgresql://%2Frun%2Fpg/my%20shop",
        "postgresql://[::1]:5433,other:5434/shop?options=-c%20a%3Db",
    ],
)
def test_a_url_means_what_it_does_to_libpq(url):
    from psycopg.conninfo import conninfo_to_dict

    expected = conninfo_to_dict(url)
    assert Address(url).parameters == expected
    assert conninfo_to_dict(str(Address(url))) == {key: each for key, each in expected.items() if key != "password"}


def test_a_file_is_never_taken_for_a_url(tmp_path):
    (odd := tmp_path / "a:b@c.csv").touch()
    assert [located(odd), located("postgres/none.csv")] == [odd, Path("postgres/none.csv")]


@pytest.mark.parametrize("text", ["12:30,ann@x.org", "https://x.org/?a=1", "postgresql://db:5432/shop[orders]:7: a=b"])
def test_other_text_is_shown_whole(text):
    assert without_passwords(text) == text


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(SourceError, match=r"(?s)needs psycopg.*pip install"):
        rl.load("postgresql:///shop")
