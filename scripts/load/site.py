"""The whole site on loopback: one server on SQLite, or several on PostgreSQL and Redis."""

import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

import django

from tests.server import MANAGE, Server
from tests.services import PostgreSQL, Redis

PACE = 0.3
"""The pause between hands then lasts about as long as a move, which keeps a warm-up short."""


class Site(NamedTuple):
    servers: list[Server]
    postgresql: PostgreSQL | None = None
    redis: Redis | None = None

    @property
    def urls(self) -> list[str]:
        return [server.url for server in self.servers]

    def set_up_django(self) -> None:
        """This process can then import models, and read the site's database."""
        for name in ("DATABASE_URL", "REDIS_URL"):  # They would lead to someone's real data.
            os.environ.pop(name, None)
        os.environ.update(self.servers[0].environment)
        django.setup()


@contextmanager
def running_site(
    processes: int,
    *,
    shared: bool,
    program: Sequence[str] = MANAGE,
    settings: Mapping[str, str] | None = None,
    pace: float = PACE,
) -> Iterator[Site]:
    """Everything is scratch. PostgreSQL syncs each commit to the disk, as a host's would."""
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="murlan-load-"))
        site, environment = Site([]), dict(settings or {})
        if shared:
            postgresql = stack.enter_context(PostgreSQL(durable=True))
            redis = stack.enter_context(Redis())
            site = Site([], postgresql, redis)
            environment |= {"DATABASE_URL": postgresql.new_database(), "REDIS_URL": redis.url}
        for _ in range(processes):
            server = Server(folder, pace, program=program, environment=environment)
            site.servers.append(stack.enter_context(server))
        yield site
