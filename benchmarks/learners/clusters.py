"""`kmeans` beside scikit-learn's KMeans, on 100,000 rows of 20 numbers.

Timed on both sides: reading a CSV file, standardising it, and ten k-means++ starts for 10 clusters, each run until no
row changes sides (scikit-learn's tol=0). The groups overlap, so a start takes many rounds. The random starts differ,
so the inertias need only agree to 1%.
"""

import re
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.measuring import Job, Measurement, measure
from benchmarks.suite import PRODUCT, Comparison, InputError, Options

NAMES = ("kmeans",)
PEER = "scikit-learn"

_ROWS, _COLUMNS, _GROUPS = 100_000, 20, 16
_FEWEST_ROWS = 200
_WARM_UP_ROWS = 6000
"""Enough for the learner to turn to its compiled kernel."""
_K, _STARTS = 10, 10
_SLACK = 1.01


def compare(options: Options) -> Iterator[Comparison]:
    if options.facts:
        raise InputError("the kmeans workload generates its data, and takes no --facts")
    rows = max(round(_ROWS * options.scale), _FEWEST_ROWS)
    with tempfile.TemporaryDirectory() as folder:
        tiny = _write_table(Path(folder, "tiny.csv"), min(rows, _WARM_UP_ROWS))
        path = _write_table(Path(folder, "rows.csv"), rows)
        ours, theirs = (
            measure(Job(partial(inertia, tiny), partial(inertia, path), float), limit)
            for inertia, limit in ((_by_rulelearn, None), (_by_scikit_learn, options.time_limit))
        )
    worse = isinstance(ours, Measurement) and isinstance(theirs, Measurement) and ours.summary > _SLACK * theirs.summary
    yield Comparison("kmeans", rows, {PRODUCT: ours, PEER: theirs}, "our inertia is higher" if worse else None)


def _write_table(path: Path, rows: int) -> Path:
    random = np.random.default_rng(0)
    centres = random.normal(scale=0.7, size=(_GROUPS, _COLUMNS))
    numbers = centres[random.integers(_GROUPS, size=rows)] + random.normal(size=(rows, _COLUMNS))
    np.savetxt(path, numbers, "%.3f", ",", header=",".join(f"x{each}" for each in range(_COLUMNS)), comments="")
    return path


def _by_rulelearn(path: Path) -> float:
    import rulelearn as rl

    model = rl.learn(rl.load(path), learner="kmeans", k=_K, restarts=_STARTS)
    return float(re.findall(r"to centres: (\S+)\.", str(model))[0])


def _by_scikit_learn(path: Path) -> float:
    import pandas
    from sklearn.cluster import KMeans
    from sklearn.preprocessing import scale

    return float(KMeans(_K, n_init=_STARTS, tol=0, random_state=0).fit(scale(pandas.read_csv(path))).inertia_)
