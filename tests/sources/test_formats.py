"""The same data gives the same facts and the same model, whatever holds it."""

import csv
import datetime
import gzip
import io
import random
import re
import subprocess
import sys

import openpyxl
import pandas as pd
import polars as pl
import pytest

import rulelearn as rl

HEADERS = ["id", "Plan", "Fee €", "visits", "zip", "doors", "since", "churn"]


def make_rows():
    draw = random.Random(0)
    for row in range(60):
        fee = round(draw.uniform(10, 70), 12)
        yield [
            2**40 + row,
            draw.choice(["basic", "it's, plus", "NA", None]),
            fee if row % 7 else None,
            draw.choice([None, 0, 3, -12]),
            draw.choice(["00120", "10115"]),
            draw.choice(["2", "4", "5more"]),
            datetime.date(2024, 1, 1 + row % 9),
            "yes" if fee > 40 else "no",
        ]


ROWS = list(make_rows())


def written(path, data):
    path.write_bytes(data)
    return path


def csv_bytes():
    text = io.StringIO()
    csv.writer(text).writerows([HEADERS, *ROWS])
    return text.getvalue().encode()


def arff_bytes(is_sparse):
    def spelt(value):
        return "?" if value is None else f'"{value}"' if isinstance(value, str) else str(value)

    types = ["integer", '{basic, "it\'s, plus", NA}', "REAL", "numeric", "string", "{2,4,5more}", "date", "{no,yes}"]
    omitted = [0, "basic", 0, 0, "", "2", "", "no"]
    lines = ["% customers", "@RELATION c", *(f"@attribute '{h}' {t}" for h, t in zip(HEADERS, types, strict=True))]
    dense = [",".join(map(spelt, row)) for row in ROWS]
    sparse = ["{" + ", ".join(f"{i} {spelt(v)}" for i, v in enumerate(row) if v != omitted[i]) + "}" for row in ROWS]
    return "\r\n".join([*lines, "", "@data", *(sparse if is_sparse else dense)]).encode()


def xlsx_bytes(above=()):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in [*above, HEADERS, *ROWS]:
        book.active.append(row)
    book.save(data)
    return data.getvalue()


def polars_frame():
    return pl.DataFrame(ROWS, HEADERS, orient="row")


def pandas_frame():
    return pd.DataFrame(ROWS, columns=HEADERS)


def parquet_bytes():
    data = io.BytesIO()
    polars_frame().write_parquet(data)
    return data.getvalue()


FILES = {
    "c.csv.gz": lambda: gzip.compress(csv_bytes()),
    "c.parquet": parquet_bytes,
    "c.arff": lambda: arff_bytes(is_sparse=False),
    "sparse.ARFF.gz": lambda: gzip.compress(arff_bytes(is_sparse=True)),
    "c.xlsx": xlsx_bytes,
    "titled.xlsx": lambda: xlsx_bytes([[], ["Customers, 2024"], []]),
}
FRAMES = {
    "pandas": pandas_frame,
    "nullable": lambda: pandas_frame().convert_dtypes(),
    "arrow": lambda: pd.read_parquet(io.BytesIO(parquet_bytes()), dtype_backend="pyarrow"),
    "objects": lambda: pandas_frame().astype(object),
    "indexed": lambda: pandas_frame().astype({"Plan": "category", "since": "datetime64[ns]"}).set_index("id"),
    "polars": polars_frame,
    "categorical": lambda: polars_frame().cast({"Plan": pl.Categorical, "since": pl.Datetime}),
}


def outcome(source):
    kb = rl.load(source)
    facts = {name: list(kb.query(f"{name}(R, V)")) for name in ("plan", "fee", "visits", "zip", "doors", "since")}
    model = rl.learn(kb, target="churn")
    return repr(facts), str(model), model.predict(kb)


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return outcome(written(tmp_path_factory.mktemp("clean") / "c.csv", csv_bytes()))


@pytest.mark.parametrize("name", FILES)
def test_a_file_equals_the_clean_csv(name, clean, tmp_path):
    assert outcome(written(tmp_path / name, FILES[name]())) == clean


@pytest.mark.parametrize("name", FILES)
def test_standard_input_equals_the_clean_csv(name, clean, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FILES[name]())))
    assert outcome("-") == clean


@pytest.mark.parametrize("name", FRAMES)
def test_a_frame_equals_the_clean_csv(name, clean):
    assert outcome(FRAMES[name]()) == clean


def test_a_model_predicts_for_a_frame_or_a_path(clean, tmp_path):
    model = rl.learn(rl.load(pandas_frame()), target="churn")
    assert model.predict(polars_frame().drop("churn")) == clean[2]
    assert model.predict(written(tmp_path / "new.xlsx", xlsx_bytes())) == clean[2]


def test_evaluation_takes_rows_of_a_typed_table_as_of_a_csv(tmp_path):
    sources = written(tmp_path / "frame.csv", csv_bytes()), polars_frame()
    first, second = (rl.evaluate(rl.load(each), target="churn", folds=3) for each in sources)
    seconds = re.compile(r" +[0-9]+\.[0-9]{2}$", re.MULTILINE)
    assert seconds.sub("", str(first)) == seconds.sub("", str(second))


@pytest.mark.parametrize("name", ["a*.parquet", "a[b].parquet", "k=v/a?.parquet"])
def test_a_path_is_no_pattern(name, tmp_path):
    (tmp_path / "k=v").mkdir()
    for path, value in ((name, 1), ("ab.parquet", 2), ("k=v/ab.parquet", 2)):
        with (tmp_path / path).open("wb") as file:
            pl.DataFrame({"x": [value]}).write_parquet(file)
    kb = rl.load(tmp_path / name)
    assert list(kb.query("x(_, X)")) == [(1,)]
    with pytest.raises(rl.RulelearnError, match="nothing defines k/2"):
        kb.query("k(_, X)")


@pytest.mark.parametrize("name", FILES)
def test_a_file_cut_short_is_one_error(name, tmp_path):
    data = FILES[name]()
    with pytest.raises(rl.RulelearnError) as caught:
        rl.load(written(tmp_path / name, data[: len(data) // 2].rstrip(b'yesno\r\n"')[:-6]))
    assert name in str(caught.value)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.xls", b"\xd0\xcf\x11\xe0", "save it as .xlsx"),
        ("a.duckdb", b"DUCK\0", "cannot read .duckdb files"),
        ("a.json.gz", gzip.compress(b"[]", mtime=0), "cannot read .json files"),
        ("a.bin", b"\x7fELF\0\0", "not UTF-8 text, nor named as a table"),
        ("a.xlsx", b"a,b\n1,2\n", "not an xlsx workbook"),
        ("a.parquet", b"", "not Parquet"),
        ("a.csv.gz", b"a,b\n", "not gzip"),
    ],
)
def test_an_unreadable_file_is_named_for_what_it_is(name, data, message, tmp_path):
    with pytest.raises(rl.RulelearnError, match=message):
        rl.load(written(tmp_path / name, data))


@pytest.mark.parametrize("name", ["c.csv.gz", "c.xlsx"])
def test_the_unpacked_size_is_limited(name, tmp_path, monkeypatch):
    monkeypatch.setattr("rulelearn.files.MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(rl.RulelearnError, match="unpacks to more than"):
        rl.load(written(tmp_path / name, FILES[name]()))


def test_a_folder_holds_any_formats(tmp_path):
    written(tmp_path / "a.parquet", parquet_bytes())
    written(tmp_path / "b.xlsx", xlsx_bytes())
    written(tmp_path / "~$b.xlsx", b"lock")
    assert len(rl.load(tmp_path).query("a_zip(R, Z), b_zip(R, Z)")) == len(ROWS)


def test_a_program_may_be_packed(tmp_path):
    assert list(rl.load(written(tmp_path / "p.dl.gz", gzip.compress(b"p(1).", mtime=0))).query("p(X)")) == [(1,)]


@pytest.mark.parametrize("piped", [b"p\n1\n", b"% facts\np(1, 1).\n", b"p(X, X) :-\n X = 1.\n"])
def test_the_command_line_reads_a_pipe(piped):
    command = [sys.executable, "-m", "rulelearn", "query", "-", "-q", "p(_, X)", "--format", "csv"]
    assert subprocess.run(command, input=piped, capture_output=True, check=True).stdout.split() == [b"X", b"1"]


def test_files_need_no_frame_library_and_a_csv_needs_no_reader(tmp_path):
    for name in ("c.csv.gz", "c.parquet", "c.xlsx"):
        written(tmp_path / name, FILES[name]())
    script = """
import sys
sys.modules.update(pandas=None, polars=None, pyarrow=None)
import rulelearn as rl
rl.load("c.csv.gz")
assert not {"duckdb", "fastexcel"} & set(sys.modules)
print([len(rl.load(name).query("since(R, S)")) for name in ("c.parquet", "c.xlsx")])
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "[60, 60]\n", done.stderr
