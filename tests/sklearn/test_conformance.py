import pytest
from sklearn.utils.estimator_checks import check_estimator

from rulelearn.sklearn import Classifier, Clusterer, Regressor

ESTIMATORS = [
    *(kind(learner) for kind in (Classifier, Regressor) for learner in ("rules", "tree", "scorecard")),
    Classifier("naive_bayes"),
    Regressor(),
    Clusterer(),
]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::rulelearn.errors.RulelearnWarning")  # the checks' columns give their labels away
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_every_check_of_scikit_learn_runs_and_passes(estimator, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # or else one check is skipped
    results = check_estimator(estimator, on_fail=None)
    assert len(results) > 40
    assert {each["check_name"]: each["exception"] for each in results if each["status"] != "passed"} == {}
