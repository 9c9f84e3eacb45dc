"""Each test that takes `engine_url` runs on DuckDB, and under `make test-spark` on Spark."""

import pytest

from rulelearn.backends.connecting import connect

LOCAL_SPARK = "local[2]"
QUICK_JAVA = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dspark.sql.shuffle.partitions=2"
"""For jobs this small, Java's optimising compiler and many partitions cost more than they save."""


@pytest.fixture(scope="module")
def quick_java():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JAVA_TOOL_OPTIONS", QUICK_JAVA)
        yield


@pytest.fixture(scope="module")
def running_spark(quick_java):
    """Spark stops with its last connection, so one is kept open for all the tests of a module."""
    with connect(LOCAL_SPARK):
        yield


@pytest.fixture(params=["duckdb::memory:", pytest.param(LOCAL_SPARK, marks=pytest.mark.spark)], ids=["duckdb", "spark"])
def engine_url(request):
    if request.param == LOCAL_SPARK:
        request.getfixturevalue("running_spark")
    return request.param
