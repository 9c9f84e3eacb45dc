"""The same cells give the same facts in every format."""

import csv
import sqlite3

import openpyxl
import pandas as pd
import polars as pl
import pytest

import rulelearn as rl

MESSY = [
    ["shop", "amount", "share", "paid", "seen"],
    ["north", "$1,200", "12 %", "yes", "31/03/2025 09:30"],
    ["south", "($12)", "n/a", "Yes", "2025-04-01T12:00:00+02:00"],
    ["east", "pending", "7.5 %", "no", "-"],
    ["NA", "$40.50", "3 %", "yes", "01/04/2025"],
    ["Total", "$1,228.50", "", "", ""],
]
FACTS = {
    ("north", 1200, 12, "yes", "2025-03-31T09:30:00"),
    ("south", -12, "null", "yes", "2025-04-01T10:00:00"),
    ("east", "pending", 7.5, "no", "null"),
    ("NA", 40.5, 3, "yes", "2025-04-01"),
}


@pytest.fixture(params=["csv", "xlsx", "parquet", "db", "pandas", "polars"])
def saved(request, tmp_path):
    def save(rows):
        path, frame = tmp_path / f"frame.{request.param}", pl.DataFrame(rows[1:], rows[0], orient="row")
        if request.param == "csv":
            with path.open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows(rows)
        elif request.param == "xlsx":
            book = openpyxl.Workbook()
            for row in rows:
                book.active.append(row)
            book.save(path)
        elif request.param == "db":
            connection = sqlite3.connect(path)
            frame.to_pandas().to_sql("frame", connection, index=False)
            connection.close()
        elif request.param == "parquet":
            frame.write_parquet(path)
        else:
            return frame if request.param == "polars" else frame.to_pandas()
        return path

    return save


def test_every_format_gives_the_same_facts(saved):
    assert set(rl.load(saved(MESSY)).query("frame(A, B, C, D, E)")) == FACTS


@pytest.mark.parametrize(
    ("last", "rows"),
    [(["Grand total:", 50, 2.0], 3), (["Total", 51, 7.0], 4), (["west", 50, 6.0], 4), (["Total", 50, 6.0], 3)],
)
def test_a_total_needs_its_label_and_its_sums(saved, last, rows):
    table = [["shop", "amount", "rate"], ["north", 30, 1.0], ["south", 12, 2.0], ["east", 8, 3.0], last]
    assert len(rl.load(saved(table)).query("frame(R)")) == rows


def test_digits_that_were_made_text_stay_categories():
    frame = pd.DataFrame({"zip": ["10001", "94110", "60601"] * 9, "y": list("aba") * 9})
    assert "nominal(zip" in str(rl.learn(rl.load(frame), target="y"))


@pytest.mark.parametrize("keys", [["+44123", "+44124"], ["1.10", "1.1"], ["Bob", "bob"]])
def test_a_column_that_points_at_keys_is_written_as_they_are(tmp_path, keys):
    (tmp_path / "users.csv").write_text("id,age\n{},1\n{},2\n".format(*keys))
    (tmp_path / "calls.csv").write_text("caller,n\n{0},1\n{1},2\n{1},3\n".format(*keys))
    found = rl.load(tmp_path).query("calls(U, N), users_age(U, A)")
    assert {row[1:] for row in found} == {(1, 1), (2, 2), (3, 2)}
