"""A pytest plugin: PostgreSQL and Redis as fixtures, and the database tests on either engine.

With TEST_ENGINE=postgresql, only the tests that use the test database run, and on PostgreSQL.
"""

import pytest
from django.db import connection

from tests.services import NotInstalledError, PostgreSQL, Redis

_DATABASE_FIXTURES = {"db", "transactional_db"}


def pytest_collection_modifyitems(config, items):
    if connection.vendor == "postgresql":
        config.hook.pytest_deselected(items=[item for item in items if not _uses_database(item)])
        items[:] = filter(_uses_database, items)


def _uses_database(item):
    fixtures = set(item.fixturenames)
    asks = item.get_closest_marker("django_db") or fixtures & _DATABASE_FIXTURES
    return bool(asks) and "_running_server" not in fixtures


def installed(service):
    try:
        return service()
    except NotInstalledError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def postgresql():
    """Shared, so a test that stops it must start it again."""
    with installed(PostgreSQL) as running:
        yield running


@pytest.fixture
def redis():
    with installed(Redis) as running:
        yield running


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    """Each worker has a scratch folder or a PostgreSQL of its own, so the name needs no suffix."""
    operations = type(connection.ops)
    with pytest.MonkeyPatch.context() as patch:
        if connection.vendor == "postgresql":
            server = request.getfixturevalue("postgresql")
            del connection.settings_dict["OPTIONS"]["host"]
            connection.settings_dict.update(
                HOST="127.0.0.1", PORT=server.port, PASSWORD=server.password
            )
            patch.setattr(operations, "sql_flush", _by_deleting(operations.sql_flush))
        else:
            patch.setattr(operations, "sql_flush", _past_triggers(operations.sql_flush))
        yield


def _by_deleting(sql_flush):
    """After a test, that is, since TRUNCATE makes new files for every table and index."""

    def flush(operations, style, tables, *, reset_sequences=False, **options):
        if reset_sequences:
            return sql_flush(operations, style, tables, reset_sequences=True, **options)
        deletions = [f"DELETE FROM {operations.quote_name(name)}" for name in tables]
        return ["SET LOCAL session_replication_role = replica", *deletions]  # No trigger fires.

    return flush


def _past_triggers(sql_flush):
    """SQLite's tables are emptied with DELETE, which the audit log refuses."""

    def flush(operations, *arguments, **options):
        with operations.connection.cursor() as cursor:
            cursor.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'")
            triggers = dict(cursor.fetchall())
        drops = [f"DROP TRIGGER {name}" for name in triggers]
        return [*drops, *sql_flush(operations, *arguments, **options), *triggers.values()]

    return flush
