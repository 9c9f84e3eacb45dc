"""The sweeps against trying every test on every row."""

import math
from collections import Counter

import numpy as np
import pytest

from rulelearn.core import kernel
from rulelearn.learners.trees.splits import SortedRows, SplitCriteria, class_labels
from rulelearn.tasks.attributes import Flag, Nominal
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
    labels, least = class_labels(task.classes), 1 + seed // 3
    table = SortedRows(task.view.attributes, labels, 3)
    nodes = [(table.everything, list(range(50)))]
    for span, rows in nodes:
        assert span.counts.tolist() == np.bincount(labels[rows], minlength=3).tolist()
        tried = [sides(test, rows) for each in task.view.attributes for test in every_test(each, rows)]
        best = max((gain(parts, labels) for parts in tried if min(map(len, parts)) >= least), default=0)
        split = table.best_split(span, SplitCriteria(least))
        assert (split.gain if split else 0) == pytest.approx(best, abs=1e-6)
        if split:
            parts = sides(split.condition, rows)
            assert gain(parts, labels) == pytest.approx(best, abs=1e-6)
            nodes.extend(zip(table.divide(span, split), parts, strict=True))
    assert len(nodes) > 10
