"""`linear` beside scikit-learn's LinearRegression, on 20 numeric and 10 nominal columns: 71 coefficients.

Both sides are timed from a CSV file on disk to the coefficients. Ours also finds standard errors and writes rules.
"""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.measuring import Job, measure
from benchmarks.suite import PRODUCT, Comparison, Options

NAMES = ("linear",)
PEER = "scikit-learn"

_ROWS, _WARM_UP_ROWS, _FEWEST_ROWS = 100_000, 10_000, 200
_NUMERIC, _NOMINAL = 20, 10
_COLOURS = np.array(["red", "green", "blue", "black", "white", "grey"])


def compare(options: Options) -> Iterator[Comparison]:
    rows = max(round(_ROWS * options.scale), _FEWEST_ROWS)
    with tempfile.TemporaryDirectory() as folder:
        tiny = write_table(Path(folder, "tiny.csv"), min(rows, _WARM_UP_ROWS))
        path = write_table(Path(folder, "rows.csv"), rows)
        ours = measure(Job(partial(fit_rulelearn, tiny), partial(fit_rulelearn, path), bool), None)
        peer = Job(partial(fit_scikit_learn, tiny), partial(fit_scikit_learn, path), bool)
        yield Comparison("linear", rows, {PRODUCT: ours, PEER: measure(peer, options.time_limit)})


def write_table(path: Path, rows: int) -> Path:
    random = np.random.default_rng(0)
    numbers, codes = (
        random.normal(size=(_NUMERIC, rows)).round(3),
        random.integers(len(_COLOURS), size=(_NOMINAL, rows)),
    )
    target = random.normal(size=_NUMERIC) @ numbers + codes.sum(axis=0) + random.normal(size=rows)
    header = [*(f"x{each}" for each in range(_NUMERIC)), *(f"c{each}" for each in range(_NOMINAL)), "y"]
    columns = [*numbers.tolist(), *_COLOURS[codes].tolist(), target.round(3).tolist()]
    with path.open("w") as file:
        file.writelines(",".join(map(str, row)) + "\n" for row in [header, *zip(*columns, strict=True)])
    return path


def fit_rulelearn(path: Path) -> str:
    import rulelearn

    return str(rulelearn.learn(rulelearn.load(path), target="y", learner="linear"))


def fit_scikit_learn(path: Path) -> object:
    import pandas
    from sklearn.linear_model import LinearRegression

    table = pandas.read_csv(path)
    target = table.pop("y")
    return LinearRegression().fit(pandas.get_dummies(table, drop_first=True), target)
