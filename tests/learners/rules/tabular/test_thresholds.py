import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from rulelearn.learners.rules.tabular.thresholds import are_separable, threshold_between

floats = st.floats(allow_nan=False, allow_infinity=False)


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [(39.81, 40, 39.9), (50, 51, 50), (1.9, 3.0, 2), (-0.3, 0.2, 0), (0.1, 0.2, 0.1), (-7, -6, -7), (990, 1200, 1000)],
)
def test_a_threshold_is_short(low, high, expected):
    assert repr(threshold_between(low, high)) == repr(expected)


@given(floats, floats)
def test_a_threshold_divides_any_two_numbers(first, second):
    low, high = sorted((first, second))
    assume(are_separable(low, high))
    assert low <= threshold_between(low, high) < high


@given(st.integers(-(2**63), 2**63 - 10_000), st.integers(1, 5000))
def test_integers_that_floats_round_are_divided_exactly(low, gap):
    assume(are_separable(float(low), float(low + gap)))
    assert low <= threshold_between(float(low), float(low + gap)) < low + gap
