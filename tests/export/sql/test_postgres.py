"""A real PostgreSQL gives the engine's answers."""

import pytest

from tests.export.sql import databases
from tests.export.sql.servers import postgres_server

pytestmark = pytest.mark.servers


@pytest.fixture(scope="module")
def database():
    import psycopg

    with (
        postgres_server() as folder,
        psycopg.connect(host=folder, port=5432, user="tester", dbname="postgres", autocommit=True) as connection,
    ):
        connection.execute("SET statement_timeout = '30s'")
        yield connection, "postgres"


def test_corners(database, tmp_path):
    databases.check_corners(*database, tmp_path)


@pytest.mark.parametrize("seed", range(30))
def test_random_rules_over_random_tables(database, tmp_path, seed):
    databases.check_random_rules(*database, tmp_path, seed)


@pytest.mark.parametrize("seed", range(15))
def test_random_programs(database, seed):
    databases.check_random_program(*database, seed)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("learner", ["rules", "tree"])
def test_learned_models(database, tmp_path, learner, seed):
    databases.check_model(*database, tmp_path, learner, seed)
