"""`sample_weight`, which only some learners take."""
# ruff: noqa: N803 - scikit-learn fixes the name X

from collections.abc import Callable
from types import MethodType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulelearn.learners.registry import LEARNERS


class WeightedFit:
    """A `fit` whose signature has `sample_weight` only if the estimator's learner takes weights.

    scikit-learn reads the signature to decide, as in bagging, whether to weigh the rows or to draw them.
    """

    def __init__(self, weighted: Callable[..., Any]) -> None:
        def fit(estimator: object, X: Any, y: Any, **refused: Any) -> Any:
            return weighted(estimator, X, y, **refused)  # which names the learners that take them

        self._weighted, self._unweighted = weighted, fit

    def __get__(self, estimator: Any, owner: type | None = None) -> Callable[..., Any]:
        if estimator is None:
            return self._weighted
        takes_weights = estimator.learner in list(LEARNERS) and LEARNERS[estimator.learner].takes_weights
        return MethodType(self._weighted if takes_weights else self._unweighted, estimator)


def read_weights(given: Any, rows: int) -> NDArray[np.float64] | None:
    """One number stands for every row."""
    if given is None:
        return None
    try:
        weights = np.array(np.asarray(given), np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"sample_weight must be numbers: {error}") from None
    return weights if weights.ndim else np.full(rows, weights)
