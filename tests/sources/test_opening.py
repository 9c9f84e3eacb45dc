import subprocess
import sys

import pytest

from rulelearn.errors import RulelearnWarning, SettingError, SourceError
from rulelearn.sources import check_named_columns, is_table, open_tables, opening
from rulelearn.sources.options import TableOptions
from rulelearn.sources.table import Layout


@pytest.fixture
def table(tmp_path):
    def opened(content, name="cities.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return open_tables(tmp_path / name, TableOptions.parse(options))[0]

    return opened


def rows(table):
    columns = [table.keys, *map(table.cells, table.columns)]
    return [
        [each.values[each.codes[row]] if each.filled[row] else None for each in columns] for row in range(len(table))
    ]


CLEAN = "id,Town\n007,Köln\n#8,NO\n"


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (CLEAN, {}),
        (CLEAN.rstrip(), {}),
        (CLEAN.replace("\n", "\r\n").encode("utf-8-sig"), {}),
        (CLEAN.replace("\n", "\r"), {}),
        (CLEAN.replace(",", " , "), {}),
        ('"id","Town"\n007, "Köln"\n"#8",NO\n', {}),
        ("\n" + CLEAN.replace("\n#", "\n\n,\n#") + ",\n  \n", {}),
        (CLEAN.replace(",", "\t"), {"name": "cities.TSV"}),
        *((CLEAN.replace(",", each), {}) for each in ";\t|:§"),
        (CLEAN.replace("\n", ",\n"), {}),
        ("sep=;\r\n" + CLEAN.replace(",", ";"), {}),
        ("Cities\n" + CLEAN, {}),
        ("Cities, 2025\n\n" + CLEAN.replace(",", ";"), {}),
        ("Cities,\n,\n" + CLEAN, {}),
        ("# Saved: May 3, 2025, 10:00\n# By: Ann\n" + CLEAN, {}),
        (CLEAN.replace(",", "§"), {"sep": "§"}),
        (CLEAN.encode("cp1252"), {"encoding": "cp1252"}),
        (CLEAN.encode("utf-16"), {"encoding": "utf-16"}),
        ('A "title, here\n' + CLEAN, {"skip": 1}),
    ],
)
def test_ways_of_saving_give_the_same_table(table, content, options):
    assert rows(table(content, **options)) == [["007", "007", "Köln"], ["#8", "#8", "NO"]]


@pytest.mark.parametrize(
    ("content", "options", "words", "line"),
    [
        ("a,b\n1,2\n\n1,2,3\n", {}, "3 cells", 4),
        ('a,b\n"1\n1",2\n1\n', {}, "1 cell,", 4),
        ("a,b\nx,y,z\nu,v,w\n", {}, "3 cells", 2),
        ("Fee\n7,25\n8,5\n", {}, "--sep", 2),
        ("a,,c\nx,y,z\n", {}, "column 2 has no header", 1),
        ("a,b,\nx,y,\nx,y,z\n", {}, "value in line 3", 1),
        ("Town,TOWN\n", {}, "same name, town", 1),
        ("a;b,c\n1;2,5\n", {}, "--sep ';'", 1),
        ("", {}, "empty", 0),
        ("a\n", {"skip": 10**12}, "empty after", 0),
        (CLEAN.encode("cp1252"), {}, "--encoding", 2),
        ("a,b\n".encode("utf-16-le"), {}, "--encoding", 1),
        ('a,b\n1,"x\n2,y\n', {}, "never closed", 2),
        ('a,b\n1,"x"y\n', {}, "closing quote", 2),
        ("k,b\n1,x\n2,y\n1,z\n", {"key": "k"}, "repeats 1 from line 2", 4),
        ("k,b\n1,x\n,y\n", {"key": "k"}, "empty", 3),
        ("a\n1\nnone\n", {"numeric": "a"}, "--missing", 3),
        ("1\t2\n3\n", {"name": "edge.facts"}, "1 cell", 2),
    ],
)
def test_a_fault_is_reported_with_its_line(table, content, options, words, line):
    with pytest.raises(SourceError, match=words) as caught:
        table(content, **options)
    assert caught.value.origin.line == line


@pytest.mark.parametrize(
    ("header", "key"), [("ID", "ID"), ("City ID", "City ID"), ("cities_id", "cities_id"), ("town_id", None)]
)
def test_the_key_is_found_by_its_name(table, header, key):
    found = table(f"x,{header}\na,20\nb,10\n")
    assert (found.key and found.key.header) == key
    assert [row[0] for row in rows(found)] == ([20, 10] if key else [1, 2])


def test_an_id_that_repeats_is_no_key(table):
    with pytest.warns(RulelearnWarning, match="repeats 5 from line 2"):
        assert rows(table("id\n5\n5\n")) == [[1, 5], [2, 5]]


@pytest.mark.filterwarnings("error")
def test_an_id_that_is_only_part_of_a_key_draws_no_warning(table):
    assert table("id,year\n5,2001\n5,2002\n5,2003\n6,2001\n6,2002\n").key is None


def test_an_empty_row_keeps_its_number_unless_it_trails(table):
    found = table("a,b\n1,2\n\n,\n3,4\n,\n")
    assert rows(found) == [[1, 1, 2], [2, None, None], [3, 3, 4]]
    assert list(found.lines) == [2, 4, 5]


def test_a_header_alone_is_a_table_without_rows(table):
    assert rows(table("id,b\n")) == rows(table('"a"\n')) == []


def test_quotes_are_text_in_a_facts_file(table):
    assert rows(table('"a\t1\n\nb, c\t\n', "edge.facts")) == [[1, '"a', 1], [2, "b, c", None]]


def test_options_name_columns_by_header_name_or_table(table):
    found = table("Zip Code,n,m\n1.10,007,NA\n", nominal="cities.zip_code", numeric=["N"], missing="NA")
    assert rows(found) == [[1, "1.10", 7, None]]
    with pytest.raises(SettingError, match="did you mean Zip Code"):
        check_named_columns([found], TableOptions.parse({"key": "zip cod"}))


def test_the_layout_is_recorded(table):
    assert table("Title\n\na;b\n1;2\n").layout == Layout(";", 2)


@pytest.mark.parametrize(
    ("content", "headers"),
    [
        ("People\nname,town\nann,york\n", ["name", "town"]),
        ("People;\nname;town\nann;york\n", ["name", "town"]),
        ("People 2025\nname;town\nann;york\n", ["name", "town"]),
        ("People\nname;town\nann;york\nbob;york\n", ["name", "town"]),
        ("Genres\ndrama|crime\ncomedy|war\ndrama|war\n", ["Genres"]),
    ],
)
def test_a_title_is_told_from_the_header_of_a_single_column(table, content, headers):
    assert [column.header for column in table(content).columns] == headers


def test_a_line_that_could_be_either_is_an_error(table):
    content = "Name\nLee, Ann\nDoe, Bo\n"
    with pytest.raises(SourceError, match=r"--skip 1;.* --sep ';'"):
        table(content)
    assert rows(table(content, sep=";")) == [[1, "Lee, Ann"], [2, "Doe, Bo"]]
    assert rows(table(content, skip=1)) == [[1, "Doe", "Bo"]]


@pytest.mark.parametrize(
    "options",
    [
        {"kye": "a"},
        {"sep": "ab"},
        {"skip": -1},
        {"encoding": "hex"},
        {"key": True},
        {"decimal": ";"},
        {"date_format": "%d/%m"},
    ],
)
def test_a_bad_option_is_named(options):
    with pytest.raises(SettingError, match=next(iter(options))):
        TableOptions.parse(options)


def test_a_large_file_is_split_only_when_used_and_may_be_gone_by_then(table, tmp_path, monkeypatch):
    monkeypatch.setattr(opening, "_CHECKED_AT_ONCE", 0)
    found = table("a,b\n1\n")
    (tmp_path / "cities.csv").unlink()
    assert [column.name for column in found.columns] == ["a", "b"]
    with pytest.raises(SourceError, match="line 2"):
        len(found)


def test_a_folder_is_its_tables(tmp_path):
    with pytest.raises(SourceError, match="no tables"):
        open_tables(tmp_path, TableOptions())
    for name, content in {"b.csv": "x\n", "a.facts": "1\n", "c.facts": "", ".d.csv": "\0"}.items():
        (tmp_path / name).write_text(content)
    with pytest.warns(RulelearnWarning, match="c.facts"):
        tables = open_tables(tmp_path, TableOptions())
    assert [(each.name, each.has_short_names) for each in tables] == [("a", False), ("b", False)]
    assert is_table(tmp_path)
    assert not is_table(tmp_path / "rules.dl")


def test_a_small_table_needs_neither_duckdb_nor_numba(tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n1,x\n")
    code = (
        "import sys, rulelearn as rl; assert len(rl.load('t.csv').query('a(R, 1), b_x(R)')) == 1;"
        "assert not {'duckdb', 'numba'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
