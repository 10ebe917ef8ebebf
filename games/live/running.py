"""What a server does by itself, from its start."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import partial
from typing import Final

from django.conf import settings
from django.utils import timezone

from games.chat import audience
from games.live import clubs, metrics, presence, tournaments
from games.live.clock import POLL, clock
from games.live.cluster import healing, news, outages
from games.live.cluster.relay import relay
from games.live.database import backlog, in_database
from games.live.hub import hub
from games.live.pages import pages
from games.live.tasks import repeat, spawn, spread
from games.play import chores
from games.table.broadcast import Announcement

HEAL_SECONDS: Final = 2
HEAL_WITHOUT_REDIS_SECONDS: Final = 0.4
PRESENCE_SECONDS: Final = 15
PAGES_SECONDS: Final = 2
CARDS_SECONDS: Final = 4
PAGE_BEAT_SECONDS: Final = 5
HEAL_PAGES_SECONDS: Final = 60
REDRAW_SECONDS: Final = 600
ONLINE_SECONDS: Final = 30
SOCKETS_AT_ONCE: Final = 32
STRAIN_SECONDS: Final = 0.1

_STARTED_AT: Final = timezone.now()
"""Before any request, so whatever the database holds from earlier is from before the stop."""
_tasks: Final[list[asyncio.Task[None]]] = []


def start() -> None:
    """On the server's event loop."""
    if _tasks:
        return
    spawn(_resume())
    _connect_gauges()
    if settings.REDIS_URL:
        relay.start(settings.REDIS_URL, news.hear)
    duties: tuple[tuple[Callable[[], Awaitable[None]], float], ...] = (
        (lambda: in_database(lambda: outages.beat(timezone.now())), outages.BEAT_SECONDS),
        (clock.poll, POLL.total_seconds()),
        (_send_heartbeats, 1),
        (lambda: healing.heal_rooms(HEAL_SECONDS), HEAL_SECONDS),
        (lambda: healing.heal_people(PRESENCE_SECONDS), PRESENCE_SECONDS),
        (_stand_in_for_redis, HEAL_WITHOUT_REDIS_SECONDS),
        (_renew_presence, PRESENCE_SECONDS),
        (pages.call_to_tables, PAGES_SECONDS),
        (pages.homes.refresh, 1),
        (clubs.club_pages.refresh, PAGES_SECONDS),
        (tournaments.tournament_pages.refresh, 1),
        (clubs.show_cards, CARDS_SECONDS),
        (pages.note_arrivals, PAGES_SECONDS),
        (lambda: pages.renew_presence(ONLINE_SECONDS / 2), ONLINE_SECONDS),
        (lambda: pages.send_heartbeats(PAGE_BEAT_SECONDS), PAGE_BEAT_SECONDS),
        (lambda: healing.heal_pages(HEAL_PAGES_SECONDS), HEAL_PAGES_SECONDS),
        (lambda: pages.redraw_all(REDRAW_SECONDS), REDRAW_SECONDS),
        (_heal_pages_without_redis, PAGES_SECONDS),
        (lambda: in_database(lambda: chores.run_due(timezone.now())), POLL.total_seconds()),
        *((partial(in_database, _if_calm, work), every) for work, every in chores.periodic.items()),
        *((partial(_in_steps, work), every) for work, every in chores.awaited.items()),
    )
    _tasks.extend(spawn(repeat(*duty)) for duty in duties)


def is_running() -> bool:
    """The chores are being done, and have lately reached the database."""
    alive = bool(_tasks) and not any(task.done() for task in _tasks)
    return alive and outages.is_beating(timezone.now())


async def until_there_is_room() -> None:
    """For one more person: an idle job gets through the database thread and back without delay."""
    while True:
        began = time.monotonic()
        await in_database(lambda: None)
        if (delay := time.monotonic() - began) < STRAIN_SECONDS:
            return
        await asyncio.sleep(2 * delay)


def _connect_gauges() -> None:
    metrics.SOCKETS.set_function(lambda: sum(1 for _ in hub.sockets()))
    metrics.PAGES.set_function(lambda: len(pages.open))
    metrics.ROOMS.set_function(lambda: len(hub.feeds()))
    metrics.BACKLOG.set_function(backlog)
    metrics.CLOCK_UP.set_function(is_running)
    metrics.REDIS_UP.set_function(lambda: relay.is_up)


def announce(announcement: Announcement) -> None:
    """May be called from any thread. A process that is no server leaves it to the healing."""
    if _tasks:
        _tasks[0].get_loop().call_soon_threadsafe(_announce, announcement)


def _announce(announcement: Announcement) -> None:
    news.publish(announcement)
    if announcement.topic == "room" and not announcement.spoken:
        spawn(clock.look_at(announcement.key))


async def _resume() -> None:
    await in_database(lambda: outages.resume(_STARTED_AT, timezone.now()))
    await clock.poll()


async def _send_heartbeats() -> None:
    async for some in spread(list(hub.sockets()), 1, SOCKETS_AT_ONCE):
        for _, socket in some:
            await socket.beat()


async def _stand_in_for_redis() -> None:
    if settings.REDIS_URL and not relay.is_up:
        await healing.heal_rooms(0)
        await healing.heal_people(0)


async def _heal_pages_without_redis() -> None:
    if settings.REDIS_URL and not relay.is_up:
        await healing.heal_pages(PAGES_SECONDS)


async def _renew_presence() -> None:
    async for some in spread(list(hub.sockets()), PRESENCE_SECONDS / 2, healing.ROWS_AT_ONCE):
        connected = [(code, socket.player_id) for code, socket in some if socket.player_id]
        await in_database(presence.confirm, connected, timezone.now())
        await in_database(audience.confirm, [socket.token for _, socket in some], timezone.now())


async def _in_steps(chore: Callable[[datetime], bool]) -> None:
    def step() -> bool:
        now = timezone.now()
        outages.beat(now)  # Its time may have come only because the machine slept.
        return chore(now)

    while await in_database(step):
        pass


def _if_calm(chore: Callable[[datetime], None]) -> None:
    """After trouble, every server first gets the time to say who is still there."""
    now = timezone.now()
    outages.beat(now)
    if now - outages.calm(now).since > outages.RECOVERY:
        chore(now)
