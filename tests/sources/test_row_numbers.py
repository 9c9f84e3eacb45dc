import numpy as np
import pytest

from rulelearn.sources.row_numbers import numbers_the_rows
from tests.tasks.tables import knowledge_of


def first_column(folder, header, cells):
    text = f"{header},y\n" + "".join(f"{cell},a\n" for cell in cells)
    (table,) = knowledge_of(folder, data=text).catalog.tables
    return table, table.columns[0]


@pytest.mark.parametrize("header", ["", "#", "No.", "Unnamed: 0", "index", "Row", "Row number", "S.No", "Nr", "Nº"])
@pytest.mark.parametrize("start", [0, 1, 501])
def test_a_counter_numbers_the_rows(tmp_path, header, start):
    assert numbers_the_rows(*first_column(tmp_path, header, range(start, start + 6)))


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("year", range(2001, 2007)),
        ("index", [3, 1, 2]),
        ("index", [1.5, 2.5, 3.5]),
        ("row", [1, 2, 2, 3]),
        ("row", ["a", "b", "c"]),
        ("No.", [1, "", 3]),
        ("No.", [1]),
    ],
)
def test_other_columns_do_not(tmp_path, header, cells):
    assert not numbers_the_rows(*first_column(tmp_path, header, cells))


def test_a_fold_is_judged_by_its_whole_file(tmp_path):
    table, _ = first_column(tmp_path, "#", range(9))
    fold = table.take(np.array([0, 4, 5]))
    assert numbers_the_rows(fold, fold.columns[0])
