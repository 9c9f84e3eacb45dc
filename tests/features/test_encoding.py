"""Attributes as a matrix, beside scikit-learn's preprocessing."""

import numpy as np
import pytest
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from rulelearn.core.bitset import pack
from rulelearn.errors import LimitError, Origin
from rulelearn.features import encoding as module
from rulelearn.features.encoding import MOST_VALUES, Encoding
from rulelearn.language.syntax import Predicate
from rulelearn.models.parameters import Parameters
from rulelearn.tasks.attributes import Flag, Nominal, Numeric
from rulelearn.tasks.view import AttributeView


def view(size, *attributes):
    return AttributeView(attributes, size, frozenset())


def nominal(name, values, codes):
    return Nominal(name, values, np.array(codes, np.int32))


MIXED = view(
    3,
    Numeric("size", np.array([1, 3, np.nan])),
    Numeric("same", np.ones(3)),
    nominal("colour", ["blue", "green", "red"], [0, 2, -1]),
    Flag("ripe", pack(np.array([True, False, True])), 3),
)


def test_it_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    numbers, codes = random.normal(1e9, 3, (50, 1)), random.integers(3, size=(50, 1))
    rows = view(50, Numeric("x", numbers[:, 0]), nominal("c", "abc", codes[:, 0]))
    expected = np.c_[StandardScaler().fit_transform(numbers), OneHotEncoder().fit_transform(codes).toarray()]
    assert Encoding.fit(rows).matrix(rows) == pytest.approx(expected, abs=1e-4)


def test_missing_values_are_marked_and_constants_left_out():
    encoding = Encoding.fit(MIXED)
    assert dict(zip(encoding.labels, encoding.matrix(MIXED).T.tolist(), strict=True)) == {
        "size": [-1, 1, 0],
        "size is missing": [0, 0, 1],
        "colour = blue": [1, 0, 0],
        "colour = red": [0, 1, 0],
        "colour is missing": [0, 0, 1],
        "ripe = yes": [1, 0, 1],
    }


@pytest.mark.parametrize("standardise", [True, False])
def test_its_facts_read_back(standardise):
    encoding, defines = Encoding.fit(MIXED, standardise=standardise), Predicate("p", 2)
    assert Encoding.read(Parameters(defines, encoding.reads(MIXED), encoding.facts(defines), Origin("m"))) == encoding


def test_rare_and_unseen_values_set_no_input():
    encoding = Encoding.fit(view(302, nominal("c", range(300), [*range(300), 299, 299])))
    assert encoding.width == MOST_VALUES
    assert encoding.matrix(view(3, nominal("c", [298, 299, "new"], [0, 1, 2]))).sum(axis=1).tolist() == [0, 1, 0]


def test_a_matrix_past_the_limit_comes_only_in_batches(monkeypatch):
    encoding = Encoding.fit(MIXED)
    whole = encoding.matrix(MIXED)
    monkeypatch.setattr(module, "_CELLS_AT_ONCE", 7)
    monkeypatch.setattr(module, "MOST_CELLS", 10)
    assert np.array_equal(np.concatenate(list(encoding.batches(MIXED))), whole)
    with pytest.raises(LimitError, match="3 rows of 6 inputs"):
        encoding.matrix(MIXED)
