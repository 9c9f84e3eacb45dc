"""`sample_weight`, which only some learners take."""
# ruff: noqa: N803 - scikit-learn fixes the name X

from collections.abc import Callable
from types import MethodType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulelearn.errors import TaskError
from rulelearn.learners.registry import LEARNERS, find_learner
from rulelearn.learning.abilities import able
from rulelearn.tasks.weights import check_weights


class WeightedFit:
    """A `fit` whose signature has `sample_weight` only if the estimator's learner takes weights.

    scikit-learn reads the signature to decide, as in bagging, whether to weigh the rows or to draw them.
    """

    def __init__(self, weighted: Callable[..., Any]) -> None:
        def fit(estimator: Any, X: Any, y: Any, **others: Any) -> Any:
            if others.get("sample_weight") is not None:
                name, takers = find_learner(estimator.learner).name, able(lambda each: each.takes_weights)
                raise TypeError(f"the {name} learner takes no sample_weight; these do: {takers}")
            return weighted(estimator, X, y, **others)

        self._weighted, self._unweighted = weighted, fit

    def __get__(self, estimator: Any, owner: type | None = None) -> Callable[..., Any]:
        if estimator is None:
            return self._weighted
        takes_weights = estimator.learner in list(LEARNERS) and LEARNERS[estimator.learner].takes_weights
        return MethodType(self._weighted if takes_weights else self._unweighted, estimator)


def read_weights(given: Any, rows: int) -> NDArray[np.float64] | None:
    """One number stands for every row. scikit-learn expects a `ValueError` for bad ones."""
    if given is None:
        return None
    try:
        weights = np.array(np.asarray(given), np.float64)
        weights = weights if weights.ndim else np.full(rows, weights)
        check_weights(weights, rows)
    except (TypeError, ValueError, TaskError) as error:
        raise ValueError(f"sample_weight: {error}") from None
    return weights
