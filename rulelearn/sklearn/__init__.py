"""The learners as scikit-learn estimators."""

from importlib.util import find_spec

if find_spec("sklearn") is None:
    raise ModuleNotFoundError("rulelearn.sklearn needs scikit-learn: pip install scikit-learn", name="sklearn")

from rulelearn.sklearn.estimators import Classifier, Clusterer, Regressor

__all__ = ["Classifier", "Clusterer", "Regressor"]
