"""The gain of a candidate, against likelihoods worked out directly."""

import math

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from rulelearn.search.residuals import Residuals


def test_a_flag_gains_its_g_statistic_less_the_charge_for_a_parameter():
    draw = np.random.default_rng(0)
    flag = draw.integers(2, size=200)
    classes = np.where(draw.random(200) < 0.8, flag, 1 - flag)
    table = np.bincount(2 * flag + classes).reshape(2, 2)
    statistic = chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
    gain = Residuals(classes.astype(float), is_quantity=False).gain(flag.astype(np.uint16) + 1)
    assert math.isclose(gain, statistic - 2)


@pytest.mark.parametrize("is_quantity", [False, True])
def test_a_weight_counts_as_so_many_copies(is_quantity):
    draw = np.random.default_rng(1)
    known, candidate = draw.integers(5, size=(2, 300)).astype(np.uint16)
    targets, weights = (known > 2) + 1.0 * (candidate > 1) * draw.integers(1, 3, 300), draw.integers(1, 4, 300)
    weighted, copied = Residuals(targets, is_quantity, 1.0 * weights), Residuals(targets.repeat(weights), is_quantity)
    assert weighted.refit([known]) == copied.refit([known.repeat(weights)]) == {0}
    assert weighted.gain(candidate) == pytest.approx(copied.gain(candidate.repeat(weights)))
    assert weighted.gain(candidate) > 0
