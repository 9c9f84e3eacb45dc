"""Scores of a clause, from the weight of the positive examples that it covers and that of the negative ones."""

import math
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.kernel import inlined

Amount = TypeVar("Amount", float, NDArray[np.float64])
"""Of one clause, or of many."""


@inlined
def foil_gain(right: Amount, wrong: Amount, right_before: float, wrong_before: float, prior: float = 0.5) -> Amount:
    """FOIL's information gain over a more general clause, in bits. `prior` examples on each side smooth it.

    >>> round(float(foil_gain(7, 0, 7, 8)), 1)
    7.0
    """
    whole, part = right_before + wrong_before + 2 * prior, right + wrong + 2 * prior
    gain: Amount = right * np.log2((right + prior) * whole / (part * (right_before + prior)))
    return gain


@inlined
def label_bits(some: float, others: float) -> float:
    """What it takes to say which examples are of which class: their number times their entropy.

    >>> label_bits(4, 4), label_bits(8, 0)
    (8.0, 0.0)
    """
    if some <= 0 or others <= 0:
        return 0.0
    return some * math.log2(1 + others / some) + others * math.log2(1 + some / others)


def laplace(right: float, wrong: float) -> float:
    """Laplace's estimate of precision."""
    return (right + 1) / (right + wrong + 2)
