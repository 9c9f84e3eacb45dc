from datetime import date, datetime

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from rulelearn.moments import canonical_moment
from rulelearn.tasks.thresholds import Scale
from rulelearn.values import canonical

floats = st.floats(allow_nan=False, allow_infinity=False).map(canonical)
integers = st.integers(-(2**63), 2**63 - 1)


def between(low, high, *others):
    return Scale(sorted([low, high, *others])).threshold(low, high)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ((39.81, 40), 39.9),
        ((50, 51), 50),
        ((50, 51, 0.5), 50.5),
        ((50, 52), 51),
        ((1.9, 3), 2),
        ((-0.3, 0.2), 0),
        ((0.1, 0.2), 0.15),
        ((0.2, 0.1 + 0.2), 0.25),
        ((990, 1200), 1000),
        ((4.7, 5.1, 5), 5.05),
        (("2023-11-20", "2024-03-01"), "2024-01-01"),
        (("2024-05-27", "2024-05-30"), "2024-05-28"),
        (("2024-05-27", "2024-05-28"), "2024-05-27"),
        (("2024-05-27", "2024-05-28", "2024-06-01T10:00:00"), "2024-05-27T12:00:00"),
        (("2024-05-27T23:10:00", "2024-05-28T09:00:00"), "2024-05-28"),
        (("2024-05-27T10:00:00", "2024-05-27T10:00:01"), "2024-05-27T10:00:00.5"),
    ],
)
def test_a_threshold_is_round(values, expected):
    assert repr(between(*values)) == repr(expected)


@given(st.one_of(floats, integers), st.one_of(floats, integers))
def test_a_threshold_divides_any_two_numbers(first, second):
    assume(first != second)
    low, high = sorted((first, second))
    assert low <= between(low, high) < high


@given(st.integers(-(2**63), 2**63 - 10_000), st.integers(2, 5000))
def test_it_lies_strictly_between_integers_of_any_size(low, gap):
    assert low < between(low, low + gap) < low + gap


@given(st.integers(-30_000, 30_000), st.integers(2, 3000))
def test_no_rounder_number_lies_between_the_same_two(low, gap):
    def roundness(thousandths):
        return sum(thousandths % 10**power == 0 for power in range(1, 5))

    found = round(between(low / 1000, (low + gap) / 1000, 99.5) * 1000)
    assert roundness(found) == max(map(roundness, range(low + 1, low + gap)))


@given(st.sets(st.integers(-999, 999), min_size=2, max_size=30), st.data())
def test_no_value_changes_sides_in_single_precision(tenths, data):
    values = np.array(sorted({0.5, *(each / 10 for each in tenths)}))
    low, high = sorted(data.draw(st.sets(st.sampled_from(values.tolist()), min_size=2, max_size=2)))
    threshold = Scale(values).threshold(low, high)
    assert low < threshold < high
    assert threshold not in values
    assert ((values.astype(np.float32).astype(float) <= threshold) == (values <= threshold)).all()


@given(st.sets(st.datetimes(), min_size=2, max_size=2))
def test_a_threshold_divides_any_two_moments(moments):
    early, late = sorted(moments)
    threshold = between(canonical_moment(early.isoformat()), canonical_moment(late.isoformat()))
    assert canonical_moment(threshold) == threshold
    assert early <= datetime.fromisoformat(threshold) < late


@given(st.sets(st.dates(), min_size=2, max_size=2))
def test_days_are_divided_by_a_day(days):
    early, late = sorted(days)
    threshold = date.fromisoformat(between(early.isoformat(), late.isoformat()))
    assert early < threshold < late or (threshold, (late - early).days) == (early, 1)
