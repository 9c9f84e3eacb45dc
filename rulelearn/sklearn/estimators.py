"""A classifier, a regressor and a clusterer, each of which runs a learner of the registry."""
# ruff: noqa: N803 - scikit-learn fixes the name X

from collections.abc import Callable, Mapping
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, ClusterMixin, RegressorMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    check_random_state,
    column_or_1d,
    validate_data,
)

from rulelearn.api import Model, resolve_model
from rulelearn.errors import SettingError, TaskError
from rulelearn.knowledge import Knowledge
from rulelearn.learners.contract import Learner
from rulelearn.learners.registry import LEARNERS, find_learner
from rulelearn.learners.settings import describe
from rulelearn.learning import computed_models, driver
from rulelearn.learning.abilities import able
from rulelearn.models.model import SavedModel
from rulelearn.sklearn import columns
from rulelearn.sklearn.weights import WeightedFit, read_weights
from rulelearn.sources.arrays import Array, Labels, from_numpy
from rulelearn.sources.catalog import Catalog
from rulelearn.sources.table import Table
from rulelearn.values import Value


class _Estimator(BaseEstimator):  # type: ignore[misc]
    """The learner's settings are parameters like the others. As they depend on the learner, `fit` checks them."""

    model_: Model
    _task: str
    _suits: Callable[[Learner[Any]], object]

    def __init__(self, learner: str, random_state: Any, settings: Mapping[str, object]) -> None:
        self.learner, self.random_state, self._settings = learner, random_state, settings

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {**super().get_params(deep), **self._settings}

    def set_params(self, **params: Any) -> Self:
        self.learner = params.pop("learner", self.learner)
        self.random_state = params.pop("random_state", self.random_state)
        self._settings = {**self._settings, **params}
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), **({"model_": str(self.model_)} if hasattr(self, "model_") else {})}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "model_" in state:
            self.model_ = Model(SavedModel(state["model_"]))

    def _read(self, given: Any, *, reset: bool, fewest_rows: int = 1) -> columns.Columns:
        if reset:
            self.__dict__.pop("model_", None)  # if this fit fails, the last model must not answer for other columns
        else:
            check_is_fitted(self)
        matrix = columns.as_matrix(given, self, fewest_rows)
        validate_data(self, matrix, reset=reset, skip_check_array=True)
        names = getattr(self, "feature_names_in_", [f"x{place}" for place in range(self.n_features_in_)])
        return columns.columns_of(matrix, names)

    def _learn(
        self, attributes: columns.Columns, target: Array | None = None, name: object = None, sample_weight: Any = None
    ) -> None:
        header = None
        if target is not None:
            check_consistent_length(next(iter(attributes.values())).filled, target.filled)
            header = columns.free_header(name if isinstance(name, str) and name else "y", attributes)
            attributes = {**attributes, header: target}
        table = columns.table_of(attributes)
        knowledge, weights = _knowledge_of(table), read_weights(sample_weight, len(table))
        state = self.random_state
        seed = state if isinstance(state, Integral) else check_random_state(state).randint(2**31 - 1)
        saved = driver.learn(
            knowledge, target=header, learner=self.learner, settings=self._chosen(), seed=int(seed), weights=weights
        )
        self.model_ = Model(saved)

    def _chosen(self) -> Mapping[str, object]:
        method = find_learner(self.learner)
        if not self._suits(method):
            raise SettingError(
                f"the {self.learner} learner cannot {self._task}", hint=f"these can: {able(self._suits)}"
            )
        if self._settings.get("task", self._task) != self._task:
            raise SettingError(f"the task of a {type(self).__name__} is always {self._task}")
        return {**self._settings, "task": self._task} if "task" in describe(method.settings) else self._settings

    def _rows(self, given: Any) -> tuple[Knowledge, range]:
        table = columns.numbered_table_of(self._read(given, reset=False))
        return _knowledge_of(table), range(len(table))

    def _values(self, given: Any) -> list[Value]:
        knowledge, rows = self._rows(given)
        found: Mapping[Any, Value] = self.model_._saved.predict(knowledge)
        if len(found) < len(rows):
            raise TaskError(f"the model predicts nothing for X[{next(row for row in rows if row not in found)}]")
        return [found[row] for row in rows]


def _knowledge_of(table: Table) -> Knowledge:
    return Knowledge(resolve_model).view(catalog=Catalog((table,)))


def _has_probabilities(estimator: _Estimator) -> bool:
    return estimator.learner in list(LEARNERS) and LEARNERS[estimator.learner].has_probabilities


def _targets(y: Any) -> NDArray[Any]:
    """Left to themselves, NumPy would make texts of mixed labels, and scikit-learn floats of nullable integers."""
    is_mixed = isinstance(y, list | tuple) and len({isinstance(each, str) for each in y}) > 1
    values: NDArray[Any] = column_or_1d(np.asarray(y, object if is_mixed else None), warn=True)
    if (missing := columns.is_missing(values)).any():
        raise ValueError(f"y contains NaN or another missing value, first at y[{missing.argmax()}]: drop those rows")
    return values


class Classifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """Predicts labels. `settings` are the learner's own. Once fitted, it has `model_` and `classes_`."""

    classes_: NDArray[Any]
    _places: dict[Value, int]
    _task = "classify"
    _suits = staticmethod(lambda learner: learner.fit_table)

    def __init__(self, learner: str = "rules", *, random_state: Any = 0, **settings: object) -> None:
        super().__init__(learner, random_state, settings)

    @WeightedFit
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        attributes, labels = self._read(X, reset=True), _targets(y)
        if labels.dtype.kind == "f":
            check_classification_targets(check_array(labels, ensure_2d=False, input_name="y"))
        try:
            self.classes_, choices = np.unique(labels, return_inverse=True)
        except TypeError as error:
            raise ValueError(f"the labels of y must be of one type that can be sorted: {error}") from None
        spellings = columns.class_spellings(self.classes_)
        self._places = {columns.class_value(text): place for place, text in enumerate(spellings)}
        self._learn(attributes, Labels(choices, spellings, "label"), getattr(y, "name", None), sample_weight)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        places = [self._places[each] for each in self._values(X)]
        return self.classes_[places]

    @available_if(_has_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """A row for each of `X`, and a column for each of `classes_`."""
        knowledge, rows = self._rows(X)
        found = computed_models.distributions(self.model_._saved, knowledge)
        shares = np.zeros((len(rows), len(self.classes_)))
        places = np.array([self._places[each] for each in found.classes])
        shares[np.ix_(np.array(found.keys), places)] = found.probabilities
        return shares


class Regressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    """Predicts numbers. `settings` are the learner's own. Once fitted, it has `model_`."""

    _task = "regress"
    _suits = staticmethod(lambda learner: learner.fit_numbers)

    def __init__(self, learner: str = "linear", *, random_state: Any = 0, **settings: object) -> None:
        super().__init__(learner, random_state, settings)

    @WeightedFit
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        attributes = self._read(X, reset=True)
        numbers = check_array(_targets(y), dtype=np.float64, ensure_2d=False, input_name="y")
        self._learn(
            attributes, from_numpy(numbers, np.ones(len(numbers), bool)), getattr(y, "name", None), sample_weight
        )
        return self

    def predict(self, X: Any) -> NDArray[np.float64]:
        return np.array(self._values(X), np.float64)


class Clusterer(ClusterMixin, _Estimator):  # type: ignore[misc]
    """Groups rows. `settings` are the learner's own. Once fitted, it has `model_` and `labels_`."""

    _task = "cluster"
    _suits = staticmethod(lambda learner: learner.fit_rows and learner.predictor and not learner.fit_table)

    def __init__(self, learner: str = "kmeans", *, random_state: Any = 0, **settings: object) -> None:
        super().__init__(learner, random_state, settings)

    def fit(self, X: Any, y: object = None) -> Self:
        self._learn(self._read(X, reset=True, fewest_rows=2))
        self.labels_ = self.predict(X)
        return self

    def predict(self, X: Any) -> NDArray[np.int64]:
        """Clusters count from 0, as scikit-learn requires. In the model's text they count from 1."""
        return np.array(self._values(X), np.int64) - 1
