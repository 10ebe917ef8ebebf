"""What one browser has been sent, and so what it must be sent next."""

from collections.abc import Mapping

from django.utils import timezone

from games.live.sockets.handshake import Handshake
from games.rooms.screens import BESIDE_THE_STAGE, Countdown, Screen, render_countdown, render_stage
from games.rooms.snapshots import RoomSnapshot
from games.table.fragments import Region, render


class Display:
    def __init__(self, handshake: Handshake) -> None:
        self._origin = handshake.origin
        self._language = handshake.language
        self._stage = handshake.stage
        self._sent: dict[str, Region] = {}
        self._countdown: Countdown | None = None

    def forget(self) -> None:
        """Make the next frame a whole snapshot."""
        self._sent = {}

    def frame(self, room: RoomSnapshot, screen: Screen, extra: Mapping[str, Region]) -> str:
        """The HTML that brings the browser up to date; empty if it already is."""
        parts: list[str] = []
        sent = self._sent
        if screen.stage != self._stage:
            parts.append(render_stage(screen, room, self._origin, self._language))
            sent = {
                name: one for name, one in screen.regions.items() if name not in BESIDE_THE_STAGE
            }
        if parts or not sent or screen.countdown != self._countdown:
            parts.append(render_countdown(screen.countdown, timezone.now()))
        regions = {**screen.regions, **extra}
        for name, part in regions.items():
            # Most are the very ones that were sent, which is much quicker to see.
            if (old := sent.get(name)) is not part and old != part:
                parts.append(render(part, self._language))
        self._stage, self._sent, self._countdown = screen.stage, regions, screen.countdown
        return "".join(parts)
