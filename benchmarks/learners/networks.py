"""A neural network beside scikit-learn's.

Timed on both sides: reading a CSV file, encoding and standardising it in single precision, and ten epochs of Adam
on one layer of 64 rectified units in batches of 256. Ours also writes its model as text.
"""

import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.measuring import Failure, Job, Measurement, measure
from benchmarks.suite import PRODUCT, Comparison, InputError, Options
from benchmarks.tables import PEER, write_table

NAMES = ("mlp",)

_ROWS, _FEWEST_ROWS = 100_000, 300
_HIDDEN, _BATCH, _EPOCHS, _RATE = 64, 256, 10, 0.003


def compare(options: Options) -> Iterator[Comparison]:
    if options.facts:
        raise InputError("the learners suite generates its data, and takes no --facts")
    rows = max(round(_ROWS * options.scale), _FEWEST_ROWS)
    with tempfile.TemporaryDirectory() as folder:
        tiny, path = write_table(Path(folder, "tiny.csv"), _FEWEST_ROWS), write_table(Path(folder, "rows.csv"), rows)

        def outcome(fit: Callable[[Path], object], limit: float | None = None) -> Measurement | Failure:
            return measure(Job(partial(fit, tiny), partial(fit, path), bool), limit)

        outcomes = {PRODUCT: outcome(fit_rulelearn), PEER: outcome(fit_scikit_learn, options.time_limit)}
        yield Comparison("mlp", rows, outcomes)


def fit_rulelearn(path: Path) -> str:
    import rulelearn

    settings: dict[str, Any] = {"hidden": _HIDDEN, "batch": _BATCH, "epochs": _EPOCHS, "rate": _RATE}
    return str(rulelearn.learn(rulelearn.load(path), target="class", learner="mlp", stopping="never", **settings))


def fit_scikit_learn(path: Path) -> Any:
    import pandas
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    table = pandas.read_csv(path)
    labels = table.pop("class")
    numbers = table.select_dtypes("number")
    table[numbers.columns] = (numbers - numbers.mean()) / numbers.std()
    network = MLPClassifier((_HIDDEN,), batch_size=_BATCH, max_iter=_EPOCHS, learning_rate_init=_RATE, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return network.fit(pandas.get_dummies(table).to_numpy("float32"), labels)
