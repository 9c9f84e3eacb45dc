"""Bayes' theorem over a finite set of hypotheses, in logarithms so that long tables do not underflow."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Record(NamedTuple):
    """How a hypothesis fared on the rows."""

    right: int
    wrong: int
    silent: int = 0
    """Rows to which it gives no class."""


def log_likelihood(record: Record, classes: int, noise: float) -> float:
    """ln P(D | h), where noise turns a label into any other class alike, and silence favours no class.

    >>> round(math.exp(log_likelihood(Record(right=2, wrong=1), classes=2, noise=0.1)), 3)
    0.081
    """
    chances = (1 - noise, noise / max(classes - 1, 1), 1 / classes)
    return math.fsum(rows * log(chance) for rows, chance in zip(record, chances, strict=True) if rows)


def normalised(log_weights: Sequence[float] | NDArray[np.float64]) -> NDArray[np.float64]:
    """The logarithms of shares that add up to 1. At least one weight must be above zero.

    >>> np.exp(normalised([-5000, -5000 + math.log(3)])).round(6).tolist()
    [0.25, 0.75]
    """
    shifted = np.asarray(log_weights, np.float64) - max(log_weights)
    return shifted - math.log(math.fsum(map(math.exp, shifted)))


def greatest(scores: Sequence[float] | NDArray[np.float64]) -> list[int]:
    """The places of the greatest logarithm, and of those that differ from it only by rounding."""
    best = max(scores)
    return [place for place, score in enumerate(scores) if math.isclose(score, best, rel_tol=1e-12, abs_tol=1e-9)]


def log(chance: float) -> float:
    return math.log(chance) if chance else -math.inf
