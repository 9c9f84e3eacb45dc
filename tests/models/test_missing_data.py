"""A model and its data are given apart, and so one is easily forgotten or taken for the other."""

from pathlib import Path

import pytest

import rulelearn as rl

MODELS = Path(__file__).parent / "version1"


@pytest.mark.parametrize("name", ["rows.csv", "rows.parquet", "rows.txt"])
def test_data_in_place_of_a_model_is_not_parsed(tmp_path, name):
    (tmp_path / name).write_text("Plan,Fee\nbasic,3\n")
    with pytest.raises(rl.RulelearnError, match="this file is not a model"):
        rl.load_model(tmp_path / name)


@pytest.mark.parametrize(("model", "goal"), [("shop", "predicted_churned(R, C)"), ("knn", "predicted_left(R, C)")])
def test_a_model_without_tables_asks_for_them(model, goal):
    with pytest.raises(rl.RulelearnError, match="add its tables"):
        rl.load(MODELS / f"{model}.dl").query(goal)
    with pytest.raises(rl.RulelearnError, match="add its tables"):
        rl.load_model(MODELS / f"{model}.dl").predict(rl.load())


def test_a_linked_table_that_is_missing_is_named(tmp_path):
    (tmp_path / "customers.csv").write_text("id,plan\n1,basic\n")
    with pytest.raises(rl.RulelearnError, match=r"also reads the table (orders|tickets)"):
        rl.load_model(MODELS / "shop.dl").predict(tmp_path / "customers.csv")
