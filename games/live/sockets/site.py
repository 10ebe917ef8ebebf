"""The socket of any page but a room's. It only listens: what a page does, it does by a form."""

import time
from contextlib import suppress
from typing import Any, Final, cast

from autobahn.exception import Disconnected
from django.urls import path

from accounts.limits import LimitReachedError, network_of
from games.live.cluster.news import session_digest
from games.live.pages import Personal, pages
from games.live.sockets.admission import admit_page, admit_to_tournament
from games.live.sockets.handshake import read_handshake
from games.live.sockets.line import HEARTBEAT, OUTDATED, Line
from games.lobby.panels import Parts
from games.rooms.codes import read_long_code

PATH: Final = "ws/site/"
QUIET_SECONDS: Final = 40
NOBODY: Final = 4401
"""A visitor without a player has nothing to hear, except at home and at a tournament."""


class SiteConsumer(Line):
    player_id: int | None = None

    async def connect(self) -> None:
        handshake = read_handshake(self.scope)
        if handshake is None:
            await self.close()
            return
        await self._open()  # Daphne refuses a socket that waits for 5 s.
        if handshake.is_outdated:
            await self.close(OUTDATED)
            return
        self.language, self.is_home = handshake.language, handshake.stage == "home"
        self.club = handshake.stage.partition("club-")[2][:12]
        self.club = self.club if self.club.isalnum() else ""
        kind, _, code = handshake.stage.partition("-")
        self.is_projector = kind == "projector"
        self.tournament = (
            (read_long_code(code) or "") if kind in ("tournament", "projector") else ""
        )
        self.origin, self.network = handshake.origin, network_of(handshake.address)
        self.session_key = handshake.session_key
        self.session_digest = session_digest(self.session_key or "")
        self._shown: Parts = {}
        try:
            self.player_id = await admit_page(handshake)
        except LimitReachedError:
            await self.close()
            return
        if not pages.has_space(self):
            await self.close()
            return
        if self.player_id is None and not (self.is_home or self.tournament):
            await self.show(Personal().parts(self))
            await self.close(NOBODY)
        elif self.tournament and not await admit_to_tournament(
            handshake, self.tournament, self.player_id
        ):
            await self.close(NOBODY)
        else:
            await pages.join(self)

    def _leave(self) -> None:
        pages.leave(self)

    async def show(self, parts: Parts) -> None:
        """Send those that differ from what was sent last."""
        fresh = [part for name, part in parts.items() if self._shown.get(name) != part]
        self._shown |= parts
        await self._send("".join([part.function(part.value, self.language) for part in fresh]))

    async def share(self, html: str) -> None:
        await self._send(html)

    async def beat(self) -> None:
        if time.monotonic() - self.sent_at >= QUIET_SECONDS:
            await self._send(HEARTBEAT)

    async def end_session(self) -> None:
        """The browser opens another, as whoever it is now."""
        self._leave()
        with suppress(Disconnected):
            await self.close()


# Channels reuses Django's `path`, whose stubs know only views.
site_route: Any = path(PATH, cast("Any", SiteConsumer.as_asgi()))
