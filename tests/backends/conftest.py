"""Each test that takes `engine_url` runs on DuckDB, and under `make test-spark` on Spark."""

import pytest


@pytest.fixture(params=["duckdb::memory:", pytest.param("local[2]", marks=pytest.mark.spark)], ids=["duckdb", "spark"])
def engine_url(request):
    return request.param
