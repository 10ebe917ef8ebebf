"""Catching up with changes whose news was lost, or that a command made."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Final

from django.contrib.sessions.models import Session
from django.db.models import Q
from django.utils import timezone

from accounts.models import Sanction
from games.invitations.notices import waiting_for
from games.live.database import in_database
from games.live.hub import Socket, hub
from games.live.pages import PEOPLE_AT_ONCE, Page, pages
from games.live.tasks import spread
from games.rooms.snapshots import revisions_of

ROWS_AT_ONCE: Final = 100
_RECENT: Final = timedelta(minutes=1)


async def heal_rooms(seconds: float) -> None:
    async for codes in spread(list(hub.feeds()), seconds, ROWS_AT_ONCE):
        await heal(codes)


async def heal(codes: Sequence[str]) -> None:
    for code, revision, game_revision in await in_database(revisions_of, codes):
        if (feed := hub.feeds().get(code)) and feed.room.is_behind(revision, game_revision):
            await hub.reload(code)


async def heal_people(seconds: float) -> None:
    """Only what is shown is at stake: every action is judged from the database."""
    known = [socket for _, socket in hub.sockets() if socket.player_id]
    await _end_dead_sessions(known, seconds, ROWS_AT_ONCE)
    async for sockets in spread(known, 0, PEOPLE_AT_ONCE):
        ids = [socket.player_id for socket in sockets if socket.player_id]
        invited = await in_database(waiting_for, ids, timezone.now())
        for socket in sockets:
            if socket.player_id and socket.invitation != invited.get(socket.player_id):
                await socket.reload_viewer()
    for player_id in await in_database(_lately_sanctioned) if hub.feeds() else ():
        await hub.reload_viewer(player_id)


async def heal_pages(seconds: float) -> None:
    known = [page for page in pages.open if page.player_id]
    await _end_dead_sessions(known, seconds / 2, PEOPLE_AT_ONCE)
    await pages.heal(seconds / 2)


async def _end_dead_sessions(known: Sequence[Socket | Page], seconds: float, most: int) -> None:
    async for sockets in spread(known, seconds, most):
        live = await in_database(_live_sessions, [socket.session_key for socket in sockets])
        for socket in sockets:
            if socket.session_key and socket.session_key not in live:
                await socket.end_session()


def _live_sessions(keys: list[str | None]) -> set[str]:
    return set(Session.objects.filter(pk__in=keys).values_list("pk", flat=True))


def _lately_sanctioned() -> set[int]:
    since = timezone.now() - _RECENT
    changed = Sanction.objects.filter(Q(given_at__gt=since) | Q(lifted_at__gt=since))
    return set(changed.values_list("player", flat=True))
