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
        (["1/31/2024 12:05 AM", "2/1/2024 13:00:59"], {}, ["2024-01-31T00:05:00", "2024-02-01T13:00:59"]),
        (["00002", "#13", "14"], {}, ["00002", "#13", 14]),
        (["2", "4", "more"] * 2, {}, [2, 4, "more"] * 2),
        (["1", "NA", "n/a", "?", "-", "NULL", "\\N", "nan", "#DIV/0!"], {}, [1, *[None] * 8]),
        (["1,5", "N/A"], {"numeric": "x"}, [1.5, None]),
        (["31.03.2025", "n/a"], {}, ["2025-03-31", None]),
        (["NA", "ZA"], {}, ["NA", "ZA"]),
        (["1.50", "2", "3", "4", "5", "pending", "NA"], {}, [1.5, 2, 3, 4, 5, "pending", None]),
        (["31.03.2025", "01.04.2025", "never"], {}, ["2025-03-31", "2025-04-01", "never"]),
        (["1.1", "1.10", "1.2", "1.3", "1.2.3"], {}, [1.1, "1.10", 1.2, 1.3, "1.2.3"]),
        (["$1,200", "($12)", "-$3.50", "0", "7", "USD 9"], {}, [1200, -12, -3.5, 0, 7, 9]),
        (["1.200,50 €", "3,50- €"], {}, [1200.5, -3.5]),
        (["\uff11\uff12", "5"], {}, [12, 5]),
        (["1.0", "2.0"], {"key": "x"}, [1, 2]),
        (["1.0", "1"], {"key": "x"}, ["1.0", 1]),
        (["(12)", "5"], {}, [-12, 5]),
        (["12 %", "7.5%"], {}, [12, 7.5]),
        (["5 kg", "7.5KG", "0"], {}, [5, 7.5, 0]),
        (["12A", "14C"], {}, ["12A", "14C"]),
        (["12A", "14A"], {}, ["12A", "14A"]),
        (["1980s", "1990s"], {}, ["1980s", "1990s"]),
        (["yes", "Yes", "yes", "No", "no", "No"], {}, ["yes"] * 3 + ["No"] * 3),
        (["New York", "New York", "new\xa0 york", "Zürich", "Zu\u0308rich"], {}, ["New York"] * 3 + ["Zürich"] * 2),
        (["yes", "Yes", "yes"], {"nominal": "x"}, ["yes", "Yes", "yes"]),
        (["yes", "Yes"], {"key": "x"}, ["yes", "Yes"]),
        (["+44123", "1.10", "12e4", "7"], {"key": "x"}, ["+44123", "1.10", "12e4", 7]),
        (["+44123", "7"], {"key": "x"}, ["+44123", 7]),
        (["AA", "Aa", "aa", "AaBb", "aabb"], {}, ["AA", "Aa", "aa", "AaBb", "aabb"]),
        (["CO", "Co", "NO", "No"], {}, ["CO", "Co", "NO", "No"]),
        (["Good", "good", "It broke in a week"], {}, ["Good", "good", "It broke in a week"]),
        (["2024-01-31", "31.01.2024", "31 Jan 2024 00:00"], {}, ["2024-01-31"] * 3),
        (["2024-05-01 10:00", "2024-05-01T10:00:00Z", "2024-05-01T19:00+09:00"], {}, ["2024-05-01T10:00:00"] * 3),
        (["31/03/25", "01/02/68"], {}, ["2025-03-31", "1968-02-01"]),
        (["930705", "940101"], {"date_format": "%y%m%d"}, ["1993-07-05", "1994-01-01"]),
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
        (["1,5", "none"], {"numeric": "x"}, "none"),
        (["1.5", "2,5"], {}, "two decimal marks: it has '2,5', and '1.5' in line 2"),
        (["$5", "7 €"], {}, "mixes currencies: it has '7 €', and '.5' in line 2"),
        (["01/01/24", "03/04/24"], {}, "--date-format %d/%m/%y or --date-format %m/%d/%y"),
        (["31/03/2024", "03/31/2024"], {}, "either order"),
    ],
)
def test_a_guess_that_could_be_wrong_is_an_error(table, spellings, options, words):
    with pytest.raises(SourceError, match=words) as caught:
        values(table(spellings, **options))
    assert caught.value.origin.line == 3


def test_several_units_stay_symbols(table):
    with pytest.warns(RulelearnWarning, match="no one unit.* '7 lb', and '5 kg' in line 2"):
        assert values(table(["5 kg", "7 lb"])) == ["5 kg", "7 lb"]


@pytest.mark.parametrize(("header", "back", "century"), [("due", 1, 0), ("born", 1, -100), ("day", 40, -100)])
def test_a_year_of_two_digits_lies_ahead_only_among_recent_dates(tmp_path, header, back, century):
    year = date.today().year
    (tmp_path / "t.csv").write_text(f"{header}\n31/03/{(year - back) % 100:02}\n31/03/{(year + 2) % 100:02}\n")
    found = dict(rl.load(tmp_path / "t.csv").query(f"{header}(R, D)"))
    assert found == {1: f"{year - back}-03-31", 2: f"{year + 2 + century}-03-31"}


def test_the_order_of_rows_does_not_choose_a_spelling(table):
    assert values(table(["Yes", "yes"])) == values(table(["yes", "Yes"])) == ["yes", "yes"]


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
