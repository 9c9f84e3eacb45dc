import datetime
import importlib
import pickle
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, make_blobs, make_regression
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import has_fit_parameter

import rulelearn as rl
from rulelearn.errors import SettingError
from rulelearn.sklearn import Classifier, Clusterer, Regressor

SIDES = np.array([0, 1, 1, 0, 1, 0, 0, 1])
NUMBERS = SIDES[:, None] * 10.0
SHOP = {"Code": ["007", "7", "7", "007", "7", "007", "007", "7"], "Fee €": [1.5, 2, None, 4, 1, 2, 3, 9]}


@pytest.mark.parametrize("learner", ["rules", "naive_bayes"])
@pytest.mark.parametrize(
    "pair",
    [
        ["007", "7"],
        ["1.0", "1"],
        ["03/04/2024", "04/03/2024"],
        ["a", " a"],
        ["", "null"],
        ["it's\n", 'a "b"'],
        [True, False],
        [-1, 2**62 + 1],
        [1.0, 2.0],
        [datetime.date(2024, 3, 4), datetime.date(2024, 4, 3)],
        np.array(["2024-03-04", "2024-04-03"], "M8[ns]"),
    ],
    ids=str,
)
def test_labels_come_back_as_given(pair, learner):
    labels = np.array(pair)[SIDES]
    found = Classifier(learner).fit(NUMBERS, labels).predict(NUMBERS)
    assert found.dtype == labels.dtype
    assert found.tolist() == labels.tolist()


@pytest.mark.parametrize("labels", [pd.Series(SIDES + 2**60, dtype="Int64"), pd.Series(SIDES, dtype="boolean")])
def test_nullable_labels_do_not_become_floats(labels):
    found = Classifier().fit(NUMBERS, labels).predict(NUMBERS)
    assert found.dtype.kind == labels.dtype.kind
    assert found.tolist() == labels.tolist()


@pytest.mark.parametrize(
    "table",
    [
        pd.DataFrame(SHOP),
        pd.DataFrame(SHOP, index=list("aabbccdd")).astype({"Code": "category", "Fee €": "Float64"}),
        pl.DataFrame(SHOP, strict=False),
        pd.DataFrame(SHOP).to_numpy(),
        [list(row) for row in zip(*SHOP.values(), strict=True)],
    ],
    ids=["pandas", "categories", "polars", "objects", "lists"],
)
def test_text_stays_text_and_numbers_stay_numbers(table):
    fitted = Classifier("perceptron").fit(table, SIDES)
    assert fitted.predict(table).tolist() == SIDES.tolist()
    assert '"007"' in str(fitted.model_)
    assert "numeric(" in str(fitted.model_)


@pytest.mark.parametrize("headers", [["a+", "a-"], ["y", "Y"], ["%", ""], ["row", "data"], ["data", "position"]])
@pytest.mark.parametrize("learner", ["tree", "naive_bayes"])
def test_any_headers_will_do(headers, learner):
    table = pd.DataFrame(dict(zip(headers, [[1, 1, 0, 0] * 2, [0, 1] * 4], strict=True)))
    for _, column in table.items():
        assert Classifier(learner).fit(table, column).predict(table).tolist() == column.tolist()


@pytest.mark.parametrize("estimator", [Classifier(), Classifier("knn"), Regressor(), Clusterer(k=2)], ids=repr)
def test_every_row_gets_its_own_answer(estimator):
    fitted = clone(estimator).fit(pd.DataFrame({"id": range(8), "size": NUMBERS[:, 0]}), SIDES)
    found = fitted.predict(pd.DataFrame({"id": [5, 5, 1, None], "size": [10, 0, 10, None]}))
    assert len(found) == 4
    assert found[0] == found[2] != found[1]


def test_the_model_is_the_one_that_learn_gives():
    table, labels = pd.DataFrame(SHOP), pd.Series(np.array(["no", "yes"])[SIDES], name="Left")
    model = Classifier("tree").fit(table, labels).model_
    assert str(model) == str(rl.learn(rl.load(table.assign(Left=labels)), target="Left", learner="tree"))
    assert list(model.predict(table).values()) == labels.tolist()


def test_probabilities_are_in_the_order_of_the_classes():
    labels = np.array(["9", "10"])[SIDES]
    fitted = Classifier("naive_bayes").fit(NUMBERS, labels)
    assert fitted.classes_[fitted.predict_proba(NUMBERS).argmax(axis=1)].tolist() == labels.tolist()
    assert not hasattr(Classifier("majority"), "predict_proba")


def test_only_a_learner_that_takes_weights_offers_them():
    assert has_fit_parameter(Classifier("tree"), "sample_weight")
    assert not has_fit_parameter(Classifier("knn"), "sample_weight")
    with pytest.raises(TypeError, match=r"takes no sample_weight; these do: .*tree"):
        Classifier("knn").fit(NUMBERS, SIDES, sample_weight=np.ones(len(SIDES)))
    assert Regressor("tree").fit([[0], [0]], [1, 5], sample_weight=[3, 1]).predict([[0]]).tolist() == [2]


def test_the_regressor_and_the_clusterer_agree_with_their_peers():
    table, numbers = make_regression(40, 3, noise=5, random_state=0)
    expected = LinearRegression().fit(table, numbers).predict(table)
    assert Regressor().fit(table, numbers).predict(table) == pytest.approx(expected, abs=0.01)
    table, _ = make_blobs(40, centers=4, cluster_std=0.3, random_state=0)
    found = Clusterer(k=4).fit_predict(table)
    assert set(found) == {0, 1, 2, 3}
    assert adjusted_rand_score(found, KMeans(4, random_state=0).fit_predict(table)) == 1


def test_a_grid_searches_the_settings_of_a_learner_in_a_pipeline():
    grid = [{"classifier__max_depth": [1, 3]}, {"classifier__learner": ["majority"]}]
    search = GridSearchCV(make_pipeline(StandardScaler(), Classifier("tree")), grid, cv=2, error_score="raise")
    search.fit(*load_iris(return_X_y=True))
    assert search.best_params_ == {"classifier__max_depth": 3}
    assert search.cv_results_["mean_test_score"] == pytest.approx([2 / 3, 0.95, 1 / 3], abs=0.05)


def test_a_pickle_holds_the_text_of_the_model():
    fitted = Classifier("knn", k=1).fit(NUMBERS, SIDES)
    pickled = pickle.dumps(fitted)
    assert str(fitted.model_).encode() in pickled
    assert b"SavedModel" not in pickled
    assert pickle.loads(pickled).predict(NUMBERS).tolist() == fitted.predict(NUMBERS).tolist() == SIDES.tolist()


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (Classifier("tre"), "did you mean tree"),
        (Classifier("tree", max_dept=2), "did you mean max_depth"),
        (Classifier("knn", task="regress"), "always classify"),
        (Classifier("linear"), "linear learner cannot classify"),
        (Regressor("id3"), "these can: .*tree, .*linear"),
        (Clusterer("associations"), "these can: kmeans$"),
    ],
)
def test_a_wrong_choice_is_named(estimator, message):
    with pytest.raises(SettingError, match=message):
        estimator.fit(NUMBERS, SIDES)


@pytest.mark.parametrize(
    ("table", "labels", "message"),
    [
        ([[1.0], [np.inf]], [0, 1], "x0 of X contains infinity"),
        (pd.DataFrame({"fee": [1.0, -np.inf]}), [0, 1], "fee of X contains infinity"),
        ([[1], [2]], ["a", None], r"first at y\[1\]"),
        ([[1], [2]], ["a", np.nan], r"first at y\[1\]"),
        ([[1], [2]], pd.Series(["a", pd.NA], dtype="string"), r"first at y\[1\]"),
        ([[1], [2]], ["1", 1], "labels of y must be of one type"),
    ],
)
def test_bad_data_is_refused_and_leaves_no_model(table, labels, message):
    estimator = Classifier().fit(NUMBERS, SIDES)
    with pytest.raises(ValueError, match=message):
        estimator.fit(table, labels)
    with pytest.raises(NotFittedError):
        estimator.predict(table)


def test_a_missing_scikit_learn_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    monkeypatch.delitem(sys.modules, "rulelearn.sklearn")
    with pytest.raises(ImportError, match="pip install scikit-learn"):
        importlib.import_module("rulelearn.sklearn")
