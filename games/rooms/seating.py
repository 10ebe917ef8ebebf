"""Sitting down, changing seats and leaving."""

from datetime import datetime, timedelta
from typing import Final

from django.db import transaction

from accounts.models import Player
from games.play.attendance import set_attendance
from games.play.lifecycle import close_game
from games.play.models import SOLITARY_KINDS, Attendance, Ending, GameKind
from games.ratings.settling import settle
from games.rooms import cooling, starting, visitors
from games.rooms.avoiding import blocked_with
from games.rooms.barring import bar_to, refuse_if_barred
from games.rooms.editing import editing, people, seat_of
from games.rooms.holding import hold
from games.rooms.models import Room, RoomSeat
from games.rooms.problems import Problem, RoomError, SeatedElsewhereError
from games.rooms.seeding import read_seed

REMOVAL_LASTS: Final = timedelta(minutes=1)


def room_of(player: Player) -> Room | None:
    """The room in which this player has their one seat."""
    return Room.objects.filter(seats__player=player).select_related("game").first()


def join(
    code: str,
    player: Player,
    now: datetime,
    *,
    number: int | None = None,
    give_up: str = "",
    seed: str = "",
) -> None:
    """Sit down, in seat `number` if that is free. `give_up` is as for `free_player`."""
    with transaction.atomic():
        hold(player.pk, code=code)
        with editing(code) as room:
            if room.seats.filter(player=player).exists():
                return
            _refuse_if_shut_out(room, player, now)
            free = free_numbers(room)
            if not free:
                raise RoomError(Problem.FULL)
            move_on(player, now, give_up)
            # Moving on may have earned a cool-down, which a refusal in here would roll back.
            problem = bar_to(room.kind, player.pk, now)
            if problem is None:
                room.removals.filter(player=player).delete()
                take_seat(room, player, number if number in free else free[0], now, seed)
    if problem:
        raise RoomError(problem)


def _refuse_if_shut_out(room: Room, player: Player, now: datetime) -> None:
    refuse_if_barred(room.kind, player.pk, now)
    if room.locked:
        raise RoomError(Problem.LOCKED)
    if room.removals.filter(player=player, by_moderator=True).exists():
        raise RoomError(Problem.EXPELLED)
    if room.kind in SOLITARY_KINDS:
        raise RoomError(Problem.PRACTICE)
    if room.is_playing:
        raise RoomError(Problem.STARTED)
    if room.removals.filter(player=player, at__gt=now - REMOVAL_LASTS).exists():
        raise RoomError(Problem.REMOVED)
    seated = [seat.player_id for seat in people(room) if seat.player_id]
    if room.kind == GameKind.QUICK and blocked_with(player.pk, seated):
        raise RoomError(Problem.KEPT_APART)


def take_seat(room: Room, player: Player, number: int, now: datetime, seed: str = "") -> None:
    visitors.let_in(room, player.pk)
    RoomSeat.objects.create(
        room=room, number=number, player=player, seen_at=now, seed=read_seed(seed)
    )
    room.active_at = now
    if room.host_id is None and room.kind != GameKind.QUICK:
        room.host = player
    if room.kind == GameKind.QUICK and room.is_waiting and not free_numbers(room):
        starting.begin(room, now)


def free_numbers(room: Room) -> list[int]:
    taken = set(room.seats.values_list("number", flat=True))
    return [number for number in range(4) if number not in taken]


def free_player(player: Player, now: datetime, give_up: str) -> None:
    """Give up the player's seat before they take another.

    A live one is given up only if `give_up` is its room's code, which shows that they were warned.
    The caller holds the player.
    """
    old = room_of(player)
    if old is None:
        return
    if (old.is_waiting or old.is_playing) and give_up != old.code:
        raise SeatedElsewhereError(old)
    with editing(old.code) as room:
        vacate(room, player.pk, now)


@transaction.atomic
def move_on(player: Player, now: datetime, give_up: str) -> None:
    """As `free_player`, by their own choice, so that a running game counts as abandoned."""
    hold(player.pk)
    old = room_of(player)
    free_player(player, now, give_up)
    if old and old.game and old.is_playing:
        cooling.strike(player, old.game, now)


def change_seat(code: str, player_id: int, number: int, now: datetime) -> None:
    with editing(code) as room:
        seat = seat_of(room, player_id)
        if not room.is_waiting:
            raise RoomError(Problem.NOT_WAITING)
        if room.kind != GameKind.PRIVATE:
            raise RoomError(Problem.BAD_SETTING)
        if number not in (*free_numbers(room), seat.number):
            raise RoomError(Problem.SEAT_TAKEN)
        seat.number = number
        seat.save()
        room.active_at = now


def leave(code: str, player_id: int, now: datetime) -> None:
    """Leave a room. In a running game the seat stays its owner's, and a bot plays it meanwhile."""
    with editing(code) as room:
        seat_of(room, player_id)
        if not room.is_playing:
            vacate(room, player_id, now)
        elif room.kind not in SOLITARY_KINDS:
            assert room.game_id is not None
            set_attendance(room.game_id, player_id, Attendance.LEFT, now)
            pass_on_host(room, player_id)


def vacate(room: Room, player_id: int, now: datetime) -> None:
    """Take a person out of their seat for good."""
    room.seats.filter(player=player_id).delete()
    room.active_at = now
    if room.game_id is not None:
        set_attendance(room.game_id, player_id, Attendance.GONE, now)
    pass_on_host(room, player_id)
    if people(room):
        starting.rematch_if_agreed(room, now)
    elif room.kind == GameKind.PRIVATE and not room.is_playing:
        # The invitation is out, so the room waits a little; whoever sits first will be its host.
        room.host = None
        room.starts_at = None
    elif not room.is_playing_rated:
        close(room, Ending.DESERTED, now)


def pass_on_host(room: Room, leaving_id: int) -> None:
    """If the one who leaves is the host, the next person gets the role, one online if possible."""
    others = [seat for seat in people(room) if seat.player_id != leaving_id]
    if room.host_id == leaving_id and others:
        room.host_id = max(others, key=lambda seat: seat.online).player_id


def close(room: Room, ending: Ending, now: datetime) -> None:
    if room.game_id is not None:
        was_running = room.is_playing
        close_game(room.game_id, ending, now)
        settle(room.game_id)
        if was_running:
            cooling.review_ended_game(room.game_id)
    room.seats.all().delete()
    room.removals.all().delete()
    room.visits.all().delete()
    room.watchers.all().delete()
    room.closed_at = now
    room.starts_at = None
