"""The faults. Each returns once it is over, and touches only what this run has started."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Final, NamedTuple

import psutil

from ..site import Site
from .audit import BreachError
from .cast import Cast
from .people import Witness

CLIENT_SECONDS: Final = 1.5
"""A client's own fault stays well within a turn, since a longer one would rightly cost it."""


class Occasion(NamedTuple):
    site: Site
    cast: Cast
    chance: random.Random
    seconds: float

    def victims(self) -> list[Witness]:
        """One player from each of a third of the tables."""
        peopled = [scene for scene in self.cast.scenes if scene.players]
        scenes = self.chance.sample(peopled, len(peopled) // 3)
        return [self.chance.choice(scene.everyone) for scene in scenes]

    async def interrupt(self, stop: Callable[[], object], start: Callable[[], object]) -> None:
        await asyncio.to_thread(stop)
        await asyncio.sleep(self.seconds)
        await asyncio.to_thread(start)


Fault = Callable[[Occasion], Awaitable[None]]


def faults_for(site: Site) -> list[Fault]:
    of_servers = [kill_server, terminate_server, kill_bot_worker, fail_writes]
    of_clients = [drop_clients, stall_clients, duplicate_clients, stop_reading]
    shared = [kill_all_servers, restart_redis, restart_postgresql, kill_postgresql]
    return [*of_servers, *of_clients, *(shared if site.redis else ())]


async def kill_server(on: Occasion) -> None:
    server = on.chance.choice(on.site.servers)
    await on.interrupt(server.kill, server.start)


async def terminate_server(on: Occasion) -> None:
    server = on.chance.choice(on.site.servers)
    await on.interrupt(server.stop, server.start)


async def kill_all_servers(on: Occasion) -> None:
    await asyncio.gather(*(on.interrupt(server.kill, server.start) for server in on.site.servers))


async def restart_redis(on: Occasion) -> None:
    assert on.site.redis
    await on.interrupt(on.site.redis.kill, on.site.redis.start)


async def restart_postgresql(on: Occasion) -> None:
    assert on.site.postgresql
    await on.interrupt(on.site.postgresql.stop, on.site.postgresql.start)


async def kill_postgresql(on: Occasion) -> None:
    assert on.site.postgresql
    await on.interrupt(on.site.postgresql.kill, on.site.postgresql.start)


async def kill_bot_worker(on: Occasion) -> None:
    for _ in range(300):  # A pool starts with its first search.
        for server in on.site.servers:
            for child in psutil.Process(server.pid).children():
                with suppress(psutil.NoSuchProcess):
                    if "--multiprocessing-fork" in child.cmdline():
                        child.kill()
                        return
        await asyncio.sleep(0.1)
    raise BreachError("no server has started a bots' worker")


async def fail_writes(on: Occasion) -> None:
    """PostgreSQL turns read-only, as after a failover; SQLite meets a full disk."""
    if postgresql := on.site.postgresql:

        def set_read_only(value: str) -> None:
            with postgresql.connect() as connection:
                connection.execute(f"ALTER SYSTEM SET default_transaction_read_only = {value}")
                connection.execute("SELECT pg_reload_conf()")

        await on.interrupt(lambda: set_read_only("on"), lambda: set_read_only("off"))
        return
    process = psutil.Process(on.site.servers[0].pid)
    usual = process.rlimit(psutil.RLIMIT_FSIZE)
    await on.interrupt(
        lambda: process.rlimit(psutil.RLIMIT_FSIZE, (0, usual[1])),
        lambda: process.rlimit(psutil.RLIMIT_FSIZE, usual),
    )


def _transports(on: Occasion) -> list[asyncio.Transport]:
    return [transport for player in on.victims() if (transport := player.line.transport)]


async def drop_clients(on: Occasion) -> None:
    for transport in _transports(on):
        transport.abort()


async def stall_clients(on: Occasion) -> None:
    stalled = _transports(on)
    for transport in stalled:
        transport.pause_reading()
    await asyncio.sleep(min(on.seconds, CLIENT_SECONDS))
    for transport in stalled:
        transport.resume_reading()


async def duplicate_clients(on: Occasion) -> None:
    """For a while, every move comes from two tabs at once."""
    twins = {player: player.twin() for player in on.victims()}
    for player, twin in twins.items():
        await twin.line.open()
        player.line.echo = twin.line
    await asyncio.sleep(on.seconds)
    for player, twin in twins.items():
        player.line.echo = None
        await twin.line.close()


async def stop_reading(on: Occasion) -> None:
    """A second tab stays open and never reads again."""
    tab = on.victims()[0].twin()
    await tab.line.open()
    if transport := tab.line.transport:
        transport.pause_reading()
        on.cast.deaf.append((tab, transport, time.monotonic()))
