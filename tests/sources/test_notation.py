import random
from datetime import date, timedelta

import numpy as np
import pytest

import rulelearn as rl
from rulelearn.errors import RulelearnWarning, SourceError
from rulelearn.sources import open_tables
from rulelearn.sources.dates import FORMATS
from rulelearn.sources.options import TableOptions


@pytest.fixture
def table(tmp_path):
    def opened(spellings, beside="k", separator=";", **options):
        lines = [f"x{separator}y", *(f'"{each}"{separator}"{beside}"' for each in spellings)]
        (tmp_path / "t.csv").write_text("\n".join(lines), encoding="utf-8")
        return open_tables(tmp_path / "t.csv", TableOptions.parse(options))[0]

    return opened


def values(table):
    cells = table.cells(table.columns[0])
    return [None if code < 0 else cells.values[code] for code in cells.codes]


@pytest.mark.parametrize(("gap", "point"), [("", ","), (".", ","), (",", "."), ("\xa0", ","), (" ", "."), ("'", ".")])
def test_formatted_numbers_come_back(table, gap, point):
    chance = random.Random(0)
    numbers = [chance.randint(-(10**digits), 10**digits) / 100 for digits in range(1, 13) for _ in range(9)]
    spellings = [f"{each:,.2f}".translate({ord(","): gap, ord("."): point}) for each in numbers]
    assert values(table([*spellings, ""])) == [*numbers, None]


@pytest.mark.parametrize("form", FORMATS)
def test_formatted_dates_come_back(table, form):
    days = [date(1999, 12, 1) + timedelta(37 * step) for step in range(30)]
    assert values(table([day.strftime(form) for day in days])) == [day.isoformat() for day in days]


@pytest.mark.parametrize(
    ("spellings", "options", "expected"),
    [
        (["1.250", "40"], {"beside": "7,5"}, [1250, 40]),
        (["1.250", "40"], {"beside": "7.5"}, [1.25, 40]),
        (["1.250", "40"], {"separator": ","}, [1.25, 40]),
        (["1.250", "0.125"], {}, [1.25, 0.125]),
        (["1.000"], {"decimal": ","}, [1000]),
        (["1,250"], {"decimal": ","}, [1.25]),
        (["1,250"], {"decimal": "."}, [1250]),
        (["1,250", "1,000,000"], {}, [1250, 1000000]),
        (["1,5", "n/a"], {"missing": "n/a", "numeric": "x"}, [1.5, None]),
        (["\N{MINUS SIGN}2", "3"], {}, [-2, 3]),
        (["1,5"], {"nominal": "x"}, ["1,5"]),
        (["03/04/2024"], {"nominal": "x"}, ["03/04/2024"]),
        (["03/04/2024"], {"beside": "12/31/2024"}, ["2024-03-04"]),
        (["03/04/24"], {"date_format": "%d/%m/%y"}, ["2024-04-03"]),
        (["20240131"], {"date_format": "%Y%m%d"}, ["2024-01-31"]),
        (["1/31/2024 12:05 AM", "2/1/2024 13:00:59"], {}, ["2024-01-31T00:05", "2024-02-01T13:00:59"]),
        (["00002", "#13", "14"], {}, ["00002", "#13", 14]),
        (["2", "4", "more"] * 2, {}, [2, 4, "more"] * 2),
    ],
)
def test_what_is_settled_is_read_quietly(table, spellings, options, expected):
    assert values(table(spellings, **options)) == expected


@pytest.mark.parametrize(
    ("spellings", "options", "words"),
    [
        (["5", "1,234"], {}, "--decimal"),
        (["5", "1.234"], {}, "--decimal"),
        (["5", "1.234"], {"separator": ",", "beside": "7,5"}, "--decimal"),
        (["01/01/2024", "03/04/2024"], {}, "--date-format %d/%m/%Y or --date-format %m/%d/%Y"),
        (["03/04/2024", "12/31/2024"], {"date_format": "%d/%m/%Y"}, "12/31/2024"),
        (["1,5", "n/a"], {"numeric": "x"}, "n/a"),
    ],
)
def test_a_guess_that_could_be_wrong_is_an_error(table, spellings, options, words):
    with pytest.raises(SourceError, match=words) as caught:
        values(table(spellings, **options))
    assert caught.value.origin.line == 3


@pytest.mark.parametrize(
    ("spellings", "words"),
    [
        (["1", "n/a", "n/a"], "--missing"),
        (["1,5", "about 2", "3"], "--missing"),
        (["31.03.2025", "n/a"], "--missing"),
        (["1.5", "2,5"], "--decimal"),
        (["", "$12"], "unit"),
        (["", "03/04/24"], "--date-format"),
        (["2024-01-31", "31.01.2024"], "one format"),
        (["yes", "Yes", "yes"], "only in case"),
    ],
)
def test_a_doubtful_column_of_symbols_draws_a_warning(table, spellings, words):
    with pytest.warns(RulelearnWarning, match=words) as caught:
        found = values(table(spellings))
    assert [each.message.origin.line for each in caught] == [3]
    assert found == values(table(spellings, nominal="x"))


def test_dates_that_a_spreadsheet_saved_as_numbers_draw_a_warning(tmp_path):
    (tmp_path / "t.csv").write_text("Start date,Salary\n45747,45000\n")
    with pytest.warns(RulelearnWarning, match="Start date .* count of days"):
        assert list(rl.load(tmp_path / "t.csv").query("t(A, B)")) == [(45747, 45000)]
    assert len(rl.load(tmp_path / "t.csv", numeric="start_date").query("t(A, B)")) == 1


def test_some_rows_are_read_as_all_were(table):
    for spellings in (["1.250", "7,5"], ["1.250", "7.5"], ["03/04/2024", "12/31/2024"]):
        whole = table(spellings)
        assert values(whole.take(np.array([0]))) == values(whole)[:1]


def test_the_options_work_in_a_load_directive(tmp_path):
    (tmp_path / "t.csv").write_text("a;b\n1,250;03/04/2024\n")
    (tmp_path / "p.dl").write_text(':- load("t.csv", decimal=",", date_format="%d/%m/%Y").\n')
    assert list(rl.load(tmp_path / "p.dl").query("t(A, B)")) == [(1.25, "2024-04-03")]


@pytest.mark.parametrize("row", ["1.250;03/04/2024", "1250.0;2024-04-03"])
def test_a_model_settles_what_a_new_file_leaves_open(tmp_path, row):
    (tmp_path / "new.csv").write_text(f"Fee;Since\n{row}\n")
    (tmp_path / "m.dl").write_text(
        ':- model(version=1, defines=p/2, target=y, columns=[numeric("Fee", decimal(",")),'
        ' nominal("Since", date_format("%d/%m/%Y"))]).\np(R, yes) :- fee(R, 1250), since(R, "2024-04-03").\n'
    )
    assert rl.load_model(tmp_path / "m.dl").predict(rl.load(tmp_path / "new.csv")) == {1: "yes"}
