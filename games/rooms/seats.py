"""Who may take a seat, and what sitting down and getting up do to a locked room."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Final

from django.db.models import BigIntegerField, Exists, F, OuterRef, Q
from django.db.models.functions import Coalesce

from accounts import names
from accounts.models import Player, SharedBrowser
from games.conduct.blocks import blocks_between
from games.play.attendance import refresh_seats, set_attendance, take_seat
from games.play.log import read_rules
from games.play.models import Attendance, Ending, Seat
from games.play.saving import end_game
from games.play.snapshots import lock_game
from games.rooms import bench, lifecycle
from games.rooms.keepers import is_member
from games.rooms.models import Event, Happening, Removal, Room, RoomSeat
from games.rooms.vacancies import Vacancy, with_seats
from games.table.problems import Problem

REMOVAL_LASTS: Final = timedelta(minutes=1)
SEED: Final = re.compile("[0-9a-f]{32}")
"""Anything else is no seed: records carry no one's free text."""


@dataclass(frozen=True)
class Approach(Vacancy):
    """A room as one player finds it."""

    player: Player
    removed_at: datetime | None = None
    expelled: bool = False
    kept_apart: bool = False
    has_left_game: bool = False

    @property
    def at_once(self) -> list[int]:
        """Whoever has seen one seat's cards gets no other in that game."""
        if not (self.has_left_game and self.room.is_playing):
            return super().at_once
        own = {s.number for s in self.holders if s.player_id == self.player.pk and not s.replaced}
        return sorted(own.intersection(super().at_once))

    def refusal(self, now: datetime) -> Problem | None:
        room, policy = self.room, self.room.policy
        full = len(self.bench) >= bench.MOST_BENCHED if policy.friends else not self.empty
        reasons = {
            Problem.CLOSED: room.closed_at,
            Problem.LOCKED: room.locked,
            Problem.EXPELLED: self.expelled,
            Problem.RESERVED: not policy.open_seats,
            Problem.MEMBERS_ONLY: self.player.pk and not is_member(room, self.player.pk),
            # One answer for both, so that a block has no words of its own.
            Problem.NO_SEAT: policy.strangers and (self.kept_apart or full),
            Problem.STARTED: room.is_playing and not policy.latecomers,
            Problem.REMOVED: self.removed_at and now - self.removed_at < REMOVAL_LASTS,
            Problem.FULL: full,
        }
        return next((problem for problem, holds in reasons.items() if holds), None)

    def sit(
        self,
        wanted: int | None,
        seed: str,
        now: datetime,
        *,
        ready: bool = False,
        pressed: bool = False,
    ) -> None:
        """In seat `wanted` if that is free: in a running game if they may, or else for the next.

        Among friends, whoever cannot sit at once, or would pass someone, goes to the bench.
        Someone who is `ready` has asked for the next game by coming. If they `pressed` Play,
        their wait for cards is timed.
        """
        room, player, at_once = self.room, self.player, self.at_once
        own = [seat for seat in self.bench if seat.player_id == player.pk]
        if not own and any(seat.online for seat in self.bench):
            at_once = []
        free = at_once if room.policy.friends else at_once or self.empty
        number = wanted if wanted in free else self._best_of(free, now) if free else None
        if self.removed_at:
            room.removals.filter(player=player).delete()
        room.let_in(player.pk, now)
        # Their place on the bench, or the seat's bot, makes way.
        for old in [s for s in self.taken if s in own or (free and s.number == number)]:
            self.taken.remove(old)
            old.delete()
        if number is None:
            room.note(Happening.BENCHED, player.pk, now)
        seat = room.seats.create(
            number=number,
            turn=bench.last_turn(room) if number is None else 0,
            player=player,
            slot=room.slot,
            connected=False,
            seen_at=now,
            pressed_at=now if pressed and not room.is_playing else None,
            wants_rematch=ready,
            seed=seed if SEED.fullmatch(seed) and not room.is_playing else "",
        )
        self.taken.append(seat)
        room.active_at = now
        if room.host_id is None and room.policy.hosted:
            room.host = player
        tell_apart(room, [*_next_door(room), *self.people], now)
        if room.game_id is not None and room.is_playing and number in at_once:
            take_seat(room.game_id, number, player, now)
            if pressed:
                lifecycle.end_waits([now], now)
        elif room.policy.matched and room.is_waiting and len(free) == 1:
            self._begin_if_all_are_there(now)
        elif ready and not room.is_waiting:
            lifecycle.rematch_if_agreed(room, now)

    def _best_of(self, free: list[int], now: datetime) -> int:
        """A stranger sits against those who are there, and if it can be, where cards are left.

        A friend takes an empty seat before that of a bot which the host has added.
        """
        room = self.room
        if not room.policy.strangers:
            return min(free, key=lambda n: any(seat.number == n for seat in self.taken))
        there = {seat.number for seat in self.present(now)}
        held = {seat.number for seat in self.taken if seat.player_id}
        hand = lock_game(room.game_id).state.hand if room.game_id and self.holders else None
        members = {seat.number for seat in self.taken if seat.player and not seat.player.is_guest}
        partner = read_rules(room.rules).partner

        def drawbacks(n: int) -> tuple[object, ...]:
            # A member who faces a member makes the table's next game a rated one.
            unrated = not self.player.is_guest and members == {partner(n)}
            return partner(n) in there, partner(n) in held, unrated, hand and n in hand.places

        return min(free, key=drawbacks)

    def _begin_if_all_are_there(self, now: datetime) -> None:
        """The seat of someone who has gone is better taken by the next to come than by a bot."""
        gone = [seat for seat in self.taken if lifecycle.has_gone(seat, now)]
        for seat in gone:
            self.room.unseat(seat.player_id, Happening.ABSENT, now)
        if not gone:
            lifecycle.begin(self.room, now)


def _next_door(room: Room) -> list[Player]:
    """The people at the other tables under its link, who share its tally."""
    if not room.has_neighbours:
        return []
    return list(Player.objects.filter(roomseat__room__in=room.tables().exclude(pk=room.pk)))


def tell_apart(room: Room, people: list[Player], now: datetime) -> None:
    """Of two with one name, a guest gets a number: the later one, if both are guests."""
    keys = [names.name_key(player.name) for player in people]
    held = {key for key, player in zip(keys, people, strict=True) if not player.is_guest}
    for key, guest in zip(keys, people, strict=True):
        if guest.is_guest and key and key in held:
            guest.name = names.numbered(guest.name, {*keys, *held})
            guest.save(update_fields=["name"])
            room.note(Happening.RENAMED, guest.pk, now)
            if room.game_id is not None:
                refresh_seats(room.game_id)
        held.add(names.name_key(guest.name))


def approach(player: Player, code: str, *, lock: bool = True) -> Approach:
    link = Coalesce(OuterRef("main"), OuterRef("pk"), output_field=BigIntegerField())
    removal = Removal.objects.filter(Q(room=link) | Q(room__main=link), player=player)
    seated = RoomSeat.objects.filter(room=OuterRef(OuterRef("pk"))).values("player")
    rooms = Room.objects.select_for_update() if lock else Room.objects.select_related("game")
    found = rooms.filter(code=code).annotate(
        removed_at=removal.order_by("-at").values("at")[:1],
        expelled=Exists(removal.filter(by_moderator=True)),
        kept_apart=Exists(blocks_between(player.pk, seated)),
        has_left=has_left_game(player),
    )
    ((room, taken, holders),) = with_seats(found)
    facts = (getattr(room, name) for name in ("removed_at", "expelled", "kept_apart", "has_left"))
    return Approach(room, taken, holders, player, *facts)


def has_left_game(player: Player) -> Q:
    """For a query of rooms. A Leave that crossed with the deal has left no seat, only its line."""
    # A sanctioned guest keeps their seats on logging in, and the account has seen those cards.
    guests = SharedBrowser.objects.filter(account=player).values("guest")
    held = Seat.objects.filter(Q(player=player) | Q(player__in=guests), game=OuterRef("game"))
    lines = Event.objects.filter(room=OuterRef("pk"), player=player, kind=Happening.LEFT)
    return Q(Exists(held)) | Q(Exists(lines.filter(at__gt=F("room__game__started_at"))))


def vacate(room: Room, player_id: int, why: Happening, now: datetime) -> None:
    """Take a person out of their seat for good."""
    room.unseat(player_id, why, now)
    room.active_at = now
    if room.is_playing:
        assert room.game_id is not None
        attendance = Attendance.REMOVED if why is Happening.EXPELLED else Attendance.GONE
        game = set_attendance(room.game_id, player_id, attendance, now)
        if not (game.rated or any(seat.has_owner for seat in game.seats)) and room.people():
            # Those who wait for the next game need not watch bots finish this one.
            end_game(game.id, Ending.DESERTED, now)
            room.game, room.starts_at = None, now if room.policy.matched else None
    lifecycle.pass_on_host(room, player_id, now)
    if room.people():
        lifecycle.rematch_if_agreed(room, now)
    elif room.policy.by_invitation and not (room.is_playing or room.main_id or _next_door(room)):
        # The invitation is out, so the room waits a little; whoever sits first will be its host.
        room.host = None
        room.starts_at = None
    elif not room.is_playing_rated:
        lifecycle.close(room, Ending.DESERTED, now)
