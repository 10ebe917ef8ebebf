"""Who may take a seat, and what sitting down and getting up do to a locked room."""

import itertools
import re
from datetime import datetime, timedelta
from typing import Final, NamedTuple

from django.db.models import Exists, OuterRef, Prefetch, QuerySet

from accounts import names
from accounts.models import Player
from games.conduct.blocks import blocks_between
from games.play.attendance import refresh_seats, set_attendance
from games.play.models import Attendance, Ending
from games.rooms import lifecycle
from games.rooms.models import Happening, Removal, Room, RoomSeat
from games.table.problems import Problem

REMOVAL_LASTS: Final = timedelta(minutes=1)
NUMBERED_NAME: Final = 10
"""Characters before the number, which must still show under a seat on a phone."""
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

    @property
    def free(self) -> list[int]:
        return sorted(set(range(self.room.size)) - {seat.number for seat in self.taken})

    def refusal(self, now: datetime) -> Problem | None:
        room, policy, full = self.room, self.room.policy, not self.free
        reasons = {
            Problem.CLOSED: room.closed_at,
            Problem.LOCKED: room.locked,
            Problem.EXPELLED: self.expelled,
            Problem.RESERVED: not policy.open_seats,
            # One answer for every cause, so that a block has no words of its own.
            Problem.NO_SEAT: policy.matched and (self.kept_apart or full or room.is_playing),
            Problem.STARTED: room.is_playing,
            Problem.REMOVED: self.removed_at and now - self.removed_at < REMOVAL_LASTS,
            Problem.FULL: full,
        }
        return next((problem for problem, holds in reasons.items() if holds), None)

    def sit(self, wanted: int | None, seed: str, now: datetime) -> None:
        """In seat `wanted` if that is free, or else in the first that is."""
        room, player, free = self.room, self.player, self.free
        if self.removed_at:
            room.removals.filter(player=player).delete()
        room.let_in(player.pk, now)
        seat = room.seats.create(
            number=wanted if wanted in free else free[0],
            player=player,
            slot=room.policy.slot,
            connected=False,
            seen_at=now,
            seed=seed if SEED.fullmatch(seed) else "",
        )
        self.taken.append(seat)
        room.active_at = now
        if room.host_id is None and room.policy.hosted:
            room.host = player
        tell_apart(room, self.people, now)
        if room.policy.matched and room.is_waiting and len(free) == 1:
            self._begin_if_all_are_there(now)

    def _begin_if_all_are_there(self, now: datetime) -> None:
        """The seat of someone who has gone is better taken by the next to come than by a bot."""
        gone = [seat for seat in self.taken if lifecycle.has_gone(seat, now)]
        for seat in gone:
            self.room.unseat(seat.player_id, Happening.ABSENT, now)
        if not gone:
            lifecycle.begin(self.room, now)


def tell_apart(room: Room, people: list[Player], now: datetime) -> None:
    """Of two with one name, a guest gets a number: the later one, if both are guests."""
    keys = [names.name_key(player.name) for player in people]
    held = {key for key, player in zip(keys, people, strict=True) if not player.is_guest}
    for key, guest in zip(keys, people, strict=True):
        if guest.is_guest and key and key in held:
            numbered = (f"{guest.name[:NUMBERED_NAME].strip()} {n}" for n in itertools.count(2))
            guest.name = next(one for one in numbered if names.name_key(one) not in {*keys, *held})
            guest.save(update_fields=["name"])
            room.note(Happening.RENAMED, guest.pk, now)
            if room.game_id is not None:
                refresh_seats(room.game_id)
        held.add(names.name_key(guest.name))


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


def vacate(room: Room, player_id: int, why: Happening, now: datetime) -> None:
    """Take a person out of their seat for good."""
    room.unseat(player_id, why, now)
    room.active_at = now
    if room.is_playing:
        assert room.game_id is not None
        attendance = Attendance.REMOVED if why is Happening.EXPELLED else Attendance.GONE
        set_attendance(room.game_id, player_id, attendance, now)
    pass_on_host(room, player_id, now)
    if room.people():
        lifecycle.rematch_if_agreed(room, now)
    elif room.policy.by_invitation and not room.is_playing:
        # The invitation is out, so the room waits a little; whoever sits first will be its host.
        room.host = None
        room.starts_at = None
    elif not room.is_playing_rated:
        lifecycle.close(room, Ending.DESERTED, now)


def pass_on_host(room: Room, leaving_id: int, now: datetime) -> None:
    """If the one who leaves is the host, the role goes to whoever is most surely there."""
    others = [s for s in room.people() if s.player_id != leaving_id and room.host_id == leaving_id]
    if others:
        room.host_id = min(others, key=lambda seat: (not seat.online, seat.absence(now))).player_id
        room.note(Happening.HOST, room.host_id, now)
