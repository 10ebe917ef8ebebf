"""Django's PostgreSQL backend, made to recover at once from a restart and to take any text."""

from typing import Any

from django.db.backends.postgresql import base
from psycopg import OperationalError
from psycopg.adapt import AdaptersMap
from psycopg.types.string import StrDumperUnknown
from psycopg_pool import ConnectionPool


class _TextDumper(StrDumperUnknown):
    """A NUL in a path, a query or a cookie must find nothing, as on SQLite, and not be an error."""

    def dump(self, obj: str) -> bytes:
        return obj.replace("\0", "\ufffd").encode(errors="replace")


class DatabaseWrapper(base.DatabaseWrapper):
    pool: ConnectionPool[Any] | None

    def get_connection_params(self) -> dict[str, Any]:
        params = super().get_connection_params()
        params["context"] = AdaptersMap(params["context"])
        params["context"].register_dumper(str, _TextDumper)
        return params

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        # With CONN_HEALTH_CHECKS the pool finds its dead connections one by one, and sleeps twice
        # as long after each.
        connection = super().get_new_connection(conn_params)
        if self.pool:
            try:
                ConnectionPool.check_connection(connection)
            except OperationalError:
                self.pool.putconn(connection)
                self.pool.drain()
                return super().get_new_connection(conn_params)
        return connection
