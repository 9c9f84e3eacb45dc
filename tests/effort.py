"""A random test tries a few cases in every run, and all of them among the slow tests."""

import pytest
from hypothesis import given, settings


def quick_then_slow(cases, quick):
    return [each if place < quick else pytest.param(each, marks=pytest.mark.slow) for place, each in enumerate(cases)]


def given_examples(quick, thorough, *strategies):
    """As `given`, for a test without fixtures."""

    def decorate(test):
        @pytest.mark.parametrize("examples", quick_then_slow([quick, thorough], 1))
        def run(examples):
            settings(max_examples=examples)(given(*strategies)(test))()

        return run

    return decorate
