"""Distributions from counts and from scores, and their entropy. Information is in bits."""

import math
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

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


def n_log_n(counts: ArrayLike) -> NDArray[np.float64]:
    """Each count times its logarithm, and 0 for none."""
    counts = np.asarray(counts, np.float64)
    return np.asarray(counts * np.log2(np.where(counts > 0, counts, 1)))


def entropy(counts: ArrayLike) -> float:
    """Of the distribution that has these counts, or weights.

    >>> round(entropy([9, 5]), 3)
    0.94
    """
    return float(0.0 - n_log_n(np.divide(counts, np.sum(counts) or 1)).sum())


def information_gain(groups: NDArray[np.integer], classes: NDArray[np.integer], as_ratio: bool = False) -> float:
    """What each row's group tells of its class. Quinlan's gain ratio is this over the entropy of the groups."""
    pairs = np.unique(groups.astype(np.int64) * (int(classes.max()) + 1) + classes, return_counts=True)[1]
    split = entropy(np.bincount(groups))
    gain = max(split + entropy(np.bincount(classes)) - entropy(pairs), 0.0)
    return gain / split if as_ratio and split else gain


def log_choose(total: float, chosen: float) -> float:
    """What it takes to say which `chosen` of `total` things are meant."""
    return (math.lgamma(total + 1) - math.lgamma(chosen + 1) - math.lgamma(total - chosen + 1)) / math.log(2)
