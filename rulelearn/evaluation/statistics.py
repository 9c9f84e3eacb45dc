"""An interval for an error rate, and tests of whether two models differ."""

import math

import numpy as np
from numpy.typing import NDArray

_Z_95 = 1.959963984540054


def wilson(wrong: int, total: int) -> tuple[float, float]:
    """The 95% score interval of a proportion (Wilson 1927), which holds up in small samples and near 0.

    >>> [round(each, 4) for each in wilson(81, 263)]
    [0.2553, 0.3662]
    """
    centre = wrong + _Z_95**2 / 2
    spread = _Z_95 * math.sqrt(wrong * (total - wrong) / total + _Z_95**2 / 4)
    low, high = ((centre + side * spread) / (total + _Z_95**2) for side in (-1, 1))
    return low if wrong else 0.0, high if wrong < total else 1.0


def mcnemar(only_first: int, only_second: int) -> float:
    """The exact two-sided p-value, from the numbers of cases that just one of two models gets wrong."""
    from scipy.special import bdtr

    if only_first == only_second:
        return 1.0
    return min(1.0, 2 * float(bdtr(min(only_first, only_second), only_first + only_second, 0.5)))


def corrected_t(differences: NDArray[np.float64]) -> float:
    """The two-sided p-value from each fold's difference in error, which must vary (Nadeau and Bengio 2003).

    The folds share their training cases, so the variance grows by the ratio of test to training cases.
    """
    from scipy.special import stdtr

    folds = len(differences)
    variance = (1 / folds + 1 / (folds - 1)) * differences.var(ddof=1)
    return 2 * float(stdtr(folds - 1, -abs(differences.mean()) / math.sqrt(variance)))


def paired_t(differences: NDArray[np.float64]) -> float:
    """The two-sided p-value from each case's difference in loss."""
    cases = len(differences)
    return one_sample_t(float(differences.mean()), float(differences.std(ddof=1)), cases) if cases > 1 else 1.0


def one_sample_t(mean: float, deviation: float, cases: int) -> float:
    """The two-sided p-value of a true mean of zero."""
    from scipy.special import stdtr

    if cases < 2 or not mean:
        return 1.0
    return 2 * float(stdtr(cases - 1, -abs(mean) * math.sqrt(cases) / deviation)) if deviation else 0.0
