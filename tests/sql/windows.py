"""Seeded windows over small tables with ties, empty cells, repeated rows and words among numbers."""

import csv
import random

from tests.sql.databases import assert_same_answers, fill

DAYS = ["2024-02-27", "2024-02-28", "2024-02-29", "2024-02-29T18:00:00", "2024-03-01", "2024-03-04", None]
PARTS = [
    "d(D), Y = year(D), M = month(D), W = weekday(D), H = hour(D)",
    "y(Y), m(M), n(D), N = days(Y, M, D)",
]
FACTS = """
    d("1969-12-28T23:00"). d("2024-02-29"). d("2023-02-29"). d("0001-01-01"). d("2024-01-01 07:30+09:00"). d(soon).
    y(0). y(1900). y(2000). y(2023). y(2024). y(2024.5). y(10000). m(0). m(2). m(4). m(12). m(13). m(1.5).
    n(0). n(1). n(1.5). n(29). n(30). n(31). n(32). n(1e15).
"""
ROW = "asks_shop(R, Shop), asks_at(R, Date), Now = days(Date)"
SALE = "sales_shop(S, Shop), sales_at(S, At), Day = days(At)"


class Table:
    def __init__(self, name, columns, rows):
        self.name, self.columns, self.rows = name, columns, rows


class Sales:
    """`sales` has no key."""

    def __init__(self, seed):
        pick = random.Random(seed).choice
        shops, amounts = ["a", "B", "c", None], [0, 0, 0.1, 0.7, -2.5, 3, 1e12 + 0.25, None]
        asks = [(n, pick([*shops, "d"]), pick(DAYS), pick([1, 2, 3, None])) for n in range(1, 21)]
        sales = [
            (pick(shops), pick(DAYS), pick([1, 2, 3, 4, None]), pick(amounts), pick(["x", "Y", "z", None]))
            for _ in range(40)
        ]
        shared = {"shop": "TEXT", "at": "TEXT", "size": "INTEGER"}
        self.tables = [
            Table("asks", {"id": "INTEGER", **shared}, asks),
            Table("sales", {**shared, "amount": "DOUBLE PRECISION", "item": "TEXT"}, sales + sales[:5]),
        ]

    def save(self, folder):
        for table in self.tables:
            with (folder / f"{table.name}.csv").open("w", newline="") as file:
                csv.writer(file).writerows([table.columns, *table.rows])
        return folder


def random_goal(chance):
    pick = chance.choice
    position, limits = pick(
        [
            *[("Day", ["Now", "Now - 1", "Now - 2", "Now + 1", "Now - 2 / (K - 1)", "Since"])] * 3,
            ("At", ["Date"]),
            ("Size", ["K", "K + 0.5", "K - 1"]),
        ]
    )
    bounds = [f"{position} {pick(['<', '<=', '>', '>='])} {pick(limits)}" for _ in range(pick([1, 1, 2, 3]))]
    if chance.random() < 0.4:
        bounds = [f"{limits[0]} {pick(['>', '>='])} {position}", f"{position} {pick(['>', '>='])} {pick(limits)}"]
    function = pick(["count", "sum", "mean", "min", "max", f"latest({pick([1, 2, 3])})"])
    columns = {"Size": "sales_size(S, Size)", "V": "sales_amount(S, V)", "I": "sales_item(S, I)"}
    columns["T"] = "sales_size(S, N), tier(N, T)"
    value = position if function.startswith("latest") and chance.random() < 0.8 else pick([*columns, position])
    value = "V" if value in ("I", "At") and function in ("sum", "mean") else value
    value = "I" if value == "T" and function != "count" else value
    body = [pick([SALE, SALE, "sales_at(S, At), Day = days(At)", f"{SALE}, sales_size(S, K)"]), *bounds]
    body += [each for name, each in columns.items() if name in (value, position)]
    body += pick([[], [], ["not sales_item(S, x)"], ["sales_item(S, J), J != z"]])
    terms = pick([f"{value}, S", f"{value}, S", value, f"{value}, At"])
    since = f", Since = latest(2) {{ Day : {SALE}, Day < Now }}" if "Since" in str(bounds) else ""
    after = pick(["", "", ", not asks_size(R, 2)", ", X != 0"])
    return f"{ROW}, asks_size(R, K){since}, X = {function} {{ {terms} : {', '.join(body)} }}{after}"


def check_windows(connection, dialect, folder, seed, count=8):
    fill(connection, database := Sales(seed))
    chance, text = random.Random(seed), "tier(1, low). tier(2, low). tier(2, 7). tier(3, high)."
    assert_same_answers(connection, dialect, [database.save(folder)], text, [random_goal(chance) for _ in range(count)])


def check_date_functions(connection, dialect):
    assert_same_answers(connection, dialect, [], FACTS, PARTS)
