"""A small random database with every kind of time, and what of it is known at a moment, worked out by hand."""

import csv
import random
from datetime import UTC, datetime, timedelta

RULES = """
called(V) :- visits_member_id(V, M), calls_member_id(C, M), calls_minutes(C, N), N > 40.
bought(V, N) :- visits_member_id(V, M), N = sum { P, S : sales_member_id(S, M), sales_points(S, P) }.
unsolved(V) :- visits_member_id(V, M), calls_member_id(C, M), not calls_solved(C, _).
noted(V) :- visits_member_id(V, M), notes_member_id(_, M).
lavish(V) :- visits_spent(V, S), S > 50.
busy(M) :- calls_member_id(_, M).
long(C) :- calls_minutes(C, N), N > 30.
"""
_START = datetime(2021, 6, 1, tzinfo=UTC)


def club(seed, visits=240):
    """Whether a visit went well depends on its past, and far more on what the rules of time hide."""
    draw = random.Random(seed)

    def day(most=900):
        return _START + timedelta(draw.randrange(most))

    def row(**cells):
        return {"member_id": draw.randint(1, 30), **cells}

    fairs = [{"id": n + 1, "held": _START + timedelta(100 + 40 * n), "stalls": draw.randint(1, 9)} for n in range(20)]
    tables = {
        "members": [{"id": n, "joined": day(300) - timedelta(400), "plan": draw.choice("ab")} for n in range(1, 31)],
        "fairs": fairs,
        "sales": [row(id=n, fair_id=n % 20 + 1, points=draw.randint(0, 9)) for n in range(1, 101)],
        "calls": [row(id=n, made_at=day(), minutes=draw.randint(1, 60), solved=None) for n in range(1, 101)],
        "seasons": [row(year=draw.randint(2020, 2023), goals=draw.randint(0, 30)) for _ in range(60)],
        "notes": [],
        "visits": [],
    }
    for call in tables["calls"]:
        call["made_at"] += timedelta(hours=draw.choice([0, 9]))
        call["solved"] = draw.choice([None, call["made_at"].replace(hour=0) + timedelta(draw.randint(2, 300))])
    for number in range(1, visits + 1):
        fair = draw.choice(fairs)
        visit = row(id=number, fair_id=fair["id"])
        past = known(tables, fair["held"])
        own = {name: [each for each in past[name] if each.get("member_id") == visit["member_id"]] for name in past}
        signs = [
            sum(each["points"] for each in own["sales"][-2:]) > 6,
            any(each["minutes"] > 40 for each in own["calls"]),
            any(each["solved"] is None for each in own["calls"]),
            sum(each["goals"] for each in own["seasons"]) > 15,
        ]
        is_good = sum(signs) + draw.random() > 2.5
        left = fair["held"] + timedelta(3) if is_good else None
        tables["visits"].append(visit | {"spent": 20 + 60 * is_good, "left": left, "good": "yes" if is_good else "no"})
        if is_good:
            tables["sales"].append(visit | {"id": 1000 + number, "points": 0})
            call = {"id": 1000 + number, "made_at": fair["held"], "minutes": 1, "solved": left}
            tables["calls"].append({"member_id": visit["member_id"], **call})
            tables["notes"] += [{"member_id": visit["member_id"], "mood": "glad"}] * (visit["member_id"] % 2)
    return tables


def known(tables, now):
    """The tables as they stood just before the fair of that day."""
    held = {each["id"]: each["held"] for each in tables["fairs"]}
    blank = dict.fromkeys(["spent", "left", "good"])
    return {
        "members": tables["members"],
        "fairs": [each for each in tables["fairs"] if each["held"] <= now],
        "sales": [each for each in tables["sales"] if held[each["fair_id"]] < now],
        "calls": [
            each if each["solved"] and each["solved"] < now else each | {"solved": None}
            for each in tables["calls"]
            if each["made_at"] < now
        ],
        "seasons": [each for each in tables["seasons"] if each["year"] < now.year],
        "notes": [],
        "visits": [
            each if held[each["fair_id"]] < now else each | blank
            for each in tables["visits"]
            if held[each["fair_id"]] <= now
        ],
    }


def spelt(column, value):
    if not isinstance(value, datetime):
        return value
    return int(value.timestamp()) if column == "made_at" else value.date().isoformat()


def save(tables, folder):
    """A table with no rows is not written."""
    folder.mkdir()
    for name, rows in ((name, rows) for name, rows in tables.items() if rows):
        columns = sorted(rows[0], key=lambda each: each != "id")
        with (folder / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([columns, *([spelt(each, row[each]) for each in columns] for row in rows)])
    return folder


def fill(connection, tables):
    for name, rows in ((name, rows) for name, rows in tables.items() if rows):
        columns = list(rows[0])
        kinds = ["BIGINT" if any(isinstance(spelt(x, row[x]), int) for row in rows) else "TEXT" for x in columns]
        declared = ", ".join(f'"{column}" {kind}' for column, kind in zip(columns, kinds, strict=True))
        cells = (["NULL" if row[x] is None else repr(spelt(x, row[x])) for x in columns] for row in rows)
        connection.execute(f"DROP TABLE IF EXISTS {name}")
        connection.execute(f"CREATE TABLE {name} ({declared})")
        connection.execute(f"INSERT INTO {name} VALUES " + ", ".join(f"({', '.join(each)})" for each in cells))
