"""Scores of a clause, from the weight of the positive examples that it covers and that of the negative ones."""

import math

from rulelearn.core.kernel import inlined


@inlined
def foil_gain(right: float, wrong: float, right_before: float, wrong_before: float) -> float:
    """FOIL's information gain over a more general clause, in bits. Half an example on each side smooths it.

    >>> round(foil_gain(7, 0, 7, 8), 1)
    7.0
    """
    precision = (right + 0.5) / (right + wrong + 1)
    return right * math.log2(precision * (right_before + wrong_before + 1) / (right_before + 0.5))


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
