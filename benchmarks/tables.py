"""Learning beside scikit-learn's tree: from a CSV file on disk to a model, at two sizes."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.measuring import Failure, Job, Measurement, measure
from benchmarks.suite import PRODUCT, Comparison, InputError, Options

NAMES = ("rules", "tree")
PEER = "scikit-learn"

_ROWS = 100_000
_WARM_UP_ROWS = 10_000
"""Enough for the learners to turn to compiled kernels."""
_FEWEST_ROWS = 100
_NUMERIC, _NOMINAL = 20, 10
_COLOURS = np.array(["red", "green", "blue", "black", "white", "grey"])
_NOISE = 0.05
_BLOCK = 20_000


def compare(options: Options) -> Iterator[Comparison]:
    if options.facts:
        raise InputError("the tables suite generates its data, and takes no --facts")
    rows = max(round(_ROWS * options.scale), _FEWEST_ROWS)
    with tempfile.TemporaryDirectory() as folder:
        tiny = write_table(Path(folder, "tiny.csv"), min(rows, _WARM_UP_ROWS))
        paths = {size: write_table(Path(folder, f"rows{size}.csv"), size) for size in (rows, 10 * rows)}

        def outcome(fit: Callable[[Path], object], path: Path, limit: float | None = None) -> Measurement | Failure:
            return measure(Job(partial(fit, tiny), partial(fit, path), bool), limit)

        theirs = {size: outcome(fit_scikit_learn, path, options.time_limit) for size, path in paths.items()}
        for learner in options.names:
            smaller = None
            for size, path in paths.items():
                ours = outcome(partial(fit_rulelearn, learner), path)
                yield Comparison(learner, size, {PRODUCT: ours, PEER: theirs[size]}, smaller=smaller)
                smaller = ours


def write_table(path: Path, rows: int) -> Path:
    """Thirty attributes, of which seven decide the class by four rules. One label in twenty is flipped."""
    random = np.random.default_rng(0)
    header = [*(f"x{each}" for each in range(_NUMERIC)), *(f"c{each}" for each in range(_NOMINAL)), "class"]
    with path.open("w") as file:
        print(*header, sep=",", file=file)
        for start in range(0, rows, _BLOCK):
            size = min(_BLOCK, rows - start)
            x = random.normal(size=(_NUMERIC, size)).round(3)
            c = random.choice(_COLOURS, (_NOMINAL, size))
            is_yes = (
                (x[0] > 0.5) & (x[1] <= 0)
                | (c[0] == "red") & (x[2] > -0.3)
                | (abs(x[3]) < 0.2) & (c[1] != "blue")
                | (x[4] > 1.5) & (x[0] <= -0.5)
            )
            labels = np.where(is_yes ^ (random.random(size) < _NOISE), "yes", "no")
            columns = [*(map(str, column) for column in x.tolist()), *c.tolist(), labels.tolist()]
            file.writelines(",".join(row) + "\n" for row in zip(*columns, strict=True))
    return path


def fit_rulelearn(learner: str, path: Path) -> str:
    import rulelearn

    return str(rulelearn.learn(rulelearn.load(path), target="class", learner=learner))


def fit_scikit_learn(path: Path) -> Any:
    import pandas
    from sklearn.tree import DecisionTreeClassifier

    table = pandas.read_csv(path)
    labels = table.pop("class")
    return DecisionTreeClassifier(random_state=0).fit(pandas.get_dummies(table), labels)
