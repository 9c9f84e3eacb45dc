import zipfile

import pytest

import rulelearn as rl

FLIGHTS = "id,delay\n7,12\n"


def packed(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("flights.csv.zip", {"flights.csv": FLIGHTS, "__MACOSX/._flights.csv": "\0", "README.txt": ""}),
        ("flights.csv.zip", {"flights": FLIGHTS}),
        ("flights.CSV.ZIP", {"export_17.csv": FLIGHTS}),
        ("archive.zip", {"data/": "", "data/flights.csv": FLIGHTS}),
    ],
)
def test_a_zip_of_one_table_is_that_table(tmp_path, name, files):
    kb = rl.load(packed(tmp_path / name, files))
    assert list(kb.query("delay(F, D), flights_delay(F, D)")) == [(7, 12)]


def test_a_zip_of_several_tables_is_a_database(tmp_path):
    files = {"air/flights.csv": FLIGHTS, "air/seats.tsv": "flight_id\n7\n", "air/notes.pdf": ""}
    with pytest.warns(rl.RulelearnWarning, match="passed over air/notes.pdf"):
        kb = rl.load(packed(tmp_path / "air.zip", files))
    assert list(kb.query("seats_flight_id(_, F), flights_delay(F, D)")) == [(7, 12)]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"a.csv": FLIGHTS, "b.csv": "x,y\n1\n"}, r"air.zip\[b.csv\]:2"),
        ({"old/a.csv": FLIGHTS, "new/a.csv": FLIGHTS}, "same name, a"),
        ({"rules.dl": "p."}, "no tables"),
        ({"a.parquet/part-0.parquet": ""}, "no tables"),
        ({"a.db": ""}, "packed SQLite"),
        ({"a.csv": "x\n" * 30, "b.csv": "x\n" * 30}, "unpacks to more than"),
    ],
)
def test_a_zip_that_cannot_be_read_says_why(tmp_path, monkeypatch, files, words):
    monkeypatch.setattr("rulelearn.files.MAX_UNPACKED_BYTES", 100)
    with pytest.raises(rl.RulelearnError, match=words):
        rl.load(packed(tmp_path / "air.zip", files))


def test_a_cut_zip_is_damaged(tmp_path):
    path = packed(tmp_path / "a.csv.zip", {"a.csv": FLIGHTS})
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(rl.RulelearnError, match="damaged"):
        rl.load(path)
