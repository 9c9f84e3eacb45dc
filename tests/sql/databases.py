"""Exported SQL against the engine, on any connection. Each check fills the database itself."""

import warnings

import pytest

import rulelearn as rl
from rulelearn.api import open_knowledge
from rulelearn.errors import RulelearnWarning
from rulelearn.export.sql import goal_sql, model_sql
from rulelearn.language.parser import parse_goal
from rulelearn.models.model import SavedModel
from rulelearn.sources.options import TableOptions
from rulelearn.values import canonical, sort_key
from tests.engine.programs import RandomProgram
from tests.engine.tables import RandomDatabase, RandomRules
from tests.sql import messy

CORNERS = [
    *(
        f"customers_select(_, X), order_amount(_, Y), Z = X {each} Y"
        for each in ["+", "-", "*", "/", "//", "div", "mod"]
    ),
    *(f"customers_unit_price(_, X), order_amount(_, Y), Z = Y {each} X" for each in ["/", "//", "div", "mod"]),
    *(f"order_amount(_, X), X < 9, Y = {each}(X)" for each in ["exp", "log", "sqrt", "abs", "-"]),
    *(f"customers(C), V = {each} {{ T : order_customer_id(O, C), order_it_s_from(O, T) }}" for each in ["min", "max"]),
    *(f"V = {each} {{ A, O : order_amount(O, A), A > 1e6 }}" for each in ["count", "sum"]),
    "order_amount(_, X), Y = X * X + X * 30000, Z = 1 - (X - -2) - -(X)",
    "order_amount(_, X), Y = X * 0.1, X / 10 != 0.3",
    "customers_group(_, X), order_it_s_from(_, Y), X < Y",
    "customers_group(_, X), customers_select(_, Y), X != Y",
    "customers_since(C, D), N = days(D) mod 7",
    'customers_since(C, D), D >= "2024-03"',
    "customers(C), not customers_boss(_, C)",
    "customers(C), M = mean { A, O : order_customer_id(O, C), order_amount(O, A) }",
    "customers(C), N = count { T : tags_customer_id(T, C) }",
    "customers(C), N = count { L : tags_customer_id(T, C), tags_label(T, L) }",
    "tags(C, L)",
    "tags(C, L), tags(C, M), L != M",
    "order(O, C, A, _), order(P, C, A, _)",
    "order(O, C, _, _), not tags(C, null)",
    "customers(C, S, _, G, _, _), S != 2, G != a",
    "customers_select(_, _)",
]


def fill(connection, database):
    for table in database.tables:
        columns = ", ".join(f"{_quoted(name)} {kind}" for name, kind in table.columns.items())
        rows = ", ".join(f"({', '.join(map(_literal, row))})" for row in table.rows)
        connection.execute(f"DROP TABLE IF EXISTS {_quoted(table.name)}")
        connection.execute(f"CREATE TABLE {_quoted(table.name)} ({columns})")
        connection.execute(f"INSERT INTO {_quoted(table.name)} VALUES {rows}")


def _quoted(name):
    return '"' + name.replace('"', '""') + '"'


def _literal(value):
    return "NULL" if value is None else "'" + value.replace("'", "''") + "'" if isinstance(value, str) else repr(value)


def _in_order(rows):
    """As the engine's values, where an empty cell is the symbol null. Repeated rows stay."""

    def value(cell):
        return "null" if cell is None else cell if isinstance(cell, str) else canonical(float(cell))

    return sorted((tuple(map(value, row)) for row in rows), key=lambda row: [*map(sort_key, row)])


def assert_returns(connection, sql, expected, context):
    try:
        found = _in_order(connection.execute(sql).fetchall())
    except Exception as fault:
        fault.add_note(f"{context}\n{sql}")
        raise
    expected = _in_order(expected)
    if expected == [()]:  # a goal with no variables that holds
        assert len(found) == 1, f"{context}\n{sql}"
    elif found != expected:
        near = [tuple(x if isinstance(x, str) else pytest.approx(x, rel=1e-12) for x in row) for row in expected]
        assert found == near, f"{context}\n{sql}"


def assert_same_answers(connection, dialect, sources, text, goals):
    with warnings.catch_warnings(action="ignore", category=RulelearnWarning):
        knowledge = open_knowledge(sources, TableOptions())
        knowledge.add_text(text)
        for goal in goals:
            sql = goal_sql(knowledge, parse_goal(goal), dialect, keeps_case=True)
            assert_returns(connection, sql, knowledge.query(goal), f"{goal} in\n{text}")


def check_corners(connection, dialect, folder):
    fill(connection, database := RandomDatabase(0, size=20))
    assert_same_answers(connection, dialect, [database.save(folder)], "", CORNERS)


def check_random_rules(connection, dialect, folder, seed):
    fill(connection, database := RandomDatabase(seed))
    rules = RandomRules(seed)
    assert_same_answers(connection, dialect, [database.save(folder)], rules.text, rules.goals)


def check_random_program(connection, dialect, seed):
    """Its facts are in its text, and much of its recursion is beyond SQL."""
    program = RandomProgram(seed)
    for name in program.arities:
        goals = [program.written(name, terms) for terms in program.goals(name)][-2:]
        try:
            assert_same_answers(connection, dialect, [], program.text, goals)
        except rl.RulelearnError as refusal:
            if "recurs" not in str(refusal):
                raise


def check_model(connection, dialect, folder, learner, seed):
    """It is also run on other rows than it was learned from."""
    training = _labelled(seed)
    with warnings.catch_warnings(action="ignore", category=RulelearnWarning):
        known = rl.load(training.save(folder / "old"))
        model = rl.learn(known, target="customers.case", learner=learner)
        model.save(folder / "model.dl")
        knowledge = open_knowledge([folder / "old"], TableOptions())
        sql = model_sql(SavedModel.read(folder / "model.dl"), knowledge, dialect, keeps_case=True)
        for database in (training, _labelled(seed + 1000)):
            fill(connection, database)
            assert_returns(connection, sql, model.predict(database.save(folder / "new")).items(), str(model))


def _labelled(seed):
    """Each customer gains a class that follows from its cells and its orders."""
    database = RandomDatabase(seed, size=60)
    customers, orders, _ = database.tables
    debtors = {customer for _, customer, amount, _ in orders.rows if (amount or 0) < 0}
    customers.columns["case"] = "TEXT"
    for place, (key, number, _, text, *_) in enumerate(customers.rows):
        is_odd = text in ("it's", "back\\", None) or (number or 0) > 2
        customers.rows[place] += ("won't pay" if key in debtors else "else" if is_odd else "Fine",)
    return database


def fill_as_text(connection, cells, declared="TEXT"):
    connection.execute("DROP TABLE IF EXISTS t")
    connection.execute(f"CREATE TABLE t (id {declared}, x {declared})")
    rows = ", ".join(f"('{row}', {_literal(cell)})" for row, cell in enumerate(cells, 1))
    connection.execute(f"INSERT INTO t VALUES {rows}")


def assert_reads_alike(connection, dialect, path):
    """Of the table t, which the database already has. Numbers among symbols come back as text."""
    with warnings.catch_warnings(action="ignore", category=RulelearnWarning):
        knowledge = open_knowledge([path], TableOptions())
        knowledge.add_text("copy(R, V) :- x(R, V).")
        for goal in (
            "x(R, V)",
            "x(R, _V), _V > 20",
            "copy(R, _V), V = _V - 1",
            'x(R, _V), _V < "2001"',
            "x(R, pending)",
        ):
            sql, expected = goal_sql(knowledge, parse_goal(goal), dialect), list(knowledge.query(goal))
            found = {row[0]: row[-1] for row in connection.execute(sql).fetchall()}
            assert sorted(found) == sorted(row[0] for row in expected), f"{goal}\n{sql}"
            for row, value in expected if goal == "x(R, V)" else ():
                if isinstance(value, float):
                    assert float(found[row]) == pytest.approx(value, rel=1e-15), sql
                else:
                    assert found[row] in (value, str(value)), sql


def check_messy_column(connection, dialect, folder, name, seed):
    fill_as_text(connection, cells := messy.column(name, seed))
    assert_reads_alike(connection, dialect, messy.saved(folder / "t.csv", cells))


def check_extremes(connection, dialect, folder):
    connection.execute("DROP TABLE IF EXISTS t")
    connection.execute("CREATE TABLE t (id INTEGER, x INTEGER)")
    connection.execute("INSERT INTO t VALUES (1, 1500000000), (2, -2147483648), (3, -800), (4, -745)")
    path = messy.saved(folder / "t.csv", [1500000000, -2147483648, -800, -745])
    dates = ["2023-02-29", "2024-02-29", "1900-02-29", "2024-13-01", "2024-04-31", "2024-01-01T25:00", "soon"]
    facts = "".join(f'd("{each}"). ' for each in [*dates, "2024-01-01 18:00", "2024-01-01T00:00:00.5"])
    goals = [
        *(f"{each}(_, X), A = X + X, B = X - 2000000000, C = -X, D = abs(X), E = 3 * X" for each in ("x", "n")),
        "x(_, X), X < 0, Y = exp(X), Z = 0.001 * Y, W = Y / 1000",
        "d(D), N = days(D)",
    ]
    assert_same_answers(connection, dialect, [path], f"n(1, 1500000000). n(2, -2147483647). {facts}", goals)
