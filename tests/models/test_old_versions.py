"""A model of any released format must open for ever. So the files of a version are never edited."""

from pathlib import Path

import pytest

import rulelearn as rl

VERSION_1 = Path(__file__).parent / "version1"


def test_a_table_model_of_version_1(tmp_path):
    rows = ["Member;Plan;Fee;Since", "007;basic;1.250;01/02/2025", "008;gold;n/a;01/04/2025", "009;gold;n/a;04/01/2025"]
    (tmp_path / "new.csv").write_text("\n".join(rows))
    predicted = rl.load_model(VERSION_1 / "fees.dl").predict(tmp_path / "new.csv")
    assert predicted == {"007": "yes", "008": "yes", "009": "no"}


def test_a_computed_model_of_version_1(tmp_path):
    (tmp_path / "new.csv").write_text("Plan,Fee,Age\nbasic,30,40\n")
    found = rl.load_model(VERSION_1 / "bayes.dl").probabilities(tmp_path / "new.csv")
    no, yes = 0.75 * 0.4 * 0.9 * 0.9 / 10, 0.25 * 0.8 * 0.3 * 0.5 / 5
    assert found[1]["yes"] == pytest.approx(yes / (no + yes))


def test_a_relational_model_of_version_1():
    kb = rl.load(VERSION_1 / "ancestor.dl")
    kb.add("parent(a, b). parent(b, c).")
    assert list(kb.query("ancestor(a, X)")) == [("b",), ("c",)]
