"""Django's PostgreSQL backend, with a pool that recovers at once from a restart.

With CONN_HEALTH_CHECKS the pool finds its dead connections one by one, and sleeps twice as long
after each: a minute for eight.
"""

from typing import Any

from django.db.backends.postgresql import base
from psycopg import OperationalError
from psycopg_pool import ConnectionPool


class DatabaseWrapper(base.DatabaseWrapper):
    pool: ConnectionPool[Any] | None

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        if self.pool:
            try:
                ConnectionPool.check_connection(connection)
            except OperationalError:
                self.pool.putconn(connection)
                self.pool.drain()
                return super().get_new_connection(conn_params)
        return connection
