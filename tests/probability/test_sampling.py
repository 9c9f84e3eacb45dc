from collections import Counter

import numpy as np
import pytest

from rulelearn.errors import EvaluationError, RulelearnWarning, SettingError
from rulelearn.probability import sampling
from rulelearn.probability.network import Network
from tests.probability.networks import binary, random_network, worlds

RARE = Network([binary("ill", [], 0.01), binary("test", ["ill"], [0.9, 0.05]), binary("sure", ["ill"], [1, 1e-9])])


@pytest.mark.parametrize("seed", range(4))
def test_samples_have_the_frequencies_of_the_joint_distribution(seed):
    network, rows = random_network(seed, size=4), 10_000
    counts = Counter(zip(*network.sample(rows, seed=seed).values(), strict=True))
    for world, chance in worlds(network, {}):
        assert abs(counts[tuple(world.values())] - rows * chance) <= 5 * (rows * chance) ** 0.5


def test_the_seed_alone_decides_the_sample():
    assert RARE.sample(500, seed=1) == RARE.sample(500, seed=1) != RARE.sample(500, seed=2)
    assert RARE.sample(0) == {"ill": [], "test": [], "sure": []}


def test_the_standard_error_is_the_spread_of_repeated_estimates(monkeypatch):
    monkeypatch.setattr(sampling, "_CELLS_AT_ONCE", 100_000)
    runs = [RARE.estimate("ill", {"test": "yes"}, samples=4000, seed=seed)["yes"] for seed in range(150)]
    estimates, errors = np.transpose(runs)
    assert estimates.mean() == pytest.approx(0.009 / (0.009 + 0.99 * 0.05), abs=0.006)
    assert errors.mean() == pytest.approx(estimates.std(), rel=0.2)


def test_weights_too_small_for_a_float_still_count():
    network = Network([binary("a", [], 0.3), *(binary(f"s{each}", ["a"], [1e-9, 1e-9]) for each in range(50))])
    estimate, error = network.estimate("a", {f"s{each}": "yes" for each in range(50)}, samples=2000)["yes"]
    assert abs(estimate - 0.3) < 4 * error < 0.05


def test_few_effective_samples_are_warned_of():
    with pytest.warns(RulelearnWarning, match="count for only"):
        RARE.estimate("test", {"sure": "yes"}, samples=1000)


def test_evidence_that_no_sample_allows_is_an_error():
    with pytest.raises(EvaluationError, match="none of 100 samples"):
        RARE.estimate("test", {"ill": "yes", "sure": "no"}, samples=100)


@pytest.mark.parametrize("settings", [{"samples": 0}, {"samples": 1.5}, {"seed": -1}])
def test_counts_are_checked(settings):
    with pytest.raises(SettingError, match="whole number"):
        RARE.estimate("ill", **settings)
