"""Each exported query is run, and must give what the engine gives."""

import sqlite3
import warnings
from pathlib import Path

import duckdb
import pytest
import sqlglot

import rulelearn as rl
from rulelearn.api import open_knowledge
from rulelearn.errors import RulelearnWarning
from rulelearn.export.sql import goal_sql, model_sql
from rulelearn.language.parser import parse_goal
from rulelearn.models.model import SavedModel
from rulelearn.sources.options import TableOptions
from rulelearn.sql.operands import InexpressibleError

TABLES = {
    "order": 'id,Group,select,"it\'s ""so""",since\n1,a,-7,x\'); --,2025-01-31\n2,a,7,back\\slash,\n'
    "3,,2.5,,2024-02-29\n4,b,,x,2025-03-01\n",
    "lines": "order_id,n,size\n1,2,5more\n1,2,5more\n1,-7,2\n2,,3\n9,0,2\n",
    "marked": "id,weight,colour\n1,?,red\n2,10,?\n3,9.5,blue\n",
}
PROGRAM = """
edge(1, 2). edge(2, 3). edge(3, 1). edge(3, 4).
path(X, Y) :- edge(X, Y).
path(X, Y) :- edge(X, Z), path(Z, Y).
near(1). near(Y) :- near(X), edge(X, Y). near(Y) :- near(X), X < 2, Y = X + 0.5.
long(L) :- lines_n(L, N), N > 0.
:- ordered(band/2).
band(R, low) :- order_select(R, S), S < 0.
band(R, G) :- order_group(R, G).
band(R, 0.5) :- order(R).
any :- edge(_, 4).
:- dynamic none/1.
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables")
    for name, text in TABLES.items():
        (path / f"{name}.csv").write_text(text)
    return path


@pytest.fixture(scope="module")
def databases(folder):
    duck, lite = duckdb.connect(config={"threads": 1}), sqlite3.connect(":memory:")
    for name in TABLES:
        reader = "read_csv(?, auto_type_candidates=['BIGINT', 'DOUBLE', 'VARCHAR'], quote='\"', escape='\"')"
        duck.execute(f'CREATE TABLE "{name}" AS FROM {reader}', [str(folder / f"{name}.csv")])
        table = duck.sql(f'FROM "{name}"')
        columns = ", ".join('"' + each.replace('"', '""') + '"' for each in table.columns)
        lite.execute(f'CREATE TABLE "{name}" ({columns})')
        lite.executemany(f'INSERT INTO "{name}" VALUES ({",".join("?" * len(table.columns))})', table.fetchall())
    yield {"duckdb": duck, "sqlite": lite}
    lite.close()


def load(folder: Path, program: str = PROGRAM):
    knowledge = open_knowledge([folder], TableOptions())
    knowledge.load(folder / "marked.csv", options=TableOptions(missing=("?",)))
    knowledge.add_text(program)
    return knowledge


def plain(rows):
    """Numbers among symbols come back as text, and the symbol null among numbers as NULL."""
    return sorted(tuple(f"{v:.12g}" if isinstance(v, int | float) else v or "null" for v in row) for row in rows)


GOALS = [
    "order_group(R, G), order_select(R, S)",
    "order(R), not order_group(R, a)",
    "order(R), not order_select(R, _)",
    'order_it_s_so(R, "x\'); --")',
    'order_it_s_so(R, "back\\\\slash")',
    "order(R, G, S, _, _), S != 7",
    "order(R, _, null, _, _)",
    "order_group_a(R)",
    "order_select(R, S), A = S // 2, B = S div 2, C = S mod -2, D = S / 2",
    "lines_n(_, N), A = N // 2, B = N div 2, C = N mod 3, D = 7 div N, E = 7 / N",
    "order_select(R, S), A = 1 - (S - -3) * -S, B = min(S, log(S)), C = sqrt(S) + abs(S) + exp(1)",
    'order_since(R, D), N = days("2025-03-01") - days(D), D < "2025-02"',
    "order(R), N = count { L : lines_order_id(L, R) }, S = sum { V, L : lines_order_id(L, R), lines_n(L, V) }",
    "order(R), M = mean { V, L : lines_order_id(L, R), lines_n(L, V) }",
    "order(R), 1 < count { V : lines(R, V, _) }",
    "order(R), M = max { R : edge(R, _) }",
    "M = min { G : order_group(_, G) }",
    "N = count { L : long(L) }",
    "order(R), N = count { L : long(L), lines_order_id(L, R) }",
    "lines(R, _, 2)",
    "lines_size(_, S), S > 2",
    "lines_size(_, S), lines_size(_, T), S <= T",
    "M = max { S : lines_size(_, S) }, N = mean { S, L : lines_size(L, S) }",
    "lines_size(_, S), not band(_, S)",
    "lines(_, _, S), edge(S, _)",
    "marked_weight(R, W), W > 9.7",
    "marked(R), not marked_colour(R, _)",
    "path(X, Y)",
    "near(X)",
    "band(R, B)",
    "edge(X, _), any, not none(X), X != a",
]


@pytest.mark.parametrize("goal", GOALS)
def test_a_goal_has_the_engines_answers(folder, databases, goal):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RulelearnWarning)  # of divisions by zero
        knowledge = load(folder)
        expected = plain(knowledge.query(goal))
    assert expected
    for dialect, database in databases.items():
        assert plain(database.execute(goal_sql(knowledge, parse_goal(goal), dialect)).fetchall()) == expected, dialect


def model(rules, table="order", key=', key="id"'):
    return SavedModel(f':- model(version=1, defines=p/2, target="y", table="{table}"{key}).\n{rules}')


LIST = ":- ordered(p/2). p(R, no) :- order_group(R, a), order_select(R, S), S > 0.\n"
MODELS = [
    LIST,
    LIST + "p(R, linked) :- lines_order_id(_, R). p(R, 2) :- order(R).",
    LIST + "p(R, yes) :- order(R), not h(R). h(R) :- lines_order_id(L, R), lines_n(L, 2).",
    "p(R, Y) :- order_select(R, S), Y = 0.1 - 2.5 * S.",
    "p(R, N) :- lines_order_id(L, R), lines_n(L, N), N > 0.",
    ":- ordered(w/2). w(R, 1.5) :- order_group(R, a). w(R, -1) :- order_group(R, b). p(R, Y) :- w(R, W), Y = 2 * W.",
    "p(R, a) :- order_group(R, a). p(R, b) :- order_group(R, b).",
]


@pytest.mark.parametrize("rules", MODELS)
def test_a_model_has_the_engines_predictions(folder, databases, rules):
    knowledge = load(folder, "")
    expected = plain(model(rules).predict(knowledge).items())
    for dialect, database in databases.items():
        assert plain(database.execute(model_sql(model(rules), knowledge, dialect)).fetchall()) == expected, dialect


def test_a_list_is_one_case_over_one_table(folder):
    tree = sqlglot.parse_one(
        model_sql(model(LIST + "p(R, yes) :- order(R)."), load(folder, ""), "postgres"), "postgres"
    )
    case = "CASE WHEN o.\"Group\" = 'a' AND o.\"select\" > 0 THEN 'no' ELSE 'yes' END"
    assert [each.alias_or_name for each in tree.args.pop("with_").expressions[0].selects] == [
        "written # id",
        "Group",
        "select",
    ]
    assert tree.sql() == f'SELECT o."written # id" AS "id", {case} AS "p" FROM "order_read" AS o'


def test_a_linear_model_is_one_expression(folder):
    weights = ":- ordered(w/2). w(R, 3) :- order_group(R, a). w(R, 0) :- order(R). p(R, Y) :- w(R, W), Y = 1 + W."
    tree = sqlglot.parse_one(model_sql(model(weights), load(folder, ""), "duckdb"), "duckdb")
    assert tree.selects[1].this.sql() == "CAST(1 AS BIGINT) + CASE WHEN o.\"Group\" = 'a' THEN 3 ELSE 0 END"


def test_a_computed_model_is_refused(tmp_path):
    tennis, saved = Path(__file__).parents[2] / "kb" / "tennis.csv", tmp_path / "bayes.dl"
    rl.learn(rl.load(tennis), target="play", learner="naive_bayes").save(saved)
    with pytest.raises(InexpressibleError, match="computed by its learner's code"):
        model_sql(SavedModel.read(saved), open_knowledge([tennis], TableOptions()), "duckdb")


def test_rows_without_a_key_come_with_their_columns(folder, databases):
    sql = model_sql(model("p(R, big) :- lines_n(R, 2).", "lines", ""), load(folder, ""), "sqlite")
    assert databases["sqlite"].execute(sql).fetchall() == [(1, 2, "5more", "big")] * 2


@pytest.mark.parametrize(
    ("program", "goal", "dialect", "reason"),
    [
        ("t(1, 2). t(X, Y) :- t(X, Z), t(Z, Y).", "t(X, Y)", "duckdb", "must be linear"),
        ("a(1). a(X) :- b(X). b(X) :- a(X).", "a(X)", "sqlite", "no mutual recursion"),
        (PROGRAM, "path(X, Y)", "spark", "a cycle never ends"),
        ("0.5::a(1).", "a(X)", "duckdb", "no probabilities"),
        ("", "lines_n(L, 2)", "duckdb", "row numbers of lines"),
        ("", "lines_n(1, N)", "duckdb", "row numbers of lines"),
        ("v(1). v(a).", "v(S), S > 2", "duckdb", "both numbers and symbols"),
    ],
)
def test_what_sql_cannot_say_is_refused(folder, program, goal, dialect, reason):
    with pytest.raises(InexpressibleError, match=reason):
        goal_sql(load(folder, program), parse_goal(goal), dialect)
