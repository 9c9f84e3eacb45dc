import numpy as np
import pytest

from rulelearn.tasks.bins import binned, cut_places


@pytest.mark.parametrize("seed", range(30))
def test_a_number_is_in_the_last_bin_that_starts_at_or_below_it(seed):
    random = np.random.default_rng(seed)
    numbers = (random.normal(size=random.integers(1, 2000)) * 3).round(seed % 3)
    numbers[random.random(len(numbers)) < 0.1] = np.nan
    most = int(random.integers(1, 30))
    cells, lows = binned(numbers, most)
    assert cells.tolist() == (lows <= numbers[:, None]).sum(axis=1).tolist()
    assert set(cells.tolist()) - {0} == set(range(1, len(lows) + 1))
    assert len(lows) <= most + 2


def test_distinct_numbers_are_cut_at_their_quantiles():
    assert cut_places(np.ones(1000, int), 8).tolist() == list(range(125, 1000, 125))


def test_a_frequent_value_leaves_the_other_bins_to_the_rest():
    assert cut_places(np.array([*[1] * 20, 5000, *[1] * 20]), 5).tolist() == [10, 20, 21, 31]


def test_numbers_that_are_all_missing_have_no_bins():
    cells, lows = binned(np.full(3, np.nan), 4)
    assert (cells.tolist(), lows.tolist()) == ([0, 0, 0], [])
