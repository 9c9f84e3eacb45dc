import datetime as dt
import io
import re
import zipfile

import openpyxl
import pytest

import rulelearn as rl
from rulelearn.sources.content import Content
from rulelearn.sources.xlsx import as_shown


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
    monkeypatch.setattr("rulelearn.sources.xlsx.MAX_SHEET_CELLS", 50)
    with pytest.raises(rl.RulelearnError, match="reaches to cell AA2"):
        rl.load(workbook(a=[["x"], {"AA": 1}]))


def edited(path, pattern, replacement):
    """The workbook as another program would have written it."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    assert any(re.search(pattern, text) for text in parts.values())
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, re.sub(pattern, replacement, text))
    return path


def formatted(path, number_format):
    book = openpyxl.load_workbook(path)
    for cell in book["a"]["B"]:
        cell.number_format = number_format
    book.save(path)
    return path


def shown(path, decimal="."):
    data = as_shown(Content.of_file(path), decimal)
    return [cell.value for cell in openpyxl.load_workbook(io.BytesIO(data), data_only=True)["a"]["B"]]


@pytest.mark.parametrize("number_format", ["0%", "0.00%", "0.0 %", '#,##0.0%;[Red]-0.0%;"-"'])
def test_a_percentage_is_spelt_exactly(workbook, number_format):
    shares = [0.12, 0.07, 0.1 + 0.2, -0.125, 0, 15, 1e-9, None, "n/a", True]
    path = formatted(workbook(a=[["x", "y"], *([1, each] for each in shares)]), number_format)
    assert shown(path) == ["y", "12%", "7%", "30%", "-12.5%", "0%", "1500%", "0.0000001%", None, "n/a", True]
    assert shown(path, ",")[4] == "-12,5%"


@pytest.mark.parametrize("decimal", [None, ","])
def test_a_percentage_is_the_number_on_display(workbook, decimal):
    path = formatted(workbook(a=[["x", "y"], [1, 0.07], [2, 0.12345], [3, "#DIV/0!"]]), "0%")
    assert list(rl.load(path, decimal=decimal).query("y(R, Y)")) == [(1, 7), (2, 12.345)]


@pytest.mark.parametrize("number_format", ['0"%"', r"0\%", "0_%", "0.00"])
def test_a_percent_sign_that_is_only_text_scales_nothing(workbook, number_format):
    assert shown(formatted(workbook(a=[["x", "y"], [1, 12]]), number_format)) == ["y", 12]


def test_a_formula_gives_its_stored_result(workbook):
    path = formatted(workbook(a=[["x", "y", "z"], [1, "=A2/4", '=""']], hidden=[["=1"]]), "0%")
    edited(path, r"A2/4</f><v ?/>", "A2/4</f><v>0.25</v>")
    edited(path, '<c r="C2"', '<c r="C2" t="str"')
    assert shown(path) == ["y", "25%"]
    assert not list(rl.load(path).query("z(R, Z)"))


@pytest.mark.parametrize("stored", ["<v/>", "<v></v>", "", "<v>0</v>"])
def test_a_formula_with_no_result_names_its_cell(workbook, stored):
    path = edited(workbook(a=[["x", "y"], [1, 2], [3, "=A3*2"], [4, "=A4*2"]]), "</f><v ?/>", f"</f>{stored}")
    with pytest.raises(rl.RulelearnError, match=r"(?s)cell B3 holds a formula.*book.xlsx\[a\]:3.*save it"):
        rl.load(path)


def test_a_calculated_zero_is_a_result(workbook):
    path = edited(workbook(a=[["x", "y"], [0, "=A2*2"]]), "</f><v ?/>", "</f><v>0</v>")
    assert list(rl.load(edited(path, ' fullCalcOnLoad="1"', "")).query("y(_, Y)")) == [(0,)]


def test_tags_may_have_a_prefix(workbook):
    path = workbook(a=[["x", "y"], [1, "=A2"]])
    edited(path, r"<(/?)(worksheet|sheetData|row|c|f|v|is|t)\b", r"<\1x:\2")
    edited(path, r'(<x:worksheet) xmlns=("[^"]*")', r"\1 xmlns=\2 xmlns:x=\2")
    with pytest.raises(rl.RulelearnError, match="cell B2 holds a formula"):
        rl.load(path)


@pytest.mark.parametrize("error", ["#DIV/0!", "#N/A", "#SPILL!"])
def test_an_error_cell_is_empty(workbook, error):
    path = workbook(a=[["x", "y", "z"], [1, 2, "red"], [3, "#REF!", "#REF!"], [4, 5, "blue"]])
    kb = rl.load(edited(path, "#REF!", error))
    assert (list(kb.query("y(R, Y)")), list(kb.query("z(R, Z)"))) == ([(1, 2), (3, 5)], [(1, "red"), (3, "blue")])
