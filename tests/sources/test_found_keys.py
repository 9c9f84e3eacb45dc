import re
import sqlite3
from contextlib import closing

import pandas as pd
import pytest

import rulelearn as rl
from rulelearn.checking.review import review
from rulelearn.errors import ProgramError, RulelearnWarning, SourceError
from rulelearn.knowledge import Knowledge
from rulelearn.sources.options import TableOptions
from tests.sources.databases import DATABASES, Maker, airline, bank, chain, strangers, traders, write


def load(*sources, **options):
    knowledge = Knowledge()
    knowledge.load(*sources, options=TableOptions.parse(options))
    return knowledge


def links(knowledge):
    return {str(link).replace(" -> ", ">").replace(" ", "") for link in knowledge.links}


def keys(knowledge):
    return {table.name: table.key.name for table in knowledge.catalog.tables if table.key}


def folder_of(make, tmp_path):
    return write(tmp_path / "db", make(Maker(1))[0])


@pytest.mark.parametrize("make", DATABASES)
def test_the_links_that_were_meant_are_found_and_no_others(make, tmp_path):
    tables, meant = make(Maker(0))
    assert links(load(write(tmp_path, tables))) == set(meant.split())


@pytest.mark.slow
@pytest.mark.parametrize("make", DATABASES)
def test_an_engine_finds_the_same_links(make, tmp_path):
    from rulelearn.backends.duck import DuckConnection
    from rulelearn.backends.tables import TableOpener

    tables, meant = make(Maker(0))
    assert links(TableOpener(DuckConnection()).open([write(tmp_path, tables)])) == set(meant.split())


def test_parent_rows_agree_with_a_join_by_pandas(tmp_path):
    tables, _ = airline(Maker(2))
    tables["weather"] = {name: list(values)[::-2] for name, values in tables["weather"].items()}
    (tmp_path / "fix.dl").write_text(":- link(flights, [origin, time_hour], weather).")
    [link] = [each for each in load(write(tmp_path, tables), tmp_path / "fix.dl").links if len(each.columns) > 1]
    weather = pd.DataFrame(tables["weather"]).reset_index()
    joined = pd.DataFrame(tables["flights"]).merge(weather, "left", on=["origin", "time_hour"])
    assert link.parent_rows().tolist() == joined["index"].fillna(-1).tolist()


@pytest.mark.parametrize("make", [traders, strangers])
def test_each_link_that_check_suggests_holds_once_it_is_given(make, tmp_path):
    folder = folder_of(make, tmp_path)
    advice = re.findall(r"if (.*) is a link, write  (.*)", review([folder], TableOptions()).tables[-1])
    assert advice
    (tmp_path / "fix.dl").write_text("\n".join(directive for _, directive in advice))
    given = {str(each) for each in load(folder, tmp_path / "fix.dl").links if each.found_by == "directive"}
    assert given == {link for link, _ in advice}


def test_a_suggested_link_of_two_columns_holds(tmp_path):
    days = {"shop": [1, 1, 2, 2], "week": [1, 2, 1, 2], "rain": [3, 4, 3, 4]}
    folder = write(tmp_path, {"rain": days, "sales": {"sold": [5, 6, 7], "shop": [1, 2, 3], "week": [2, 2, 2]}})
    [advice] = re.findall(r":- link.*", review([folder], TableOptions()).tables[-1])
    knowledge = load(folder)
    knowledge.add_text(advice)
    assert links(knowledge) == {"sales.(shop,week)>rain"}


def test_directives_link_columns_of_other_names_and_the_hint_works(tmp_path):
    knowledge, link = load(folder_of(airline, tmp_path)), ":- link(flights, [dest, time_hour], weather)."
    with pytest.raises(ProgramError, match=r"key\(weather, \[COLUMN, COLUMN\]\)"):
        knowledge.add_text(link)
    with pytest.raises(SourceError, match=r"(?s)\(origin, year\) repeats.*weather.csv:3"):
        knowledge.add_text(":- key(weather, [origin, year]).")
    knowledge.add_text(f":- key(weather, [origin, time_hour]). {link} :- unlink(flights, [time_hour, origin]).")
    assert [each for each in links(knowledge) if "(" in each] == ["flights.(dest,time_hour)>weather"]


def test_the_option_key_names_the_tables_of_a_folder_in_which_it_can(tmp_path):
    folder = folder_of(strangers, tmp_path)
    knowledge = load(folder, key=["year", "number"])
    assert keys(knowledge) == {"inflation": "year", "lockers": "number"}
    assert links(knowledge) == {"cats.year>inflation", "shirts.number>lockers"}
    for name in ("age", "cats.year"):
        with pytest.raises(SourceError, match="repeats"):
            load(folder, key=name)


def test_the_option_key_takes_several_columns_of_a_named_table(tmp_path):
    knowledge = load(folder_of(chain, tmp_path), key=["lines.receipt", "lines.line"])
    assert {each.name: each.compound_key for each in knowledge.catalog.tables if each.compound_key} == {"lines": (0, 1)}


@pytest.mark.filterwarnings("error")
def test_a_stated_key_of_several_columns_draws_no_warning_about_one_of_them(tmp_path):
    folder = write(tmp_path / "db", {"orders": {"order_id": [1, 2, 3, 3], "line": [1, 1, 1, 2]}})
    (tmp_path / "keys.dl").write_text(":- key(orders, [order_id, line]).")
    for knowledge in (load(folder, key=["orders.order_id", "orders.line"]), load(folder, tmp_path / "keys.dl")):
        assert list(knowledge.query("orders_line(4, X)")) == [(2,)]


def test_empty_rows_do_not_hide_a_key(tmp_path):
    (tmp_path / "a.csv").write_text("sku,price\nP1,4\n,\nP2,4\nP3,5\n")
    (tmp_path / "b.csv").write_text("sku,n\nP1,1\nP1,2\nP2,2\n")
    assert keys(load(tmp_path)) == {"a": "sku"}


@pytest.fixture
def club(tmp_path):
    names = [f"m{n}" for n in range(60)]
    people = {"member": names, "age": [20, 60, 60, 20] * 15, "stays": ["yes", "no"] * 30}
    return write(tmp_path / "club", {"people": people, "visits": {"member": names[::2] * 3 + names}})


def test_a_model_keeps_its_key_where_other_tables_no_longer_show_it(club):
    model = rl.learn(rl.load(club), target="people.stays")
    expected = dict(model.predict(rl.load(club)))
    assert expected == {f"m{n}": "no" if n % 2 else "yes" for n in range(60)}
    (club / "visits.csv").write_text("member\nnobody\n")
    assert dict(model.predict(rl.load(club))) == dict.fromkeys(expected, "no")


def test_a_model_of_numbered_rows_keeps_them_where_a_key_is_now_found(club, tmp_path):
    (tmp_path / "old.dl").write_text(
        """:- model(version=1, learner=rules, defines=predicted_stays/2, target=stays, table=people, columns=[]).
        predicted_stays(R, yes) :- people(R), R <= 2."""
    )
    assert keys(load(club)) == {"people": "member"}
    predicted = dict(rl.load_model(tmp_path / "old.dl").predict(rl.load(club)))
    assert [row for row, value in predicted.items() if value == "yes"] == [1, 2]


def test_a_view_is_a_table_but_does_not_give_the_target_away(club, tmp_path):
    with closing(sqlite3.connect(tmp_path / "club.db")) as connection:
        pd.read_csv(club / "people.csv").to_sql("people", connection, index=False)
        connection.executescript("""
            CREATE VIEW loyal AS SELECT member FROM people WHERE stays = 'yes';
            CREATE VIEW everyone AS SELECT * FROM people;
            CREATE VIEW broken AS SELECT * FROM gone;
        """)
    with pytest.warns(RulelearnWarning, match="view is passed over: no such table"):
        kb = rl.load(tmp_path / "club.db")
    assert len(list(kb.query("loyal_member(_, M)"))) == 30
    assert not re.search("loyal|everyone", str(rl.learn(kb, target="stays")))


def test_sqlite_declares_keys_and_links_of_several_columns(tmp_path):
    with closing(sqlite3.connect(tmp_path / "a.db")) as connection:
        connection.executescript("""
            CREATE TABLE seats (y, x, PRIMARY KEY (x, y));
            CREATE TABLE tickets (a, b, c, d, FOREIGN KEY (a, b) REFERENCES seats,
                                  FOREIGN KEY (c, d) REFERENCES Seats (Y, X));
            INSERT INTO seats VALUES (1, 2), (2, 1);
            INSERT INTO tickets VALUES (1, 2, 1, 2), (1, NULL, 3, 3);
        """)
    found = {each.name: each.parent_rows().tolist() for each in load(tmp_path / "a.db").links}
    assert found == {"a_b": [1, -1], "c_d": [0, -1]}


@pytest.mark.parametrize("suffix", [".asc", ".txt", ".dat.gz"])
def test_delimited_text_is_a_table_whatever_its_ending(suffix, tmp_path):
    write(tmp_path, {"towns": {"A1": [1, 2], "A2": ["x", "y"]}, "shops": {"town_id": [2, 2], "n": [1, 2]}}, suffix, ";")
    (tmp_path / "notes.txt").write_text("Two tables.\nOf towns, and of shops.\nNo more\n")
    with pytest.warns(RulelearnWarning, match="passed over notes.txt"):
        assert links(load(tmp_path)) == {"shops.town_id>towns"}
    assert list(load(tmp_path / f"towns{suffix}").query("a2(1, X)")) == [("x",)]


def test_a_header_alone_is_a_table_with_no_rows_but_a_note_of_one_line_is_none(tmp_path):
    (tmp_path / "returns.asc").write_text("id;reason\n")
    (tmp_path / "notes.txt").write_text("No returns, so far\n")
    with pytest.warns(RulelearnWarning, match="passed over notes.txt"):
        assert list(load(tmp_path).query("returns_reason(_, X)")) == []


@pytest.mark.parametrize(
    "text", ["p(a, b).\np(b, c).\n", "% a, b\np(a,\n b).\np(b,\n c).\n", "p(a, b). % x\np(b, c).\n"]
)
def test_a_program_named_txt_stays_one(text, tmp_path):
    (tmp_path / "p.txt").write_text(text)
    assert list(load(tmp_path / "p.txt").query("p(a, X)")) == [("b",)]


@pytest.mark.parametrize(
    ("header", "cells", "first"),
    [
        ("date", "930705 971231", "1993-07-05"),
        ("issued", "20240131 19991231", "2024-01-31"),
        ("date", "050131 991231", "2005-01-31"),
        ("x", " ".join(f"93{1 + day % 4:02}{day:02}" for day in range(1, 29)), "1993-02-01"),
        ("amount", "930705 971231", 930705),
        ("date", "930705 970231", 930705),
        ("date", "201001 201112", 201001),
        ("date", "120315 110412", 120315),
        ("date_key", "20240131 20240201", 20240131),
    ],
)
def test_digits_are_dates_only_on_clear_evidence(header, cells, first, tmp_path):
    (tmp_path / "a.csv").write_text("\n".join([header, *cells.split()]))
    assert list(load(tmp_path / "a.csv").query(f"{header}(1, X)")) == [(first,)]


def test_the_option_settles_digits_that_evidence_does_not(tmp_path):
    (tmp_path / "a.csv").write_text("seen,n\n120315,7\n110412 09:30:00,8\n")
    found = load(tmp_path, date_format="%y%m%d").query("a_seen(_, X)")
    assert list(found) == [("2011-04-12T09:30:00",), ("2012-03-15",)]


def test_what_points_at_numbered_days_stays_a_number(tmp_path):
    days = [20240131, 20240201]
    write(tmp_path, {"dates": {"id": days}, "sales": {"date": days * 2}})
    assert links(load(tmp_path)) == {"sales.date>dates"}


def test_a_bank_has_its_dates_with_no_option(tmp_path):
    tables = load(folder_of(bank, tmp_path)).catalog.tables
    dated = {f"{t.name}.{c.name}" for t in tables for c in t.columns if t.cells(c).notation.date_formats}
    assert dated == {"account.date", "card.issued", "loan.date", "trans.date"}
