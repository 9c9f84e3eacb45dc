"""Distributions from counts and from scores, and the entropy of a sample."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

_Float = TypeVar("_Float", bound=np.floating[Any])


def normalised(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """Distributions along the last axis, uniform where nothing was counted."""
    totals = counts.sum(axis=-1, keepdims=True)
    shares = np.full(counts.shape, 1 / counts.shape[-1])
    np.divide(counts, totals, out=shares, where=totals > 0)
    return shares


def log_softmax(scores: NDArray[_Float]) -> NDArray[_Float]:
    """The logarithms of a distribution for each row, in the precision of the scores."""
    shifted: NDArray[_Float] = scores - scores.max(axis=1, keepdims=True)
    shifted -= np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    return shifted


def entropy(values: NDArray[np.integer]) -> float:
    """In bits.

    >>> round(entropy(np.array([1] * 9 + [0] * 5)), 3)
    0.94
    """
    shares = np.unique(values, return_counts=True)[1] / len(values)
    return float((shares * np.log2(1 / shares)).sum())
