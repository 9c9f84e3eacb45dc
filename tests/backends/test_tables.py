"""An engine must read a table as the embedded reader does, or refuse it."""

import gzip
import random
import tracemalloc
import warnings
import zipfile

import duckdb
import pandas as pd
import pytest
from sqlglot import exp

import rulelearn
from rulelearn.backends.connecting import connect
from rulelearn.backends.table_profiles import MOST_TEXTS
from rulelearn.backends.tables import TableOpener
from rulelearn.errors import RulelearnError, RulelearnWarning, SourceError
from rulelearn.knowledge.base import Knowledge
from rulelearn.sources.options import TableOptions
from rulelearn.sources.spelling import number
from rulelearn.sql.operands import TAG
from rulelearn.sql.tables import row_label
from tests.effort import quick_then_slow
from tests.sql import messy


@pytest.fixture
def connection(engine_url):
    with connect(engine_url) as opened:
        yield opened


def embedded(path, options):
    knowledge = Knowledge()
    knowledge.load(path, options=options)
    [table] = knowledge.catalog.tables
    columns = [table.keys, *map(table.cells, table.columns)]
    rows = zip(*([cells.values[code] if code >= 0 else None for code in cells.codes] for cells in columns), strict=True)
    return {row[0]: row[1:] for row in rows}, [cells.kind for cells in columns], len(table)


def in_engine(connection, path, options):
    def decoded(cell, column):
        if cell is None or not all(table.kinds(column)):
            return cell
        return cell[1:] if cell.startswith(TAG) else number(cell)

    [table] = TableOpener(connection).open([path], options).catalog.tables
    headers = [column.header for column in table.columns] + ([] if table.key else [row_label(table)])
    found = connection.rows(exp.select(*(exp.column(each, quoted=True) for each in headers)).from_(table.view))
    rows = [(*map(decoded, row, table.columns), *row[len(table.columns) :]) for row in found]
    named = {row[table.key.position if table.key else -1]: row[: len(table.columns)] for row in rows}
    assert len(named) == len(rows)
    return named, [table.keys.kind, *(table.cells(each).kind for each in table.columns)], len(table)


def saved(folder, text, name="t.csv"):
    data = text if isinstance(text, bytes) else text.encode()
    (folder / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    return folder / name


ALIKE = {
    "symbols": ("id,a,b,c\n1,007,NO,1.10\n2,12,TRUE,x\n3,,None,2.5\n", {}),
    "numbers": ("a,b,c,d\n1e3,+2,9007199254740993,99999999999999999999\n.5,2.0,-1,1\n", {}),
    "missing": ("a,b\n?,NA\n2,x\n-1,?\n", {"missing": ["?", "-1"]}),
    "key": ("sku,id\nb,1\n007,1\n7,2\n", {"key": "sku"}),
    "kinds": ("a,b\n007,1.50\n8,2\n", {"numeric": "a", "nominal": "b"}),
    "blanks": ("a,b\n 1 ,\N{NO-BREAK SPACE}x y\t\n2, \n", {}),
    "quotes": ('a,b\n"x,""y""","1"\n"two\nlines",""\n#3,4\nback\\,5\n', {}),
    "empty rows": ("a,b\n1,2\n\n,\n3,4\n,\n,\n", {}),
    "empty rows and a key": ("id,b\n1,2\n\n,\n3,4\n", {}),
    "dates": ("a,b\n2024-01-31,2024-01-31 09:30\n,2024-02-01T10:00:00Z\n", {}),
    "decimal commas": ("a;b;c\n1,5;1.250,75;1.234\n2;3;5\n", {}),
    "thousands": ('a,b\n"1,250.5",1 000\n2,3\n', {}),
    "title": ("Sales\n\na,b\n1,2\n3,4\n", {}),
    "spreadsheet": ("\ufeffa,b,\r\n1,x,\r\n2,y,\r\n", {}),
    "no rows": ("a,b\n", {}),
    "one column": ("a\n1\n3\n\n", {}),
    "inches": ('a,b\n1,5" nail\n2,"two\nlines ""x"""\n', {}),
    "blank lines": ("\n \na,b\n1,2\n  \n\t\n3,4\n,,,\n5,6\n \n", {}),
    "mixed line ends": ("a,b\r\n1,x\n2,y\r3,z\r\n4,w", {}),
    "a header of two lines": ('"a\nb",c\n1,2\n', {}),
    "a space before a quote": ('a,b\n1,  "x,y"\n', {}),
    "cp1252": (b"a,b\n\xe9,1\n", {"encoding": "cp1252"}),
    "totals": ("shop,a,b\nx,$30,1\ny,$12,NA\n,,\nTotal,$42,\n,,\n", {}),
    "totals and a key": ("id,a\n1,30\n2,12\nTotal,42\n", {}),
    "no totals": ("shop,a\nx,30\ny,12\nTotal,7\n", {}),
    "dates that another column settles": ("a,b\n01/02/2024,31/01/2024\n03/04/2024,01/01/2024\n", {}),
    "days of the year": ("a,b\n2024-031,1\n2024-032,1\n", {"date_format": "%Y-%j"}),
    "odd headers": ('"a ""b""",c.d,`e`,x\n1,2,3,4\n', {}),
}


@pytest.mark.parametrize("case", quick_then_slow(ALIKE, 4))
def test_text_is_read_alike(connection, tmp_path, case):
    path, options = saved(tmp_path, ALIKE[case][0]), TableOptions.parse(ALIKE[case][1])
    with warnings.catch_warnings(action="ignore", category=RulelearnWarning):
        assert in_engine(connection, path, options) == embedded(path, options)


@pytest.mark.slow
def test_a_late_fraction_counts(connection, tmp_path):
    path = saved(tmp_path, "a,b\n" + "1,padding past the head\n" * 30_000 + "2.6,x\n", "t.csv.gz")
    rows, kinds, size = in_engine(connection, path, TableOptions())
    assert (rows[30_001], kinds, size) == ((2.6, "x"), ["numeric", "numeric", "nominal"], 30_001)


@pytest.mark.slow
def test_parquet_is_read_alike(connection, tmp_path):
    path = tmp_path / "t.parquet"
    duckdb.sql("""
        SELECT *, '2024-01-31 10:00:00+02'::TIMESTAMPTZ AS zoned FROM (VALUES
        (true, DATE '2024-01-31', 'NaN'::DOUBLE, 0.1::FLOAT, 0.50, ' 7 ', TIMESTAMP '2024-01-31', NULL, -1),
        (false, NULL, 2.5, 3, 12.25, '007', TIMESTAMP '2024-02-01', TIMESTAMP '2024-01-31 09:30:00.12', 4),
        (NULL, DATE '1999-12-01', 2, NULL, NULL, '', NULL, TIMESTAMP '2024-01-31', NULL))
    """).write_parquet(str(path))
    options = TableOptions(missing=("-1",))
    assert in_engine(connection, path, options) == embedded(path, options)


@pytest.fixture
def in_parts(tmp_path):
    (folder := tmp_path / "shop" / "orders.parquet").mkdir(parents=True)
    pd.DataFrame({"item": ["b", "a"], "total": [3, 1]}).to_parquet(folder / "part-0.parquet")
    pd.DataFrame({"total": [2], "item": ["c"], "note": ["late"]}).to_parquet(folder / "part-1.parquet")
    for name in ("_SUCCESS", ".part-0.parquet.crc"):
        (folder / name).touch()
    return folder


def test_parquet_in_parts_is_one_table(connection, in_parts):
    rows = {1: ("b", 3, None), 2: ("a", 1, None), 3: ("c", 2, "late")}
    for source in (in_parts, in_parts.parent):
        assert in_engine(connection, source, TableOptions())[0] == embedded(source, TableOptions())[0] == rows


@pytest.mark.parametrize("engine", [None, "duckdb::memory:"])
def test_a_later_part_may_have_fractions(in_parts, engine):
    pd.DataFrame({"item": ["d"], "total": [2.6]}).to_parquet(in_parts / "part-2.parquet")
    with rulelearn.load(in_parts, engine=engine) as kb:
        assert list(kb.query("total(4, T)")) == [(2.6,)]


@pytest.mark.parametrize("engine", [None, "duckdb::memory:"])
def test_partitions_are_not_passed_over(in_parts, engine):
    (in_parts / "year=2025").mkdir()
    with pytest.raises(SourceError, match="year=2025 is no part"):
        rulelearn.load(in_parts.parent, engine=engine)


REFUSED = {
    "not UTF-8 text": (b"a,b\n\xe9,1\n", {}, "t.csv"),
    r"\.xlsx files": ("", {}, "t.xlsx"),
    "not Parquet": ("a,b\n", {}, "t.parquet"),
    "would be rounded": ("a,b\n9007199254740993,1\n0.5,1\n", {}, "t.csv"),
    "before decimals or between thousands": ('a,b\n"1,234",1\n1.234,1\n', {}, "t.csv"),
    "key a repeats 2": ("a,b\n2,1\n2,1\n", {"key": "a"}, "t.csv"),
    "key a is empty": ("a,b\n2,1\n,1\n", {"key": "a"}, "t.csv"),
    "must hold numbers, but has 'x'": ("a,b\n2,1\nx,1\n", {"numeric": "a"}, "t.csv"),
    "column 3 has no header": ("a,b,\n1,2,3\n", {}, "t.csv"),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_refusals(connection, tmp_path, reason):
    text, options, name = REFUSED[reason]
    with pytest.raises(SourceError, match=reason):
        in_engine(connection, saved(tmp_path, text, name), TableOptions.parse(options))


@pytest.mark.parametrize("row", ["1", "1,2,3", '1,"x', '1,"x"y', '1,"x\n2,"y"'])
@pytest.mark.slow
def test_a_broken_row_is_an_error(connection, tmp_path, row):
    with pytest.raises(RulelearnError, match=r"t\.csv"):
        in_engine(connection, saved(tmp_path, "a,b\n" + f"1,{'x' * 3000}\n" * 100 + f"{row}\n5,6\n"), TableOptions())


@pytest.mark.parametrize("late", ["\n", "  \n", ",,,\n", ",\n", "2,y\r\n", "2,y\r", '2, "y"\n', '2,"y\r\nz"\n'])
@pytest.mark.slow
def test_an_odd_line_past_the_head_is_read_alike(connection, tmp_path, late):
    path = saved(tmp_path, "a,b\n" + f"1,{'x' * 3000}\n" * 100 + f"{late}5,z\n")
    assert in_engine(connection, path, TableOptions()) == embedded(path, TableOptions())


@pytest.mark.slow
def test_an_empty_line_in_one_column_never_shifts_the_rows(connection, tmp_path):
    path = saved(tmp_path, "a\n" + "1\n" * 100 + "\n3\n")
    assert in_engine(connection, path, TableOptions()) == embedded(path, TableOptions())


def test_a_zipped_file_is_read_alike(connection, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "flights.csv.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("flights.csv", "a,b\n1,x\n2,y\n")
    assert in_engine(connection, tmp_path, TableOptions()) == embedded(path, TableOptions())
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("planes.csv", "a\n1\n")
    with pytest.raises(SourceError, match="an archive of several files"):
        in_engine(connection, path, TableOptions())


@pytest.mark.parametrize("keys", [["31/03/2025", "01/04/2025"], ["+44123", "1.10", "12e4", "7"]])
def test_predict_gives_keys_as_they_are_written(engine_url, tmp_path, keys):
    path = saved(tmp_path, "id,x\n" + "".join(f"{each},1\n" for each in keys))
    text = ':- model(version=1, defines=p/2, target="y", key="id"). p(R, yes) :- x(R, 1).'
    with rulelearn.load(path, engine=engine_url) as kb:
        assert list(map(str, rulelearn.load_model(saved(tmp_path, text, "m.dl")).predict(kb))) == keys


def test_a_frame_is_refused(connection):
    with pytest.raises(SourceError, match="cannot read a DataFrame"):
        TableOpener(connection).open([pd.DataFrame({"a": [1]})])


@pytest.mark.parametrize("seed", quick_then_slow([1, 0, 2, 3], 1))
@pytest.mark.parametrize("name", messy.SPELLERS)
def test_a_messy_column_is_read_alike(tmp_path, name, seed):
    path = messy.saved(tmp_path / "t.csv", messy.column(name, seed))
    with connect("duckdb::memory:") as connection:
        assert in_engine(connection, path, TableOptions()) == embedded(path, TableOptions())


@pytest.mark.slow
@pytest.mark.parametrize("name", [*messy.NUMBERS, *messy.DATES, "postcodes"])
def test_witnesses_stand_for_a_column_of_many_texts(tmp_path, name):
    cells = [*messy.column(name, 1, size=8000), *(["12.50-", "13.50-", "14.50-"] if name == "dollars" else [])]
    assert len(set(cells)) > MOST_TEXTS
    path = messy.saved(tmp_path / "t.csv", cells)
    with connect("duckdb::memory:") as connection:
        assert in_engine(connection, path, TableOptions()) == embedded(path, TableOptions())


@pytest.mark.slow
def test_a_table_of_messy_columns_is_read_alike(connection, tmp_path):
    names = ["long", "dollars", "euros", "zones", "month first with times", "month names", "categories", "rooms"]
    pd.DataFrame({each: messy.column(each, 1) for each in names}).to_csv(path := tmp_path / "t.csv", index=False)
    assert in_engine(connection, path, TableOptions()) == embedded(path, TableOptions())


def test_long_numbers_beside_a_word_keep_their_order(engine_url, tmp_path):
    path = messy.saved(tmp_path / "t.csv", [*(2**60 + each for each in range(4)), "pending"])
    with rulelearn.load(path, engine=engine_url) as kb:
        assert list(kb.query(f"x(R, V), V > {2**60 + 2}")) == [(4, 2**60 + 3)]


@pytest.mark.slow
def test_links_are_found_alike(connection, tmp_path):
    saved(tmp_path, "id,manager,town\n1,,a\n2,1,b\n3,1,a\n", "people.csv")
    saved(tmp_path, "id,size\na,1\nb,2\n", "places.csv")
    saved(tmp_path, "person_id,amount\n1,2\n3,1\n", "orders.csv")
    local = Knowledge()
    local.load(tmp_path)
    assert len(local.links) >= 2
    assert list(map(str, TableOpener(connection).open([tmp_path]).links)) == list(map(str, local.links))


def test_a_program_loads_from_the_catalog(tmp_path):
    with duckdb.connect(tmp_path / "shop.duckdb") as database:
        database.sql("CREATE TABLE \"Order.Lines\" AS FROM (VALUES ('b', 2), ('a', 1)) AS t(item, amount)")
    with connect(f"duckdb:{tmp_path / 'shop.duckdb'}") as connection:
        rows, _, _ = in_engine(connection, saved(tmp_path, ':- load("Order.Lines").', "p.dl"), TableOptions())
    assert rows == {1: ("a", 1), 2: ("b", 2)}


@pytest.fixture
def shop_file(tmp_path):
    with duckdb.connect(path := tmp_path / "shop.duckdb") as database:
        database.sql(
            "CREATE TABLE customers AS SELECT 1 AS id; CREATE TABLE orders AS SELECT 7 AS id, 1 AS customer_id"
        )
    return path


def test_the_engines_own_file_is_a_database(shop_file):
    with rulelearn.load(shop_file, engine=f"duckdb:{shop_file}") as kb:
        assert list(kb.query("orders_customer_id(Order, C), customers(C)")) == [(7, 1)]


@pytest.mark.parametrize(
    ("title", "hint"), [("custmers", "did you mean customers"), ("x", "include customers, orders")]
)
def test_a_misspelt_table_of_the_catalog(shop_file, title, hint):
    with pytest.raises(SourceError, match=hint):
        rulelearn.load(title, engine=f"duckdb:{shop_file}")


@pytest.mark.slow
def test_pythons_memory_does_not_grow_with_the_table(tmp_path):
    def peak(size):
        (folder := tmp_path / str(size)).mkdir()
        duckdb.sql(f"SELECT 'k' || range AS id, 'k' || range // 2 AS parent FROM range({size})").to_csv(
            f"{folder}/t.csv"
        )
        with connect("duckdb::memory:") as connection:
            tracemalloc.start()
            try:
                assert len(TableOpener(connection).open([folder]).links) == 1
                return tracemalloc.get_traced_memory()[1]
            finally:
                tracemalloc.stop()

    assert 1.5 * peak(20_000) > peak(100_000)


SPELLINGS = """0 -0 7 12 -3 +4 007 00.5 1.5 1.50 2.0 1.234 1.230 12.345 0.125 .5 5. 1e3 1.5e3 1.234e1
    1e999 1,5 1,234 12,345 1,234.5 1.234,5 1'000 \N{MINUS SIGN}2 9007199254740993 99999999999999999999
    0.00001 x NA 'q é 2024-01-31 2024-02-30 2024-01-31T09:30 2024-1-5 31.01.2024 01/02/2024 20240131""".split()  # noqa: SIM905
OPTIONS = [
    {},
    {},
    {},
    {"numeric": "a"},
    {"nominal": "a"},
    {"decimal": ","},
    {"missing": "NA"},
    {"date_format": "%Y%m%d"},
]


@pytest.mark.slow
def test_random_columns_are_read_alike_or_refused(tmp_path):
    chance, agreed = random.Random(0), 0
    with connect("duckdb::memory:") as connection, warnings.catch_warnings(action="ignore"):
        for _ in range(50):
            near, separator = chance.randrange(len(SPELLINGS)), chance.choice(",;")
            cells = [*chance.choices(SPELLINGS[near : near + 5], k=4), chance.choice([*SPELLINGS, *[""] * 30])]
            path = saved(tmp_path, "".join(f'"{cell}"{separator}b\n' for cell in ["a", *cells]))
            options = TableOptions.parse(chance.choice(OPTIONS))
            try:
                found = in_engine(connection, path, options)
            except SourceError as refusal:
                if "would be rounded" not in refusal.message:
                    with pytest.raises(SourceError):
                        embedded(path, options)
            else:
                assert found == embedded(path, options), (cells, options)
                agreed += 1
    assert agreed > 30
