import math

import numpy as np
import pytest
from scipy.stats import hypergeom

from rulelearn.core.bitset import pack, unpack
from rulelearn.search.table import histogram
from rulelearn.search.table.candidates import Candidate, ClassExamples, Weights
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


def gain(kept, among, is_positive, weights):
    right = weights[kept & is_positive].sum()
    before = weights[among & is_positive].sum() / weights[among].sum()
    return right * math.log2(right / weights[kept].sum() / before) if right else 0


@pytest.mark.parametrize("seed", range(60))
def test_the_best_condition_is_the_one_that_brute_force_finds(seed):
    random = np.random.default_rng(seed)
    attributes, is_positive, among = random_attributes(random), random.random(SIZE) < 0.4, random.random(SIZE) < 0.6
    weights = Weights(random.integers(1, 9, SIZE) / 4 if seed % 2 else np.ones(SIZE))
    examples = ClassExamples.of(is_positive, weights, pack(among))
    (found,) = Refinements(attributes, weights, True).specialise(examples.candidate(), examples, 1)
    rivals = (among & unpack(each.rows(), SIZE) for each in every_condition(*attributes))
    best = max(gain(each, among, is_positive, weights.of_rows) for each in rivals)
    assert found.gain_over(examples.candidate()) == pytest.approx(best)


def test_the_kernel_counts_what_numpy_does(monkeypatch):
    random = np.random.default_rng(0)
    table = histogram.Histogram(random_attributes(random), random.random(SIZE))
    rows, is_positive = np.arange(0, SIZE, 2), random.random(SIZE) < 0.4
    expected = table.count(rows, is_positive)
    monkeypatch.setattr(histogram, "_CELLS_WORTH_A_KERNEL", 0)
    assert np.array_equal(table.count(rows, is_positive), expected)


def test_evidence_is_the_hypergeometric_surprise():
    rule, general = Candidate((), None, 9, 3), Candidate((), None, 30, 70)
    assert rule.evidence_over(general) == pytest.approx(-math.log2(hypergeom.sf(8, 100, 30, 12)), abs=0.02)
    assert Candidate((), None, 15_010, 34_990).evidence_over(Candidate((), None, 30_000, 70_000)) < 1
    assert Candidate((), None, 1, 11).evidence_over(general) == 0
