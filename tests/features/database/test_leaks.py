"""Deleting all that the rules of time hide changes no prediction and no probability."""

import random
import sqlite3

import duckdb
import pytest

import rulelearn as rl
from rulelearn.export.sql import model_sql
from tests.features.database import clubs

pytestmark = pytest.mark.filterwarnings("ignore::rulelearn.RulelearnWarning")
OUTCOMES = [["spent"], ["spent", "good"]]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_deleting_the_future_changes_nothing(tmp_path, seed):
    tables = clubs.club(seed)
    kb = rl.load(clubs.save(tables, tmp_path / "whole"))
    kb.add(clubs.RULES if seed < 2 else "")
    learner = "scorecard" if seed % 3 else "rules"
    model = rl.learn(kb, target="visits.good", learner=learner, outcome=OUTCOMES[seed % 2])
    assert "Day" in str(model)
    whole = model.probabilities(kb)
    engines = {"sqlite": sqlite3.connect(":memory:"), "duckdb": duckdb.connect()}
    queries = {each: model_sql(model._saved, kb._knowledge, each, probabilities=True) for each in engines}
    for fair in random.Random(seed).sample(tables["fairs"][3:], 2):
        past = clubs.known(tables, fair["held"])
        asked = [each["id"] for each in past["visits"] if each["fair_id"] == fair["id"]]
        found = model.probabilities(clubs.save(past, tmp_path / str(fair["id"])))
        assert [found[each] for each in asked] == [whole[each] for each in asked], str(model)
        for dialect, connection in engines.items():
            for state in (tables, past):
                clubs.fill(connection, state)
                rows = {key: chances for key, _, *chances in connection.execute(queries[dialect]).fetchall()}
                for each in asked:
                    assert rows[each] == pytest.approx(list(whole[each].values())), (dialect, str(model))


def test_every_attribute_is_blind_to_the_future(tmp_path):
    """Naive Bayes weighs them all, where a rule list keeps few."""
    tables = clubs.club(9, visits=120)
    kb = rl.load(clubs.save(tables, tmp_path / "whole"))
    kb.add(clubs.RULES)
    model = rl.learn(kb, target="visits.good", learner="naive_bayes", outcome=["spent", "good"])
    assert all(f"past_{each}(" in str(model) for each in ("called", "bought", "unsolved"))
    assert "cannot be held to the past: lavish/1, noted/1, busy/1." in str(model)
    whole, fair = model.probabilities(kb), tables["fairs"][9]
    found = model.probabilities(clubs.save(clubs.known(tables, fair["held"]), tmp_path / "past"))
    asked = [each["id"] for each in tables["visits"] if each["fair_id"] == fair["id"]]
    assert asked
    assert [found[each] for each in asked] == [whole[each] for each in asked]
    for name in ("sales", "calls", "seasons"):
        path = tmp_path / "past" / f"{name}.csv"
        path.write_text(path.read_text().splitlines()[0] + "\n")
    with pytest.raises(rl.RulelearnError, match="reads the earlier rows of calls, which has no rows"):
        model.predict(tmp_path / "past")
