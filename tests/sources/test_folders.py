import pytest

import rulelearn as rl
from tests.sources.test_archive import FLIGHTS, packed


@pytest.fixture
def folder(tmp_path):
    packed(tmp_path / "flights.csv.zip", {"flights.csv": FLIGHTS})
    for name in (".DS_Store", "~$book.xlsx", ".~lock.a.csv#", "Thumbs.db", "README.md", "a.db-wal", "rules.dl"):
        (tmp_path / name).touch()
    return tmp_path


def warning_of(*sources):
    with pytest.warns(rl.RulelearnWarning) as caught:
        assert list(rl.load(*sources).query("flights_delay(F, D)")) == [(7, 12)]
    [warning] = caught
    return warning.message.message


def test_a_zipped_table_is_read_and_incidental_files_get_no_mention(folder):
    assert list(rl.load(folder).query("flights_delay(F, D)")) == [(7, 12)]


def test_one_warning_names_what_is_passed_over(folder):
    (folder / "old").mkdir()
    for name in ("backup.zip", "planes.xls", *(f"{number:02}.png" for number in range(40))):
        (folder / name).touch()
    assert warning_of(folder) == "passed over 00.png and 39 more like it, backup.zip, old/, planes.xls"


def test_a_table_that_was_unpacked_beside_its_zip_is_read_once(folder):
    (folder / "flights.csv").write_text(FLIGHTS)
    assert warning_of(folder) == "passed over flights.csv.zip"
