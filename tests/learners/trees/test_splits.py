"""The sweeps against trying every test on every row."""

import math
from collections import Counter

import numpy as np
import pytest

from rulelearn.core import kernel
from rulelearn.learners.trees.outcomes import classes_of, quantities_of
from rulelearn.learners.trees.splits import SortedRows, SplitCriteria
from rulelearn.tasks.attributes import Flag, Nominal, Numeric
from rulelearn.tasks.regression import RegressionTask
from tests.learners.trees.random_tables import BACKGROUND, cell, holds, random_columns, task_of


def information(labels):
    return sum(count * math.log2(len(labels) / count) for count in Counter(labels).values())


def sides(test, rows):
    attribute, operator, value = test
    passing = [row for row in rows if holds(operator, cell(attribute, row), value)]
    return passing, [row for row in rows if row not in passing]


def gain(parts, labels):
    rows = parts[0] + parts[1]
    return (information(labels[rows]) - sum(information(labels[part]) for part in parts)) / len(rows)


def every_test(attribute, rows):
    if isinstance(attribute, Flag):
        return [(attribute, "holds", "")]
    values = {cell(attribute, row) for row in rows} - {None}
    operators = ["="] if isinstance(attribute, Nominal) else ["<=", ">"]
    return [(attribute, "missing", ""), *((attribute, each, value) for each in operators for value in values)]


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_each_split_is_the_best_there_is(tmp_path, monkeypatch, seed, compiled):
    monkeypatch.setattr(kernel, "_UNCOMPILED_STEPS", -1 if compiled else math.inf)
    _, task = task_of(tmp_path, random_columns(seed, 50), BACKGROUND)
    labels, least = task.classes.codes, 1 + seed // 3
    table = SortedRows(task.view.attributes, classes_of(task))
    nodes = [(table.everything, list(range(50)))]
    for span, rows in nodes:
        assert span.sums.tolist() == np.bincount(labels[rows], minlength=3).tolist()
        tried = [sides(test, rows) for each in task.view.attributes for test in every_test(each, rows)]
        best = max((gain(parts, labels) for parts in tried if min(map(len, parts)) >= least), default=0)
        split = table.best_split(span, SplitCriteria(least))
        assert (split.gain if split else 0) == pytest.approx(best, abs=1e-6)
        if split:
            parts = sides(split.condition, rows)
            assert gain(parts, labels) == pytest.approx(best, abs=1e-6)
            nodes.extend(zip(table.divide(span, split), parts, strict=True))
    assert len(nodes) > 10


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_each_split_of_weighted_numbers_leaves_the_least_squared_error(tmp_path, monkeypatch, seed, compiled):
    monkeypatch.setattr(kernel, "_UNCOMPILED_STEPS", -1 if compiled else math.inf)
    _, task = task_of(tmp_path, random_columns(seed, 30), BACKGROUND)
    random = np.random.default_rng(seed)
    numbers, weights = random.normal(1000, 50, 30), random.uniform(1, 3, 30)
    task = RegressionTask(task.view, Numeric("y", numbers), task.defines, task.row_predicate, task.source, {}, weights)

    def error(parts):
        means = [np.average(numbers[part], weights=weights[part]) for part in parts]
        return sum(weights[part] @ (numbers[part] - mean) ** 2 for part, mean in zip(parts, means, strict=True))

    table = SortedRows(task.view.attributes, quantities_of(task))
    nodes = [(table.everything, list(range(30)))]
    for span, rows in nodes:
        if len(rows) > 3 and (split := table.best_split(span, SplitCriteria())):
            tried = [sides(test, rows) for each in task.view.attributes for test in every_test(each, rows)]
            parts = sides(split.condition, rows)
            assert error(parts) == pytest.approx(min(error(each) for each in tried if all(each)))
            nodes.extend(zip(table.divide(span, split), parts, strict=True))
    assert len(nodes) > 10
