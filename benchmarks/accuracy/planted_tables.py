"""Tables whose answer is known: a random rule list labels rows of random numbers and words."""

import csv
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.accuracy.planted_programs import MOST_CLAUSES, MOST_LITERALS

_TRAINING_ROWS = (200, 500, 1000, 3000)
_TEST_ROWS = 2000
_RAREST_CLASS = 0.1


def write_planted_table(folder: Path, seed: int, most_literals: int = MOST_LITERALS, noise: float = 0.0) -> str:
    """Writes `train.csv` and, with no noise, `test.csv`. Says in a few words what was planted."""
    random = np.random.default_rng(seed)
    rows, rules = int(random.choice(_TRAINING_ROWS)), int(random.integers(1, MOST_CLAUSES + 1))
    classes = int(random.integers(2, rules + 2))
    while True:
        columns = _draw_columns(rows + _TEST_ROWS, random)
        lengths = random.integers(2, most_literals + 1, rules).tolist()
        labels = np.zeros(rows + _TEST_ROWS, int)
        for number, length in enumerate(lengths):
            labels[_draw_rule(columns, length, random)] = 1 + number % (classes - 1)
        if np.bincount(labels, minlength=classes).min() >= _RAREST_CLASS * len(labels):
            break
    flips = (random.random(rows) < noise) * random.integers(1, classes, rows)
    labels[:rows] = (labels[:rows] + flips) % classes
    cells = [[f"v{value}" if isinstance(value, int) else value for value in column.tolist()] for column in columns]
    table = list(zip(*cells, (f"c{label}" for label in labels), strict=True))
    header = [*(f"x{number}" for number in range(len(columns))), "class"]
    folder.mkdir(parents=True, exist_ok=True)
    write_csv(folder / "train.csv", [header, *table[:rows]])
    write_csv(folder / "test.csv", [header, *table[rows:]])
    return f"{rows} rows, {classes} classes, {'+'.join(map(str, lengths))}"


def write_csv(path: Path, rows: Sequence[Sequence[object]]) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def _draw_columns(rows: int, random: np.random.Generator) -> list[NDArray[np.number]]:
    """Floats, and integers that stand for words. A shared factor correlates them, as real columns are."""
    factor, numeric_share = random.normal(size=rows), random.random()
    columns: list[NDArray[np.number]] = []
    for _ in range(random.integers(MOST_LITERALS, 25)):
        values = random.normal(size=rows) + random.uniform(-1, 1) * factor
        if random.random() < numeric_share:
            columns.append(values.round(3))
        else:
            cuts = np.quantile(values, np.sort(random.uniform(0.05, 0.95, random.integers(1, 6))))
            columns.append(np.searchsorted(cuts, values))
    return columns


def _draw_rule(columns: Sequence[NDArray[np.number]], length: int, random: np.random.Generator) -> NDArray[np.bool_]:
    """The rows that pass `length` tests, each of which keeps about the same share of what the others left."""
    covered, kept = np.ones(len(columns[0]), bool), random.uniform(0.1, 0.4) ** (1 / length)
    for column in (columns[each] for each in random.permutation(len(columns))[:length]):
        if column.dtype.kind == "f":
            signed = column * random.choice([-1, 1])
            covered &= signed <= np.quantile(signed[covered], kept)
        else:
            tests = [test for value in np.unique(column) for test in (column == value, column != value)]
            covered &= tests[np.argmin([abs(test[covered].mean() - kept) for test in tests])]
    return covered
