"""The table's log: lasting lines about who timed out, went, came back or was removed."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Final

from django.db.models import Exists, OuterRef, QuerySet

from accounts.models import Player
from games.play.models import Attendance
from games.play.snapshots import GameSnapshot
from games.rooms.models import LINK_LASTS, Event, Room
from games.table.scene import Line

LINES_SHOWN: Final = 50
KEPT_FOR: Final = timedelta(days=30)


def lines_of_room(room: Room) -> tuple[Line, ...]:
    rows = room.events.order_by("-pk").values_list("at", "kind", "player", "player__name")
    latest = reversed(rows[:LINES_SHOWN])
    return tuple(Line(at, kind, player, name or "") for at, kind, player, name in latest if at)


def lines_of_game(game: GameSnapshot) -> list[Line]:
    """Without the seats that were lost for good: the room tells those."""
    lines = [
        Line(seat.joined.at, "joined", seat.player_id, seat.name, seat.joined.whose)
        for seat in game.seats
        if seat.joined
    ]
    before: dict[int, str] = {}
    for at, seat, kind in game.absences:
        dealt_in = kind == Attendance.PRESENT and before.get(seat) == Attendance.WAITING
        if not dealt_in and kind not in (Attendance.GONE, Attendance.REMOVED):
            lines.append(Line(at, kind, game.seats[seat].player_id, game.seats[seat].name))
        before[seat] = kind
    return lines


class Events:
    """Their dossier."""

    def hand_over(self, guest: Player, heir: Player) -> None:
        Event.objects.filter(player=guest).update(player=heir)
        Room.objects.filter(inviter=guest).update(inviter=heir)
        if guest.relaxed:
            Player.objects.filter(pk=heir.pk).update(relaxed=True)

    def export(self, player: Player) -> dict[str, Iterable[object]]:
        return {"table_log": Event.objects.filter(player=player).values("kind", "at").iterator()}

    def erase(self, player: Player) -> None:
        """Their lines stay, like their seats, without a name."""

    def unneeded(self, guests: QuerySet[Player], now: datetime) -> QuerySet[Player]:
        """An invitation bears its sender's name for as long as it works."""
        inviting = Room.objects.filter(inviter=OuterRef("pk"), active_at__gt=now - LINK_LASTS)
        return guests.exclude(Exists(inviting))

    def clean(self, now: datetime, batch: int) -> None:
        # Nothing points at an event, so this is one statement, and can take many batches.
        old = Event.objects.filter(at__lte=now - KEPT_FOR).values("pk")
        Event.objects.filter(pk__in=old[: 50 * batch]).delete()
