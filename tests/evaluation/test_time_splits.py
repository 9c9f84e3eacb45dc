import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import TimeSeriesSplit

import rulelearn as rl
from rulelearn.evaluation import experiment
from rulelearn.evaluation.time_splits import split_by_time
from rulelearn.tasks.targets import resolve_target


class Rows:
    noun = "row"


def test_distinct_moments_are_split_as_scikit_learn_splits_them():
    plan = split_by_time(Rows(), "day", np.arange(60.0), 4, None)
    for (training, test), fold, withheld in zip(
        TimeSeriesSplit(4).split(range(60)), plan.folds, plan.withheld, strict=True
    ):
        assert (fold.tolist(), withheld.tolist()) == (test.tolist(), list(range(len(training), 60)))


@pytest.mark.parametrize("seed", range(20))
def test_no_moment_is_divided_and_no_fold_is_empty(seed):
    moments = np.append(np.random.default_rng(seed).geometric(0.5, 40), [1, 2, 3, 4, np.nan])
    plan = split_by_time(Rows(), "day", moments, 3, None)
    for fold, withheld in zip(plan.folds, plan.withheld, strict=True):
        assert np.delete(moments, withheld).max() < moments[fold].min()
        assert np.isin(moments, moments[fold]).sum() == len(fold)


@pytest.fixture(scope="module")
def shops():
    """All the sales of a day share their label, which the day's price gives away to a random split alone."""
    days = np.random.default_rng(0).permutation(np.repeat(np.arange(24), 10))
    draw = np.random.default_rng(1)
    prices, labels = draw.permutation(24), draw.choice(["a", "b"], 24)
    sales = {"shop_id": 1, "day": np.datetime64("2024-01-01") + days, "price": prices[days], "y": labels[days]}
    return rl.load({"shops": pd.DataFrame({"id": [1]}), "sales": pd.DataFrame(sales)})


@pytest.mark.filterwarnings("ignore:column price gives y away")
def test_a_dated_target_is_tested_on_later_rows(shops, monkeypatch):
    last_days, learn = [], experiment.learn

    def spy(training, **options):
        table = resolve_target(training, "y").table
        last_days.append(table.cells(table.column("day")).values[-1])
        return learn(training, **options)

    monkeypatch.setattr(experiment, "learn", spy)
    asked = {"target": "y", "learners": "id3", "use": "price"}
    by_time = rl.evaluate(shops, folds=2, **asked)
    assert by_time.title == "y: 2 folds in time of 240 rows, by sales.day"
    assert last_days[:3] == ["2024-01-08", "2024-01-16", "2024-01-24"]
    at_random = rl.evaluate(shops, folds=2, split="random", **asked)
    assert "may flatter" in str(at_random)
    assert at_random.scores["id3"].error < 0.05 < 0.25 < by_time.scores["id3"].error
    assert "the last 60 of 240 rows held out" in rl.evaluate(shops, holdout=0.25, **asked).title


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"split": "tiem"}, "time or random"),
        ({"split": "time", "as_of": "2025-01-01"}, "cannot be split by time"),
        ({"folds": 24}, "at most 23"),
    ],
)
def test_a_split_that_cannot_be_made_is_refused(shops, options, message):
    with pytest.raises(rl.RulelearnError, match=message):
        rl.evaluate(shops, target="y", **options)
