"""A running site's processes, and what they use."""

import json
import re
import resource
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Final, NamedTuple

import psutil

from tests.server import MANAGE

from .session import Session
from .site import PACE, running_site

LOG_EXCERPT: Final = 4000


class Running(NamedTuple):
    urls: list[str]
    servers: list[psutil.Process]
    stores: list[psutil.Process]
    """PostgreSQL and Redis, if the site has them."""
    environment: dict[str, str]
    """For a command on the same database."""

    def rss_kb(self) -> float:
        return sum(server.memory_info().rss for server in self.servers) / 1000

    def people(self, members: int, guests: int) -> list[Session]:
        """Members first. To sign them up would take minutes of hashing."""
        command = [sys.executable, "-m", "scripts.scratch.sessions", str(members), str(guests)]
        keys = subprocess.run(command, env=self.environment, capture_output=True, check=True).stdout
        return [Session(sessionid=key) for key in json.loads(keys)]

    async def build(self) -> str:
        """What a loaded page tells its socket."""
        page = await Session().load(self.urls[0], "/")
        return str(re.findall(r"build=(\w+)", page.text)[0])


def cpu_seconds(parents: Sequence[psutil.Process]) -> float:
    """User and system time, with that of their children, living or ended."""
    total = 0.0
    for process in (one for p in parents for one in (p, *p.children(recursive=True))):
        with suppress(psutil.NoSuchProcess):
            used = process.cpu_times()
            total += used.user + used.system + used.children_user + used.children_system
    return total


@contextmanager
def running(
    processes: int = 1, *, shared: bool = False, program: Sequence[str] = MANAGE, pace: float = PACE
) -> Iterator[Running]:
    with running_site(processes, shared=shared, program=program, pace=pace) as site:
        stores = (store for store in (site.postgresql, site.redis) if store)
        try:
            yield Running(
                site.urls,
                [psutil.Process(server.pid) for server in site.servers],
                [psutil.Process(store.pid) for store in stores],
                site.servers[0].environment,
            )
        finally:
            for log in (server.log for server in site.servers):
                if (first := log.find("ERROR")) >= 0:
                    print(f"A server logged:\n{log[first : first + LOG_EXCERPT]}", file=sys.stderr)


def allow_open_files(wanted: int) -> None:
    """Servers started afterwards inherit the limit."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
        except (ValueError, OSError):
            sys.exit(f"This takes {wanted} open files, and `ulimit -Hn` allows {hard}.")
