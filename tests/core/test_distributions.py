import math

import numpy as np
import pytest
from scipy import stats

from rulelearn.core.distributions import entropy, information_gain, log_choose


@pytest.mark.parametrize("counts", [[9, 5], [3, 0, 1], [0.25, 0.5, 2], [7]])
def test_entropy_is_scipys(counts):
    assert entropy(counts) == pytest.approx(stats.entropy(counts, base=2))


def test_the_gain_of_wind_is_the_textbooks():
    wind, play = np.array([0] * 8 + [1] * 6), np.array([1] * 6 + [0] * 2 + [1] * 3 + [0] * 3)
    assert information_gain(wind, play) == pytest.approx(0.048, abs=0.0005)
    assert information_gain(wind, play, as_ratio=True) == pytest.approx(0.049, abs=0.0005)


def test_log_choose_is_in_bits():
    assert log_choose(30, 12) == pytest.approx(math.log2(math.comb(30, 12)))
