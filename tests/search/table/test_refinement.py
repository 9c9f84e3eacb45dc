import math

import numpy as np
import pytest
from scipy.stats import hypergeom

from rulelearn.core.bitset import pack, unpack
from rulelearn.search.table import histogram
from rulelearn.search.table.candidates import Candidate
from rulelearn.search.table.refinement import Refinements
from rulelearn.tasks.attributes import Condition, Flag, Nominal, Numeric

SIZE = 70


def random_attributes(random):
    numbers = np.where(random.random(SIZE) < 0.2, np.nan, random.integers(-9, 9, SIZE) / 4)
    return [
        Nominal("colour", ["blue", "green", "red"], random.integers(-1, 3, SIZE).astype(np.int32)),
        Numeric("weight", numbers),
        Flag("wet", pack(random.random(SIZE) < 0.5), SIZE),
    ]


def every_condition(colour, weight, wet):
    yield from (Condition(colour, operator, value) for operator in ("=", "!=") for value in colour.values)
    yield from (Condition(weight, operator, value / 4) for operator in ("<=", ">") for value in range(-9, 9))
    yield from (Condition(each, operator) for each in (colour, weight) for operator in ("known", "missing"))
    yield from (Condition(wet, operator) for operator in ("holds", "fails"))


def gain(condition, rows, is_positive):
    kept = is_positive[rows[unpack(condition.rows(), SIZE)[rows]]]
    return kept.sum() * math.log2(kept.mean() / is_positive[rows].mean()) if kept.any() else 0


@pytest.mark.parametrize("seed", range(60))
def test_the_best_condition_is_the_one_that_brute_force_finds(seed):
    random = np.random.default_rng(seed)
    attributes, is_positive = random_attributes(random), random.random(SIZE) < 0.4
    rows = np.flatnonzero(random.random(SIZE) < 0.6)
    (found,) = Refinements(attributes, SIZE, True, 1).best(rows, is_positive, 1)
    best = max(gain(each, rows, is_positive) for each in every_condition(*attributes))
    assert gain(found, rows, is_positive) == pytest.approx(best)


def test_the_kernel_counts_what_numpy_does(monkeypatch):
    random = np.random.default_rng(0)
    table = histogram.Histogram(random_attributes(random), SIZE)
    rows, is_positive = np.arange(0, SIZE, 2), random.random(SIZE) < 0.4
    expected = table.count(rows, is_positive)
    monkeypatch.setattr(histogram, "_CELLS_WORTH_A_KERNEL", 0)
    assert np.array_equal(table.count(rows, is_positive), expected)


def test_evidence_is_the_hypergeometric_surprise():
    rule, general = Candidate((), None, 12, 9, 0), Candidate((), None, 100, 30, 0)
    assert rule.evidence_over(general) == pytest.approx(-math.log2(hypergeom.sf(8, 100, 30, 12)), abs=0.02)
    assert Candidate((), None, 50_000, 15_010, 0).evidence_over(Candidate((), None, 100_000, 30_000, 0)) < 1
    assert Candidate((), None, 12, 1, 0).evidence_over(general) == 0
