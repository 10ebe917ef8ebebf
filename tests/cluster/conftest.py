from contextlib import ExitStack

import psycopg
import pytest

from tests.engines import installed
from tests.server import Server
from tests.services import Redis

# The first server is slow enough for a test to put off the deal of a room that it opens.
PACES = (2, 0, 0, 0)


@pytest.fixture(scope="module")
def _running_cluster(postgresql, tmp_path_factory):
    """They start at one instant on an empty database, so all of them want to migrate it."""
    with ExitStack() as stack:
        redis = stack.enter_context(installed(Redis))
        shared = {"DATABASE_URL": postgresql.new_database(), "REDIS_URL": redis.url}
        folder = tmp_path_factory.mktemp("cluster")
        servers = [Server(folder, pace, environment=shared) for pace in PACES]
        for server in servers:
            stack.callback(server.launch().stop)
        yield [server.wait_until_healthy() for server in servers]


@pytest.fixture
def servers(_running_cluster):
    """Four processes on one PostgreSQL and one Redis. A test fails if any logs an error."""
    before = [len(server.log) for server in _running_cluster]
    yield _running_cluster
    for server, length in zip(_running_cluster, before, strict=True):
        assert "ERROR" not in server.log[length:], server.log[length:]


@pytest.fixture
def sql(servers):
    with psycopg.connect(servers[0].environment["DATABASE_URL"], autocommit=True) as database:
        yield lambda query, *values: database.execute(query, values).fetchall()
