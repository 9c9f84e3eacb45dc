import math

import numpy as np
import pytest

from rulelearn.errors import LimitError
from rulelearn.learners.bayes_net import missing_data as gaps
from rulelearn.learners.bayes_net.missing_data import IncompleteSample
from rulelearn.learners.bayes_net.sample import Sample, families, tally
from tests.learners.bayes_net.generated import completions, draw, random_network


@pytest.mark.parametrize("block_cells", [200, 1 << 21])
@pytest.mark.parametrize("seed", range(4))
def test_expected_counts_are_those_of_enumeration(seed, block_cells, monkeypatch):
    monkeypatch.setattr(gaps, "_BLOCK_CELLS", block_cells)
    sizes, structure, tables = random_network(seed)
    codes = draw(structure, tables, 40, seed, missing=0.35)
    counts, log_likelihood = [np.zeros(table.shape) for table in tables], 0.0
    for row in codes.T:
        ways = completions(sizes, structure, tables, row)
        total = sum(ways.values())
        log_likelihood += math.log(total)
        for way, probability in ways.items():
            for count, family in zip(counts, families(structure), strict=True):
                count[tuple(way[each] for each in family)] += probability / total
    found = IncompleteSample(tally(sizes, codes), structure).expect(tables)
    assert found.log_likelihood == pytest.approx(log_likelihood)
    for ours, theirs in zip(found.counts, counts, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-10)


def test_draws_follow_the_joint_posterior():
    sizes, structure, tables = random_network(1)
    row, times = [-1, -1, 1, -1, 0], 5000
    sample = Sample(sizes, np.tile(np.array(row, np.int32)[:, None], times), np.ones(times))
    drawn = IncompleteSample(sample, structure).draw(tables, np.random.default_rng(0))
    ways = completions(sizes, structure, tables, row)
    for way, probability in ways.items():
        assert (way == drawn.T).all(axis=1).mean() == pytest.approx(probability / sum(ways.values()), abs=0.025)


def test_a_thousand_unlikely_children_do_not_underflow():
    table = np.array([[1e-3, 1 - 1e-3], [1e-3, 1 - 1e-3]])
    sample = Sample((2,) * 1001, np.array([[-1]] + [[0]] * 1000, np.int32), np.ones(1))
    found = IncompleteSample(sample, ((),) + ((0,),) * 1000).posteriors([np.array([0.3, 0.7])] + [table] * 1000, 0)
    np.testing.assert_allclose(found, [[0.3, 0.7]])


def test_a_row_too_hard_to_infer_is_refused():
    pairs = tuple((one, other) for one in range(30) for other in range(one))
    codes = np.array([[-1]] * 30 + [[0]] * len(pairs), np.int32)
    with pytest.raises(LimitError, match="a row lacks 30 values"):
        IncompleteSample(Sample((2,) * len(codes), codes, np.ones(1)), ((),) * 30 + pairs)
