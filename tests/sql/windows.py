"""Seeded windows over small tables with ties, empty cells, repeated rows and words among numbers."""

import csv
import random

import rulelearn as rl
from rulelearn.api import open_knowledge
from rulelearn.export.sql import model_sql
from rulelearn.models.model import SavedModel
from rulelearn.sources.options import TableOptions
from tests.sql.databases import assert_returns, assert_same_answers, fill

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
TIERS = "tier(1, low). tier(2, low). tier(2, 7). tier(3, high)."
ROW = "asks_shop(R, Shop), asks_at(R, Date), Now = days(Date)"
SALE = "sales_shop(S, Shop), sales_at(S, At), Day = days(At)"

CARD = """
:- model(version=2, learner=scorecard, defines=predicted_big/2, target=big, table=sales,
         columns=[nominal(shop), nominal(at), numeric(size), numeric(amount), nominal(item)],
         tables=[table(asks, key(id), nominal(shop), nominal(at), numeric(size))]).
predicted_big_score(R, S) :- sales(R), S = sum { P, Rule : big_points(R, Rule, P) }.
probability_big(R, yes, P) :- predicted_big_score(R, S), P = 1 / (1 + exp(-S / 10)).
probability_big(R, no, P) :- predicted_big_score(R, S), P = 1 / (1 + exp(S / 10)).
predicted_big(R, yes) :- predicted_big_score(R, S), S > 0.
predicted_big(R, no) :- predicted_big_score(R, S), S <= 0.
big_points(R, 0, -3) :- sales(R).
big_points(R, 1, 2) :- sales(R), recent(R, N), N > 0.25.
big_points(R, 2, -5) :- sales(R), not recent(R, _).
big_points(R, 3, P) :- recent(R, N), P = 0.5 * min(N, 3).
big_points(R, 4, 7) :- sales_size(R, Ask), asks_size(Ask, K), K > 1, not sales_item(R, x).
big_points(R, 5, P) :- sales_size(R, K), sizes(K, P).
big_points(R, 6, 4) :- sales_shop(R, Shop), sales_size(R, K),
    N = count { asks_shop(A, Shop), asks_size(A, J), J < K }, N > 1.
recent(R, N) :-
    sales_shop(R, Shop), sales_at(R, Date), Now = days(Date),
    Since = latest(2) { Day : sales_shop(S, Shop), sales_at(S, At), Day = days(At), Day < Now },
    N = mean { V, S : sales_shop(S, Shop), sales_at(S, At), Day = days(At), Day < Now, Day >= Since,
               sales_amount(S, V) }.
sizes(1, 1). sizes(1, 2). sizes(3, -1).
"""


class Table:
    def __init__(self, name, columns, rows):
        self.name, self.columns, self.rows = name, columns, rows


class Sales:
    """`sales` has no key."""

    def __init__(self, seed, size=20):
        pick = random.Random(seed).choice
        shops, amounts = ["a", "B", "c", None], [0, 0, 0.1, 0.7, -2.5, 3, 1e12 + 0.25, None]
        asks = [(n, pick([*shops, "d"]), pick(DAYS), pick([1, 2, 3, None])) for n in range(1, size + 1)]
        sales = [
            (pick(shops), pick(DAYS), pick([1, 2, 3, 4, None]), pick(amounts), pick(["x", "Y", "z", None]))
            for _ in range(2 * size)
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
    chance = random.Random(seed)
    assert_same_answers(
        connection, dialect, [database.save(folder)], TIERS, [random_goal(chance) for _ in range(count)]
    )


def check_date_functions(connection, dialect):
    assert_same_answers(connection, dialect, [], FACTS, PARTS)


def exported_scorecard(dialect, folder, database, helpers=0):
    """Its query, and the rows that this must give. It may gain some rules that each read a helper of their own."""
    more = (f"big_points(R, 1{n}, 1) :- h{n}(R). h{n}(R) :- sales_size(R, K), K > {n % 4}." for n in range(helpers))
    (path := folder / "card.dl").write_text(CARD + "\n".join(more))
    (tables := folder / "tables").mkdir(exist_ok=True)
    knowledge = open_knowledge([database.save(tables)], TableOptions())
    sql = model_sql(SavedModel.read(path), knowledge, dialect, probabilities=True)
    model = rl.load_model(path)
    found = zip(
        database.tables[1].rows, model.predict(tables).values(), model.probabilities(tables).values(), strict=True
    )
    return sql, [(*row, label, chances["no"], chances["yes"]) for row, label, chances in found]


def check_scorecard(connection, dialect, folder, helpers=0):
    fill(connection, database := Sales(0))
    assert_returns(connection, *exported_scorecard(dialect, folder, database, helpers), "a scorecard")
