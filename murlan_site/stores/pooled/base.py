"""Django's PostgreSQL backend, made to recover at once from a restart and to take any text."""

from typing import Any, Final

from django.db.backends.postgresql import base
from psycopg import Connection, OperationalError
from psycopg.adapt import AdaptersMap
from psycopg.types.string import StrDumperUnknown
from psycopg_pool import ConnectionPool

# A dead or frozen server must lose its locks in about 10 seconds. These are set after connecting,
# since PgBouncer refuses start-up options. Any such options in the URL stand. Compiling a query
# takes far longer than any of the site's runs, and an overestimate of its cost would set it off.
_IMPATIENCE: Final = """
    SELECT set_config(name, value, false) FROM pg_settings JOIN (VALUES
        ('idle_in_transaction_session_timeout', '10s'),
        ('tcp_keepalives_idle', '4'),
        ('tcp_keepalives_interval', '2'),
        ('tcp_keepalives_count', '3'),
        ('jit', 'off')
    ) AS wanted (name, value) USING (name) WHERE source <> 'client'
"""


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

    def _configure_connection(self, connection: Connection[Any]) -> bool:
        """Once for each connection, in the pool or not. True asks Django for a commit."""
        super()._configure_connection(connection)  # type: ignore[misc]
        self.make_impatient(connection)
        return True

    def make_impatient(self, connection: Connection[Any]) -> None:
        connection.execute(_IMPATIENCE)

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
