import math

import numpy as np
import pytest
from scipy.stats import hypergeom

from rulelearn.core.bitset import pack, unpack
from rulelearn.search.table import histogram
from rulelearn.search.table.candidates import Candidate, ClassExamples, Weights
from rulelearn.search.table.conjunctions import ConjunctionSearch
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
    (found,) = Refinements(attributes, SIZE, True).specialise(examples.candidate(), examples, 1)
    rivals = (among & unpack(each.rows(), SIZE) for each in every_condition(*attributes))
    best = max(gain(each, among, is_positive, weights.of_rows) for each in rivals)
    assert found.gain_over(examples.candidate()) == pytest.approx(best)


@pytest.mark.parametrize("width", [1, 2, 5])
def test_the_kernel_sums_what_numpy_does(monkeypatch, width):
    random = np.random.default_rng(0)
    table = histogram.Histogram(random_attributes(random), SIZE)
    rows, statistics = np.arange(0, SIZE, 2), random.normal(size=(SIZE, width))
    expected = table.sums(rows, statistics)
    monkeypatch.setattr(histogram, "_CELLS_WORTH_A_KERNEL", 0)
    assert np.array_equal(table.sums(rows, statistics), expected)


def squared_mean(sums):
    return np.where(sums[0] > 0, sums[1] ** 2 / (sums[0] + 1), -np.inf)


@pytest.mark.parametrize("seed", range(20))
def test_any_objective_gets_the_condition_that_brute_force_finds(seed):
    random = np.random.default_rng(seed)
    attributes, among = random_attributes(random), random.random(SIZE) < 0.6
    statistics = np.column_stack([np.ones(SIZE), random.integers(-9, 10, SIZE)])
    search = ConjunctionSearch(Refinements(attributes, SIZE, True), length=1, width=1)
    rivals = [among, *(among & unpack(each.rows(), SIZE) for each in every_condition(*attributes))]
    best = squared_mean(statistics.T @ np.array(rivals).T).max()
    assert search.learn_one_rule(pack(among), statistics, squared_mean).score == pytest.approx(best)


def test_a_planted_conjunction_is_found_and_a_price_keeps_it_short():
    _, weight, wet = attributes = random_attributes(np.random.default_rng(1))
    planted = (weight.numbers > 0) & wet.truths
    statistics, rows = np.column_stack([np.ones(SIZE), planted - planted.mean()]), pack(np.ones(SIZE, bool))
    search = ConjunctionSearch(Refinements(attributes, SIZE, True), length=3, width=2)
    found = search.learn_one_rule(rows, statistics, squared_mean)
    assert np.array_equal(unpack(found.rows, SIZE), planted)
    assert {each.attribute for each in found.conditions} == {weight, wet}
    assert search.learn_one_rule(rows, statistics, squared_mean, price=lambda _: 99).conditions == ()


def test_evidence_is_the_hypergeometric_surprise():
    rule, general = Candidate((), None, 9, 3), Candidate((), None, 30, 70)
    assert rule.evidence_over(general) == pytest.approx(-math.log2(hypergeom.sf(8, 100, 30, 12)), abs=0.02)
    assert Candidate((), None, 15_010, 34_990).evidence_over(Candidate((), None, 30_000, 70_000)) < 1
    assert Candidate((), None, 1, 11).evidence_over(general) == 0
