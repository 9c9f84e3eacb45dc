"""Nearest neighbours beside scikit-learn's.

Timed on both sides: reading two CSV files, learning from the first, and classifying the rows of the second by the
majority of 5 neighbours in plain Euclidean distance. With 20 columns scikit-learn compares all pairs, and with 6 it
uses a k-d tree. The predictions must agree.
"""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.measuring import Job, Measurement, measure
from benchmarks.suite import PRODUCT, Comparison, InputError, Options

_SHAPES = {"knn": (20, 20_000), "knn_narrow": (6, 100_000)}
"""The columns, and the rows to classify."""
NAMES = tuple(_SHAPES)
PEER = "scikit-learn"

_EXAMPLES = 100_000
_WARM_UP_ROWS = 1000
_FEWEST_ROWS = 100
_K = 5


def compare(options: Options) -> Iterator[Comparison]:
    if options.facts:
        raise InputError("the knn workloads generate their data, and take no --facts")
    for name in options.names:
        columns, queries = _SHAPES[name]
        sizes = [max(round(size * options.scale), _FEWEST_ROWS) for size in (_EXAMPLES, queries)]
        with tempfile.TemporaryDirectory() as folder:
            tiny = _write_table(Path(folder, "tiny.csv"), min(sizes[0], _WARM_UP_ROWS), columns, seed=0)
            paths = [_write_table(Path(folder, f"t{seed}.csv"), size, columns, seed) for seed, size in enumerate(sizes)]
            ours, theirs = (
                measure(Job(partial(classify, tiny, tiny), partial(classify, *paths), list), limit)
                for classify, limit in ((_by_rulelearn, None), (_by_scikit_learn, options.time_limit))
            )
        differ = isinstance(ours, Measurement) and isinstance(theirs, Measurement) and ours.summary != theirs.summary
        yield Comparison(name, sizes[0], {PRODUCT: ours, PEER: theirs}, "the predictions differ" if differ else None)


def _write_table(path: Path, rows: int, columns: int, seed: int) -> Path:
    """Independent normal columns, the hardest case for a tree. Six decimals leave no ties."""
    numbers = np.random.default_rng(seed).normal(size=(rows, columns)).round(6)
    labels = np.where(numbers[:, 0] * numbers[:, 1] + numbers[:, 2] > 0, "yes", "no")
    with path.open("w") as file:
        print(*(f"x{each}" for each in range(columns)), "class", sep=",", file=file)
        for row, label in zip(numbers.tolist(), labels.tolist(), strict=True):
            print(*row, label, sep=",", file=file)
    return path


def _by_rulelearn(examples: Path, queries: Path) -> list[object]:
    import rulelearn as rl

    model = rl.learn(
        rl.load(examples), target="class", learner="knn", k=_K, vote="majority", weights="equal", scale="none"
    )
    return list(model.predict(rl.load(queries)).values())


def _by_scikit_learn(examples: Path, queries: Path) -> list[object]:
    import pandas
    from sklearn.neighbors import KNeighborsClassifier

    table = pandas.read_csv(examples)
    labels = table.pop("class")
    model = KNeighborsClassifier(_K).fit(table, labels)
    return list(model.predict(pandas.read_csv(queries)[table.columns]).tolist())
