"""A list's probabilities on the command line: ranked, cut off, and exported."""

import sqlite3
from pathlib import Path

import duckdb
import pandas as pd
import pytest

from tests.cli.running import output_of, rulelearn

MODEL = """:- model(version=2, defines=predicted_left/2, target=left, key=id).
:- ordered(predicted_left/2).
predicted_left(R, yes) :- months(R, M), M <= 3 with yes=0.8.
predicted_left(R, no) :- months(R, M), M <= 12 with yes=0.3.
predicted_left(R, no) :- row(R) with yes=0.02.
"""
DERIVED = """:- model(version=2, defines=predicted_left/2, target=left, key=id).
probability_left(R, yes, P) :- months(R, M), P = 1 / M.
probability_left(R, no, P) :- months(R, M), P = 1 - 1 / M.
predicted_left(R, no) :- row(R).
"""


@pytest.fixture(autouse=True)
def _files(_beside_the_examples):
    Path("left.dl").write_text(MODEL)
    Path("new.csv").write_text("id,months\na,20\nb,10\nc,2\nd,5\n")


def keys(*options, model="left.dl"):
    return "".join(line[0] for line in output_of("predict", model, "new.csv", "--format", "csv", *options).split()[1:])


def test_rows_are_ranked_by_a_class_and_ties_keep_their_order():
    assert keys("--rank", "yes") == "cbda"
    assert keys("--rank", "No", "--top", 2) == "ab"
    assert keys("--rank", "yes", "--cut-off", 0.3) == "cbd"


def test_a_quantity_is_ranked_by_itself():
    header = ":- model(version=2, defines=predicted_fee/2, target=fee, key=id, task=regress).\n"
    Path("fee.dl").write_text(header + "predicted_fee(R, F) :- months(R, M), F = 3 * M.")
    assert (keys("--top", 3, model="fee.dl"), keys("--cut-off", 30, model="fee.dl")) == ("abd", "ab")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--top", 1], "which class"),
        (["--rank", "yse"], "did you mean yes"),
        (["--rank=no", "--cut-off=30"], "0 and 1"),
    ],
)
def test_a_ranking_that_cannot_be_meant_is_refused(options, message):
    code, _, err = rulelearn("predict", "left.dl", "new.csv", *options)
    assert (code, message in err) == (1, True)


@pytest.mark.parametrize("dialect", ["duckdb", "sqlite"])
@pytest.mark.parametrize(("text", "expected"), [(MODEL, [0.02, 0.3, 0.8, 0.3]), (DERIVED, [0.05, 0.1, 0.5, 0.2])])
def test_exported_sql_gives_the_probabilities(dialect, text, expected):
    Path("left.dl").write_text(text)
    query = output_of("export", "left.dl", "new.csv", "--to", "sql", "--probabilities", "--dialect", dialect)
    new = pd.read_csv("new.csv")
    if dialect == "sqlite":
        new.to_sql("new", connection := sqlite3.connect(":memory:"))
    else:
        (connection := duckdb.connect()).register("new", new)
    _, _, no, yes = zip(*sorted(connection.execute(query).fetchall()), strict=True)
    connection.close()
    assert (yes, no) == (pytest.approx(expected), pytest.approx([1 - each for each in expected]))
