import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rulelearn as rl
from rulelearn.core.dictionary import Dictionary
from rulelearn.engine import arithmetic
from rulelearn.engine.vectors import Calculation
from rulelearn.language.syntax import Comparison, Operation, Variable

values = st.sampled_from([0, 1, -1, 2, -7, 0.5, -2.5, 2**31, 2**53 + 1, 2**63 - 1, -(2**63), 1e300, "a", "2024-03-01"])
terms = values | st.sampled_from([Variable("X"), Variable("Y")])
expressions = st.recursive(
    terms,
    lambda inner: (
        st.builds(Operation, st.sampled_from(["-", "abs", "exp", "log", "sqrt", "days"]), st.tuples(inner))
        | st.builds(Operation, st.sampled_from([*"+-*/", "//", "div", "mod", "min", "max"]), st.tuples(inner, inner))
    ),
    max_leaves=3,
)


def one_by_one(meaning, subject, pairs):
    for x, y in pairs:
        try:
            yield meaning(subject, {"X": x, "Y": y})
        except arithmetic.UndefinedError:
            yield "undefined"
        except OverflowError:
            yield "overflow"


def in_a_batch(pairs, calculate):
    dictionary = Dictionary()
    columns = {name: dictionary.encode_all(column) for name, column in zip("XY", zip(*pairs, strict=True), strict=True)}
    calculation = Calculation(columns, len(pairs), dictionary)
    results = np.array(calculate(calculation, dictionary), object)
    results[calculation.undefined], results[calculation.overflowed] = "undefined", "overflow"
    return results.tolist()


@given(expressions, st.lists(st.tuples(values, values), min_size=1))
def test_a_batch_computes_what_single_bindings_do(expression, pairs):
    found = in_a_batch(pairs, lambda calculation, dictionary: dictionary.decode_all(calculation.compute(expression)))
    assert found == list(one_by_one(arithmetic.evaluate, expression, pairs))


@given(
    st.builds(Comparison, expressions, st.sampled_from(list(arithmetic.COMPARE)), expressions),
    st.lists(st.tuples(values, values), min_size=1),
)
def test_a_batch_compares_as_single_bindings_do(comparison, pairs):
    found = in_a_batch(pairs, lambda calculation, _: calculation.test(comparison))
    assert found == list(one_by_one(arithmetic.holds, comparison, pairs))


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("-7 // 2", -3),
        ("-7 div 2", -4),
        ("-7 mod 2", 1),
        ("7 mod -2", -1),
        ("7 / 2", 3.5),
        ("9007199254740993 * 3 / 3", 9007199254740993),
        ('days("2024-03-01") - days("2024-02-01")', 29),
    ],
)
def test_division_and_dates(expression, value):
    assert list(rl.load().query(f"X = {expression}")) == [(value,)]
