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


def _additive(seed, effect):
    """Many groups of a strong attribute, and a flag that goes with it and may add a little everywhere."""
    chance = np.random.default_rng(seed)
    level = chance.integers(0, 12, 3000)
    flag = chance.random(3000) < 0.2 + level / 20
    odds = np.exp(3 * np.sin(2 * level) + effect * flag)
    residuals = Residuals((chance.random(3000) < odds / (1 + odds)).astype(float), is_quantity=False)
    residuals.refit([(level + 1).astype(np.uint16)])
    return residuals.gain((flag + 1).astype(np.uint16))


def test_a_slight_effect_in_every_group_is_seen_and_none_is_not():
    assert min(_additive(seed, 0.7) for seed in range(10)) > 15
    assert max(_additive(seed, 0) for seed in range(10)) < 8
