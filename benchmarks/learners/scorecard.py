"""`scorecard` beside LightGBM with its defaults, on 20 numeric and 10 nominal columns and two classes.

Both sides have one thread, and are timed from a CSV file on disk to the model.
"""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.measuring import Job, measure
from benchmarks.suite import PRODUCT, Comparison, Options

NAMES = ("scorecard",)
PEER = "LightGBM"

_ROWS, _WARM_UP_ROWS, _FEWEST_ROWS = 1_000_000, 8_000, 200
_NUMERIC, _NOMINAL = 20, 10
_COLOURS = np.array(["red", "green", "blue", "black", "white", "grey"])


def compare(options: Options) -> Iterator[Comparison]:
    rows = max(round(_ROWS * options.scale), _FEWEST_ROWS)
    with tempfile.TemporaryDirectory() as folder:
        tiny = write_table(Path(folder, "tiny.csv"), min(rows, _WARM_UP_ROWS))
        path = write_table(Path(folder, "rows.csv"), rows)
        ours = measure(Job(partial(fit_rulelearn, tiny), partial(fit_rulelearn, path), bool), None)
        peer = Job(partial(fit_lightgbm, tiny), partial(fit_lightgbm, path), bool)
        yield Comparison("scorecard", rows, {PRODUCT: ours, PEER: measure(peer, options.time_limit)})


def write_table(path: Path, rows: int) -> Path:
    """Every column matters a little, so a scorecard needs all the rules that it may have."""
    import pandas

    random = np.random.default_rng(0)
    numbers = random.normal(size=(_NUMERIC, rows)).round(3)
    codes = random.integers(len(_COLOURS), size=(_NOMINAL, rows))
    odds = random.normal(size=_NUMERIC) / 3 @ numbers + (codes == 0).sum(axis=0) / 2 + numbers[0] * (codes[0] < 2) - 2
    table = pandas.DataFrame({f"x{place}": each for place, each in enumerate(numbers)})
    for place, each in enumerate(codes):
        table[f"c{place}"] = pandas.Categorical.from_codes(each, _COLOURS)
    table["y"] = (odds > random.logistic(size=rows)).astype(int)
    table.to_csv(path, index=False)
    return path


def fit_rulelearn(path: Path) -> str:
    import rulelearn

    return str(rulelearn.learn(rulelearn.load(path), target="y", learner="scorecard"))


def fit_lightgbm(path: Path) -> object:
    import pandas
    from lightgbm import LGBMClassifier

    table = pandas.read_csv(path, dtype={f"c{place}": "category" for place in range(_NOMINAL)})
    target = table.pop("y")
    return LGBMClassifier(n_jobs=1, verbose=-1).fit(table, target)
