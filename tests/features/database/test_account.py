"""What `learn` says of a database, and that its advice works when followed."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest

import rulelearn as rl
from rulelearn.learning import databases
from tests.cli.running import rulelearn
from tests.features.database import clubs


@pytest.fixture
def notes(monkeypatch):
    monkeypatch.setattr(databases, "with_features", lambda task, *_: task)  # the search has no say in them
    return lambda *arguments: rulelearn("learn", *arguments, "--learner", "tree").err


def test_each_piece_of_advice_works_and_makes_way_for_the_next(tmp_path, notes):
    tables = clubs.club(0, visits=120)
    tables["badges"] = [{"wearer_id": n, "colour": n % 3} for n in [*range(22, 30)] * 2]
    asked, fixes = (
        [clubs.save(tables, tmp_path / "club"), "--target", "good", "--ignore", "spent"],
        tmp_path / "fixes.dl",
    )
    said, followed = notes(*asked), []
    assert "predicted at fairs.held" in said
    assert "no link leads from visits to: badges\n" in said
    assert "nothing says when their rows were known: notes\n" in said
    while advice := re.findall(r":- .*", said):
        assert len(advice) == 1
        assert advice[0] not in followed
        fixes.write_text("\n".join(followed := [*followed, *advice]))
        said = notes(fixes, *asked)
    assert "tables used: badges, calls, fairs, members, notes, sales, seasons\n" in said
    assert "--outcome" not in notes(fixes, *asked, *shlex.split(re.search(r"--outcome \S+", said)[0]))


def test_with_no_moment_an_as_of_is_advised(tmp_path, notes):
    asked = [clubs.save(clubs.club(0, visits=40), tmp_path / "club"), "--target", "members.plan"]
    assert "members has no moment" in (said := notes(*asked))
    assert "predicted at members.joined" in notes(*asked, *re.search(r"--as-of members\S+", said)[0].split())
    assert "predicted as of 2022-01-01" in notes(*asked, "--as-of", "2022-01-01")
    assert "tables used: notes" in notes(*asked, "--as-of", "2022-01-01", "--use", "notes", "--use", "calls").replace(
        "calls, ", ""
    )


@pytest.mark.parametrize(
    ("last", "doubt"), [("100501", "is read with the year first"), ("010510", "is not read as dates")]
)
def test_digits_that_fit_several_formats_draw_a_warning_whose_advice_works(tmp_path, notes, last, doubt):
    (tmp_path / "members.csv").write_text("id\n1\n2\n")
    (tmp_path / "visits.csv").write_text(f"member_id,date,good\n1,130315,yes\n2,110412,no\n1,{last},no\n")
    said = notes(tmp_path, "--target", "good")
    assert said.count(f"visits.date {doubt}") == 1
    for advice, first in zip(re.findall(r"--date-format \S+", said), ["2013-03-15", "2015-03-13"], strict=True):
        after = notes(tmp_path, "--target", "good", *advice.split())
        assert "predicted at visits.date" in after
        assert "warning" not in after
        assert first in rulelearn("query", tmp_path, "-q", "visits_date(1, D)", *advice.split()).out


def test_an_outcome_is_history_and_predict_needs_it():
    """A machine's state changes on one day in ten, at random, so only a leak could do better than 90%."""
    states = (np.random.default_rng(0).random((6, 60)) < 0.1).cumsum(axis=1).ravel() % 2
    days = np.tile(pd.date_range("2024-01-01", periods=60), 6)
    runs = pd.DataFrame(
        {"machine_id": np.repeat(range(1, 7), 60), "day": days, "failed": np.where(states, "yes", "no")}
    )
    tables = {"machines": pd.DataFrame({"id": range(1, 7)}), "runs": runs}
    kb = rl.load(tables)
    assert "runs_failed" not in str(rl.learn(kb, target="failed"))
    model = rl.learn(kb, target="failed", outcome="failed")
    assert 0.8 < (list(model.predict(kb).values()) == runs.failed).mean() < 0.95
    with pytest.raises(rl.RulelearnError, match="failed, which this table lacks"):
        model.predict(tables | {"runs": runs.drop(columns="failed")})
    with pytest.raises(rl.RulelearnError, match="reads failed of earlier rows"):
        model.probabilities(tables | {"runs": runs.assign(failed=None)})
