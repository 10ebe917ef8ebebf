"""`manage.py`, with a count of the statements that it sends to the database."""

import os
import sys
from collections.abc import Callable
from typing import Any, Final

from django.db.backends.signals import connection_created
from prometheus_client import Counter

from murlan_site.cli import main

PROGRAM: Final = (sys.executable, "-m", f"{__package__}.counted_server")
TOKEN: Final = "for-this-scratch-site-and-no-other"  # noqa: S105


def _count_on_every_connection() -> None:
    queries = Counter("queries", "Statements that went through a cursor")

    def counted(execute: Callable[..., Any], *arguments: Any) -> Any:
        queries.inc()
        return execute(*arguments)

    def wrap(connection: Any, **_: Any) -> None:
        connection.execute_wrappers[:] = [counted]

    connection_created.connect(wrap, weak=False)


if __name__ == "__main__":
    os.environ["MURLAN_METRICS_TOKEN"] = TOKEN
    _count_on_every_connection()
    main()
