"""A sample from an engine has the links, the rules of time and the history that the embedded engine has."""

import random
import re
from datetime import date, timedelta

import numpy as np
import pytest

import rulelearn as rl
from rulelearn.api import open_knowledge, resolve_model
from rulelearn.backends import evidence, samples, sampling
from rulelearn.backends.connecting import connect
from rulelearn.backends.tables import TableOpener, make_views
from rulelearn.features.database.own_columns import unread_columns
from rulelearn.features.database.schema import Schema
from rulelearn.learning import driver
from rulelearn.sources.options import TableOptions
from rulelearn.tasks.targets import ColumnTarget
from tests.features.database.leagues import write_league

DUCKDB = "duckdb::memory:"


class HandedError(Exception):
    pass


def write_ferries(folder, seed, oddity=None):
    """Tides are known by port and day. Nearly every trip has tickets, and few have claims. One trip may be odd."""
    draw = random.Random(seed)
    days, ports = [date(2024, 1, 1) + timedelta(each) for each in range(60)], ["AA", "BB", "CC"]
    trips = [[n, draw.randrange(1, 41), draw.choice(ports), draw.choice(days)] for n in range(1, 301)]
    trips = [[*each, each[3] - timedelta(3), draw.choice(["yes", "no"])] for each in trips]
    if oddity:
        trips[draw.randrange(300)][4] = {"undated": "", "later": date(2024, 6, 1)}[oddity]
    tables = {
        "boats": ["id,seats", *([n, draw.randrange(99)] for n in range(1, 41))],
        "tides": ["port,sailed,height", *([port, day, draw.random()] for port in ports for day in days)],
        "trips": ["id,boat_id,port,sailed,paid,late", *trips],
        "tickets": ["trip_id,fare", *([n, draw.randrange(9)] for n in range(6, 301) for _ in range(2))],
        "claims": ["trip_id,amount", *([n, draw.randrange(9)] for n in draw.sample(range(1, 301), 90))],
    }
    for name, (header, *rows) in tables.items():
        (folder / f"{name}.csv").write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))


def schema_of(knowledge, target, scope):
    table = next(each for each in knowledge.catalog.tables if each.name == target.partition(".")[0])
    return Schema(knowledge, ColumnTarget(table, table.column(target)), *samples.Scope(**scope))


def decisions(schema):
    tables, paths = schema.knowledge.catalog.tables, schema.paths()
    return {
        "keys": [each.key and each.key.name for each in tables],
        "links": list(map(str, schema.knowledge.links)),
        "moment": schema.moment and schema.moment.name,
        "clocks": [(str(schema.clock(each)), schema.is_left_out(each)) for each in tables],
        "later": [[bool(schema.later_clock(table, each)) for each in table.columns] for table in tables],
        "unread": {column.name: why for column, why in unread_columns(schema.timeline).items()},
        "paths": [[(str(link), is_down) for link, is_down in path] for path in paths],
    }


def history(schema, keys):
    """For each step of each path from these rows: the rows that it reaches, with their cells and when each is known."""
    found = []
    for path in schema.paths():
        rows = np.flatnonzero([schema.table.keys.values[each] in keys for each in schema.table.keys.codes])
        for step in path:
            parents = schema.parents(step.link)
            rows = np.flatnonzero(np.isin(parents, rows)) if step.is_down else np.setdiff1d(parents[rows], [-1])
            cells, clock = [step.end.keys, *map(step.end.cells, step.end.columns)], schema.clock(step.end)
            columns = [np.array([*each.values, None], object)[each.codes[rows]] for each in cells]
            found.append(set(zip(*columns, np.nan_to_num(clock.numbers[rows]) if clock else rows * 0, strict=True)))
    return found


def check_alike(url, folder, monkeypatch, target, size, seed, **scope):
    def stop(knowledge, examples, **_):
        raise HandedError(knowledge, examples)

    monkeypatch.setattr(driver, "learn", stop)
    monkeypatch.setattr(samples, "BROUGHT_WHOLE", 0)
    monkeypatch.setattr(evidence, "SPREAD", 40)
    whole = schema_of(open_knowledge([folder], TableOptions()), target, scope)
    with connect(url) as connection:
        knowledge = TableOpener(connection).open([folder], TableOptions(), resolve_model)
        make_views(knowledge.catalog)
        with pytest.raises(HandedError) as caught:
            sampling.learn(connection, knowledge, size, target=target, seed=seed, **scope)
        sample, examples = caught.value.args
        part = schema_of(sample, target, scope)
        assert decisions(part) == decisions(whole)
        keys = {part.table.keys.values[each] for each in part.table.keys.codes[examples]}
        assert size <= len(keys) <= size + 2
        assert history(part, keys) == history(whole, keys)
    assert sum(map(len, sample.catalog.tables)) < sum(map(len, whole.knowledge.catalog.tables))
    return decisions(whole)


@pytest.mark.slow
def test_a_link_of_two_columns_and_a_table_that_is_left_out(engine_url, tmp_path, monkeypatch):
    write_ferries(tmp_path, 0)
    found = check_alike(engine_url, tmp_path, monkeypatch, "trips.late", 2, 0, outcome=["late"])
    assert found["paths"]
    assert "trips.(port, sailed) -> tides" in found["links"]
    assert [is_left_out for _, is_left_out in found["clocks"]] == [False, True, False, False, False]


@pytest.mark.slow
@pytest.mark.parametrize(("oddity", "scope"), [("undated", {}), ("later", {"as_of": "sailed"})])
def test_one_row_that_decides_is_never_missed(tmp_path, monkeypatch, oddity, scope):
    write_ferries(tmp_path, 1, oddity)
    found = check_alike(DUCKDB, tmp_path, monkeypatch, "trips.late", 2, 1, ignore=["boats", "tides"], **scope)
    assert found["moment"] == "trips.sailed"
    assert (found["unread"].get("paid") == "later") == (oddity == "later")


@pytest.mark.slow
def test_one_row_with_no_parent_to_date_it_is_never_missed(tmp_path, monkeypatch):
    write_league(tmp_path, 0, matches=60)
    with (tmp_path / "entries.csv").open("a") as file:
        file.write("241,999,1,no\r\n")
    assert not check_alike(DUCKDB, tmp_path, monkeypatch, "entries.won", 2, 0, ignore=["players"])["moment"]


@pytest.mark.slow
def test_the_targets_of_other_rows_are_history_and_no_examples(tmp_path):
    write_league(tmp_path, 0, matches=60)
    choices = {"target": "entries.won", "outcome": "won", "ignore": ["scores", "fines"]}
    with rl.load(tmp_path, engine=DUCKDB) as kb:
        part, whole = (str(rl.learn(kb, sample=size, **choices)) for size in (80, 240))
    assert re.search(r"Learned from 8[01] rows", part)
    assert "entries_won(" in part
    assert whole.split("\n\n", 2)[2] == str(rl.learn(rl.load(tmp_path), **choices)).split("\n\n", 1)[1]


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "scope"), [(0, {}), (1, {"as_of": "2024-01-01"}), (2, {"ignore": ["players"]})])
def test_dates_through_parents(tmp_path, monkeypatch, seed, scope):
    write_league(tmp_path, seed, matches=60, players=6)
    assert check_alike(DUCKDB, tmp_path, monkeypatch, "entries.won", 2, seed, **scope)["paths"]
