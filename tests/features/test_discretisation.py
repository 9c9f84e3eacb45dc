import math
from collections import Counter

import numpy as np
import pytest
from sklearn.datasets import load_iris

from rulelearn.features.discretisation import intervals_of, mdl_cuts, quantile_cuts
from rulelearn.tasks.attributes import Nominal, Numeric
from rulelearn.tasks.quantities import quantity
from rulelearn.values import canonical


def entropy(pairs):
    return -sum(n / len(pairs) * math.log2(n / len(pairs)) for n in Counter(label for _, label in pairs).values())


def plain_cuts(pairs):
    """Fayyad and Irani's method as printed. Gives the number below each cut."""
    splits = [(pairs[:n], pairs[n:]) for n in range(1, len(pairs)) if pairs[n - 1][0] < pairs[n][0]]
    if not splits:
        return []
    low, high = min(splits, key=lambda split: round(sum(len(each) * entropy(each) for each in split), 9))
    k, k_low, k_high = (len({label for _, label in each}) for each in (pairs, low, high))
    gain = len(pairs) * entropy(pairs) - len(low) * entropy(low) - len(high) * entropy(high)
    delta = math.log2(3**k - 2) - (k * entropy(pairs) - k_low * entropy(low) - k_high * entropy(high))
    return [*plain_cuts(low), low[-1][0], *plain_cuts(high)] if gain > math.log2(len(pairs) - 1) + delta else []


@pytest.mark.parametrize("seed", range(15))
def test_cuts_are_those_of_the_plain_method(seed):
    random = np.random.default_rng(seed)
    classes = random.integers(4, size=90)
    numbers = (classes * seed / 4 + random.normal(size=90)).round(1)
    expected = plain_cuts(sorted(zip(numbers.tolist(), classes.tolist(), strict=True)))
    cuts = mdl_cuts(Numeric("x", np.append(numbers, np.nan)), np.append(classes, 0))
    assert [numbers[numbers <= cut].max() for cut in cuts] == expected


def test_the_well_known_cuts_of_iris():
    iris = load_iris()
    cuts = [mdl_cuts(Numeric("x", column), iris.target) for column in iris.data.T]
    assert cuts[0] == [5.55, 6.15]
    assert cuts[2:] == [[2, 4.75], [0.8, 1.75]]


@pytest.mark.parametrize("pair", [(1.0, np.nextafter(1.0, 2)), (-1.7e308, 1.7e308), (0.0, 5e-324), (1e18, 1e18 + 128)])
def test_a_cut_parts_any_two_numbers(pair):
    numbers = quantity(Nominal("x", list(map(canonical, pair)), np.int32([0, 1])), 0)
    assert intervals_of(numbers, quantile_cuts(numbers, 2)).tolist() == [0, 1]


def test_quantiles_share_the_numbers_out():
    numbers = Numeric("x", np.append(np.arange(100.0), np.nan))
    assert Counter(intervals_of(numbers, quantile_cuts(numbers, 4)).tolist()) == {0: 25, 1: 25, 2: 25, 3: 25, -1: 1}
    assert quantile_cuts(Numeric("x", np.array([np.nan])), 4) == quantile_cuts(Numeric("x", np.ones(9)), 4) == []
