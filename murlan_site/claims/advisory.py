"""Claims as PostgreSQL's advisory locks, each on a connection of its own."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any, Final

from django.core.management import CommandError
from django.db import Error, connection

from accounts.locks import Lock
from murlan_site.claims.refusals import OTHER_KEY, TAKEN, InUseError

logger = logging.getLogger(__name__)

WATCH_SECONDS: Final = 1
_OTHER_KEYS: Final = """
    SELECT 1 FROM pg_locks JOIN pg_database ON pg_database.oid = database
    WHERE datname = current_database() AND locktype = 'advisory' AND classid = %s AND objid <> %s
"""


@contextmanager
def turn() -> Iterator[None]:
    with closing(connect()) as session:
        session.execute("SELECT pg_advisory_lock(%s, 0)", [Lock.STARTING.value])
        yield


def connect() -> Any:
    """Past the pool, which would report a wrong password as a timeout."""
    database: Any = connection
    try:
        with database.wrap_database_errors:
            session = database.Database.connect(**database.get_connection_params(), autocommit=True)
            database.make_impatient(session)
            return session
    except Error as error:
        reason = str(error).strip().partition("\n")[0]
        raise CommandError(f"Cannot reach the database of DATABASE_URL: {reason}") from None


class Claim:
    def __init__(self, key: int, *, shared: bool) -> None:
        self._key, self._shared = key, shared
        self._session = self._take()

    def close(self) -> None:
        self._session.close()

    def keep_across_restarts(self) -> None:
        threading.Thread(target=self._watch, name="claim", daemon=True).start()

    def _take(self) -> Any:
        attempt = "pg_try_advisory_lock_shared" if self._shared else "pg_try_advisory_lock"
        with ExitStack() as opened:
            session = opened.enter_context(closing(connect()))
            if not session.execute(f"SELECT {attempt}(%s, 0)", [Lock.SERVING.value]).fetchone()[0]:
                raise InUseError(TAKEN)
            own = [Lock.SECRET_KEY.value, self._key]
            session.execute("SELECT pg_advisory_lock_shared(%s, %s)", own)
            if session.execute(_OTHER_KEYS, own).fetchone():
                raise InUseError(OTHER_KEY)
            opened.pop_all()
        return session

    def _watch(self) -> None:
        """It serves on regardless: what stands in its way may be its own lost connection."""
        warned = False
        while True:
            time.sleep(WATCH_SECONDS)
            try:
                with connection.wrap_database_errors:
                    if self._session.closed:
                        self._session, warned = self._take(), False
                    self._session.execute("")
            except InUseError as refusal:
                if not warned:
                    logger.error("%s", refusal)
                warned = True
            except (CommandError, Error):
                self._session.close()
