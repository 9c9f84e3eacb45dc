import datetime as dt

import openpyxl
import pytest

import rulelearn as rl


@pytest.fixture
def workbook(tmp_path):
    def save(**sheets):
        book = openpyxl.Workbook()  # its first sheet stays empty
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            sheet.sheet_state = "hidden" if name == "hidden" else "visible"
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


def test_cells_keep_their_values(workbook):
    row = [1e-12, 1.234, -1e20, "007", True, "true", dt.date(2024, 4, 3), dt.datetime(2024, 4, 3, 5, 6), dt.time(5, 6)]
    kb = rl.load(workbook(a=[[None, *"abcdefghi"], [None, *row]], hidden=[["x"], [1]]))
    spelt = ("007", "TRUE", "true", "2024-04-03", "2024-04-03T05:06:00", "05:06:00")
    assert list(kb.query("book(A, B, C, D, E, F, G, H, I)")) == [(*row[:3], *spelt)]


def test_several_sheets_are_a_database(workbook):
    kb = rl.load(workbook(People=[["id", "name"], [7, "ann"]], Pets=[["owner"], [7]]))
    assert list(kb.query("pets_owner(_, P), people_name(P, N)")) == [(7, "ann")]
    with pytest.raises(rl.RulelearnError, match="nothing defines name/2"):
        kb.query("name(P, N)")


def test_an_origin_is_the_sheet_and_its_row(workbook):
    path = workbook(a=[["x"], [1]], b=[[], ["Title"], [], ["k", "note"], [1, "two\nlines"], [], [1, "again"]])
    with pytest.raises(rl.RulelearnError, match="repeats 1 from line 5") as caught:
        rl.load(path, key="k")
    assert str(caught.value.origin) == f"{path}[b]:7"


def test_numbers_and_texts_with_a_decimal_comma_mix(workbook):
    kb = rl.load(workbook(a=[["x", "y"], [1.234, 1], ["2,5", 2]]), decimal=",")
    assert list(kb.query("x(_, X)")) == [(1.234,), (2.5,)]


def test_an_empty_workbook_is_an_error(workbook):
    with pytest.raises(rl.RulelearnError, match="workbook is empty"):
        rl.load(workbook())


def test_a_sheet_of_too_many_cells_is_refused(workbook, monkeypatch):
    monkeypatch.setattr("rulelearn.sources.workbook.MAX_SHEET_CELLS", 50)
    with pytest.raises(rl.RulelearnError, match="reaches to cell AA2"):
        rl.load(workbook(a=[["x"], {"AA": 1}]))


def test_an_error_cell_is_empty_with_a_warning(workbook):
    path = workbook(a=[["x", "y"], [1, 2], [3, "#N/A"], [4, "#N/A"]], hidden=[["x"], ["#REF!"]])
    with pytest.warns(rl.RulelearnWarning, match="cell B3 holds the error #N/A, and is read as empty, like 1 more"):
        assert list(rl.load(path).query("y(R, Y)")) == [(1, 2)]
    assert list(rl.load(path, missing="#N/A").query("y(R, Y)")) == [(1, 2)]
