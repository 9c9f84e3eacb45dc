import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from rulelearn.learners.thresholds import are_separable, threshold_between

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


@given(st.integers(-30_000, 30_000), st.integers(1, 3000))
def test_no_rounder_number_divides_the_same_two(low, gap):
    def roundness(thousandths):
        return sum(thousandths % 10**power == 0 for power in range(1, 5))

    found = round(threshold_between(low / 1000, (low + gap) / 1000) * 1000)
    assert roundness(found) == max(map(roundness, range(low, low + gap)))


@given(st.integers(2**53, 2**63 - 10_000), st.sampled_from([1, -1]), st.integers(-3000, 3000))
def test_a_third_huge_integer_falls_on_the_same_side_as_its_float(size, sign, offset):
    low = sign * size
    threshold = threshold_between(float(low), float(low + 5000))
    assert (low + offset <= threshold) == (float(low + offset) <= float(threshold))
