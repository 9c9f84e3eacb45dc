import csv
import io
import itertools
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulelearn.cli.formats import Format, render

SYMBOLS = st.text(st.sampled_from("ab ,;\"'\r\n\t=+-@é東"), max_size=5)
ROWS = st.lists(st.tuples(SYMBOLS, st.integers() | st.floats(allow_nan=False, allow_infinity=False)), max_size=4)


def text(shape, columns, rows):
    return "".join(render(shape, columns, rows))


@given(ROWS)
def test_json_reads_back(rows):
    assert json.loads(text(Format.JSON, ["S", "N"], rows)) == [{"S": symbol, "N": number} for symbol, number in rows]


@given(ROWS)
def test_csv_reads_back_but_for_the_mark_before_a_formula(rows):
    header, *found = csv.reader(io.StringIO(text(Format.CSV, ["S", "N"], rows), newline=""))
    assert header == ["S", "N"]
    for (symbol, number), (cell, digits) in zip(rows, found, strict=True):
        assert cell in (symbol, "'" + symbol)
        assert len(cell) == 1 or not cell.startswith(tuple("=+-@\t\r"))
        assert digits == str(number)


@pytest.mark.parametrize(
    ("value", "cell"),
    [("=A1", "'=A1"), ("@x", "'@x"), ("-2+3", "'-2+3"), (-2.5, "-2.5"), ("+", "+"), ("<=50K", "<=50K"), ("", '""')],
)
def test_csv_cells(value, cell):
    assert text(Format.CSV, ["X"], [(value,)]) == f"X\n{cell}\n"


@pytest.mark.parametrize(("value", "cell"), [("+4412345", "+4412345"), ("-007", "-007"), ("+44 20", "'+44 20")])
def test_a_sign_with_only_digits_is_no_formula(value, cell):
    assert text(Format.CSV, ["X"], [(value,)]) == f"X\n{cell}\n"


def test_a_table_lines_up_wide_characters_and_tells_symbols_from_numbers():
    assert text(Format.TABLE, ["Town", "N"], [("東 京", 2), ("york", "2")]).splitlines() == [
        "Town     N",
        "-------  ---",
        '"東 京"  2',
        'york     "2"',
    ]


@pytest.mark.parametrize(
    ("shape", "columns", "rows", "expected"),
    [
        (Format.TABLE, [], [()], "true\n"),
        (Format.CSV, [], [], "false\n"),
        (Format.JSON, [], [()], "[\n  {}\n]\n"),
        (Format.TABLE, ["X"], [], "no answers\n"),
        (Format.CSV, ["X"], [], "X\n"),
        (Format.JSON, ["X"], [], "[]\n"),
    ],
)
def test_ground_goals_and_no_answers(shape, columns, rows, expected):
    assert text(shape, columns, rows) == expected


@pytest.mark.parametrize("shape", Format)
def test_rows_are_taken_as_they_are_needed(shape):
    endless = zip(itertools.count())
    assert "1999" in "".join(itertools.islice(render(shape, ["N"], endless), 3))


def test_nothing_is_lost_between_batches():
    rows = [(number,) for number in range(4500)]
    assert json.loads(text(Format.JSON, ["N"], rows)) == [{"N": number} for number in range(4500)]
    assert text(Format.TABLE, ["N"], rows).split()[2:] == [str(number) for number in range(4500)]
