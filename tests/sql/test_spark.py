"""Spark runs an exported query over text."""

import warnings

import pandas as pd
import pytest
from sqlglot import exp

from rulelearn.api import open_knowledge
from rulelearn.backends.connecting import connect
from rulelearn.export.sql import goal_sql
from rulelearn.language.parser import parse_goal
from rulelearn.sources.options import TableOptions
from tests.sql import messy

pytestmark = pytest.mark.spark


def test_messy_columns(tmp_path):
    seeds = {"whole with a point": 2, "long": 1, "fractions": 2, "euros": 2, "zones": 1, "month first with times": 2}
    seeds |= {"month names": 0, "seconds": 2, "categories": 1, "postcodes": 0}
    table = pd.DataFrame({f"c{place}": messy.column(*each) for place, each in enumerate(seeds.items())})
    table.insert(0, "id", [str(each) for each in table.index])
    table.to_csv(tmp_path / "t.csv", index=False)
    knowledge = open_knowledge([tmp_path / "t.csv"], TableOptions())
    goals = [*(f"{each}(R, V)" for each in table.columns[1:]), "c7(R, D), V = days(D)"]
    with connect("local[2]") as spark, warnings.catch_warnings(action="ignore"):
        spark.view("t", exp.select("*").from_(exp.values(list(map(tuple, table.to_numpy())), "v", list(table.columns))))
        for goal in goals:
            found = {
                row[0]: row[-1] for row in spark.rows(exp.Var(this=goal_sql(knowledge, parse_goal(goal), "spark")))
            }
            expected = {row[0]: row[-1] for row in knowledge.query(goal)}
            assert found in (expected, {key: str(value) for key, value in expected.items()}), goal
