"""Each test that takes `engine_url` runs on DuckDB, and under `make test-spark` on Spark."""

import pytest

from rulelearn.backends.connecting import connect

LOCAL_SPARK = "local[2]"


@pytest.fixture(scope="module")
def running_spark():
    """Spark stops with its last connection, so one is kept open for all the tests of a module."""
    with connect(LOCAL_SPARK):
        yield


@pytest.fixture(params=["duckdb::memory:", pytest.param(LOCAL_SPARK, marks=pytest.mark.spark)], ids=["duckdb", "spark"])
def engine_url(request):
    if request.param == LOCAL_SPARK:
        request.getfixturevalue("running_spark")
    return request.param
