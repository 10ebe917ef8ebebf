"""Who may take a seat, and what sitting down and getting up do to a locked room."""

import re
from datetime import datetime, timedelta
from typing import Final, NamedTuple

from django.db.models import Exists, OuterRef, Prefetch, QuerySet

from accounts.models import Player
from games.conduct.blocks import blocks_between
from games.play.attendance import set_attendance
from games.play.models import Attendance, Ending
from games.rooms import lifecycle
from games.rooms.models import Removal, Room, RoomSeat
from games.rules.ruleset import SEATS
from games.table.problems import Problem

REMOVAL_LASTS: Final = timedelta(minutes=1)
SEED: Final = re.compile("[0-9a-f]{32}")
"""Anything else is no seed: records carry no one's free text."""


class Approach(NamedTuple):
    """A locked room as one player finds it."""

    room: Room
    player: Player
    taken: list[RoomSeat]
    removed_at: datetime | None = None
    expelled: bool = False
    kept_apart: bool = False

    @property
    def people(self) -> list[Player]:
        return [seat.player for seat in self.taken if seat.player]

    def refusal(self, now: datetime) -> Problem | None:
        room = self.room
        reasons = {
            Problem.CLOSED: room.closed_at,
            Problem.LOCKED: room.locked,
            Problem.EXPELLED: self.expelled,
            Problem.RESERVED: not room.policy.open_seats,
            Problem.STARTED: room.is_playing,
            Problem.REMOVED: self.removed_at and now - self.removed_at < REMOVAL_LASTS,
            Problem.KEPT_APART: room.policy.matched and self.kept_apart,
            Problem.FULL: len(self.taken) == len(SEATS),
        }
        return next((problem for problem, holds in reasons.items() if holds), None)

    def sit(self, wanted: int | None, seed: str, now: datetime) -> None:
        """In seat `wanted` if that is free, or else in the first that is."""
        room, player = self.room, self.player
        free = [number for number in SEATS if all(seat.number != number for seat in self.taken)]
        if self.removed_at:
            room.removals.filter(player=player).delete()
        room.let_in(player.pk)
        seat = room.seats.create(
            number=wanted if wanted in free else free[0],
            player=player,
            slot=room.policy.slot,
            seen_at=now,
            seed=seed if SEED.fullmatch(seed) else "",
        )
        self.taken.append(seat)
        room.active_at = now
        if room.host_id is None and room.policy.hosted:
            room.host = player
        if room.policy.matched and room.is_waiting and len(free) == 1:
            lifecycle.begin(room, now)


def approach(player: Player, rooms: QuerySet[Room]) -> list[Approach]:
    """Lock these rooms, in two queries however many they are."""
    removal = Removal.objects.filter(room=OuterRef("pk"), player=player)
    seated = RoomSeat.objects.filter(room=OuterRef(OuterRef("pk"))).values("player")
    found = rooms.select_for_update().annotate(
        removed_at=removal.values("at"),
        expelled=Exists(removal.filter(by_moderator=True)),
        kept_apart=Exists(blocks_between(player.pk, seated)),
    )
    taken = Prefetch("seats", RoomSeat.objects.select_related("player"), "taken")
    return [
        Approach(room, player, room.taken, room.removed_at, room.expelled, room.kept_apart)
        for room in found.prefetch_related(taken)
    ]


def vacate(room: Room, player_id: int, now: datetime) -> None:
    """Take a person out of their seat for good."""
    room.seats.filter(player=player_id).delete()
    room.active_at = now
    if room.is_playing:
        assert room.game_id is not None
        set_attendance(room.game_id, player_id, Attendance.GONE, now)
    pass_on_host(room, player_id)
    if room.people():
        lifecycle.rematch_if_agreed(room, now)
    elif room.policy.by_invitation and not room.is_playing:
        # The invitation is out, so the room waits a little; whoever sits first will be its host.
        room.host = None
        room.starts_at = None
    elif not room.is_playing_rated:
        lifecycle.close(room, Ending.DESERTED, now)


def pass_on_host(room: Room, leaving_id: int) -> None:
    """If the one who leaves is the host, the next person gets the role, one online if possible."""
    if room.host_id == leaving_id:
        others = [seat for seat in room.people() if seat.player_id != leaving_id]
        room.host_id = max(others, key=lambda seat: seat.online).player_id if others else leaving_id
