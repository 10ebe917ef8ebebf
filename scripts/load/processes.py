"""A server in a process of its own, and what it uses."""

import os
import resource
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Final, NamedTuple

import psutil

from tests.server import MANAGE, Server

PACE: Final = 0.3
"""The pause between hands then lasts about as long as a move, which keeps the warm-up short."""
LOG_EXCERPT: Final = 4000


class Running(NamedTuple):
    url: str
    process: psutil.Process

    def cpu_seconds(self) -> float:
        """User and system time, with that of its children, living or ended."""
        total = 0.0
        for process in (self.process, *self.process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                used = process.cpu_times()
                total += used.user + used.system + used.children_user + used.children_system
        return total

    def rss_kb(self) -> float:
        return self.process.memory_info().rss / 1000


@contextmanager
def running(program: Sequence[str] = MANAGE) -> Iterator[Running]:
    """`program serve --port N` on loopback, with a scratch data folder."""
    # These would lead the server to someone's real data.
    for name in ("DATABASE_URL", "REDIS_URL"):
        os.environ.pop(name, None)
    with (
        tempfile.TemporaryDirectory(prefix="murlan-load-") as folder,
        Server(folder, PACE, program=program) as server,
    ):
        try:
            yield Running(server.url, psutil.Process(server._process.pid))
        finally:
            if (first := (log := server.log).find("ERROR")) >= 0:
                print(f"The server logged:\n{log[first : first + LOG_EXCERPT]}", file=sys.stderr)


def allow_open_files(wanted: int) -> None:
    """Servers started afterwards inherit the limit."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
        except (ValueError, OSError):
            sys.exit(f"This takes {wanted} open files, and `ulimit -Hn` allows {hard}.")
