"""The one door to a table: everything that can be done to a room.

Locks are taken in one order: seating, rooms, games, ratings, players. Only what moves people
between rooms, or changes a club, takes the first: moves and chat never wait for it.
"""

import random
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from accounts.models import Player
from games.conduct import cooldowns
from games.play import patience
from games.play.attendance import PATIENCE, refresh_seats, set_attendance, wait_for_deal, withdraw
from games.play.models import Attendance, Ending, Seat
from games.play.snapshots import lock_game
from games.rooms import bench, lifecycle, seats
from games.rooms.arrivals import (
    NEW_ROOMS,
    SeatedElsewhereError,
    TableSpec,
    clock_for,
    hold,
    join,
    leave_for_good,
    open_table,
    refusal,
    unseat,
)
from games.rooms.keepers import Keep, Part, register_keeper, register_part
from games.rooms.lifecycle import REMATCH_WAIT, editing
from games.rooms.matching import match, merge_if_due
from games.rooms.models import Happening, Room
from games.rooms.neighbours import (
    close_tables,
    convert,
    refresh_tables,
    rouse,
    show_out,
    split,
    unite,
)
from games.rooms.vacancies import Vacancy, vacancies
from games.rules import DealProof
from games.rules.ruleset import TABLE_SIZES
from games.table.problems import Problem, RoomError

__all__ = [
    "NEW_ROOMS",
    "REMATCH_WAIT",
    "Keep",
    "Part",
    "SeatedElsewhereError",
    "TableSpec",
    "Vacancy",
    "add_bot",
    "add_seed",
    "ask_rematch",
    "change_likeness",
    "change_seat",
    "change_setting",
    "clock_for",
    "close",
    "close_tables",
    "convert",
    "deal_again",
    "draw_seats",
    "editing",
    "hand_to_bot",
    "hold",
    "join",
    "leave",
    "leave_for_good",
    "match",
    "open_table",
    "place",
    "refresh_tables",
    "refusal",
    "register_keeper",
    "register_part",
    "relax",
    "remove",
    "remove_bot",
    "reopen",
    "rooms_of",
    "rouse",
    "set_held",
    "set_open",
    "set_pause",
    "show_afresh",
    "show_out",
    "sit_out_hand",
    "split",
    "start",
    "start_if_due",
    "unite",
    "unseat",
    "vacancies",
]


def rooms_of(player: Player | None) -> list[Room]:
    """Where they have a seat. Rooms that will not wait for them come first."""
    rooms = Room.objects.filter(seats__player=player).select_related("game") if player else ()
    return sorted(rooms, key=lambda room: not room.policy.stand_ins)


def leave(code: str, player_id: int, now: datetime, *, before_deal: bool = False) -> None:
    """In a running game the seat stays its owner's, and a bot may play it meanwhile.

    With `before_deal`, it was tapped on a page that showed no running game.
    """
    with editing(code) as room:
        room.seat_of(player_id)
        if room.policy.summons and not room.is_playing:
            # The seat is for all of the table's games, so a stand-in begins the next.
            room.seats.filter(player=player_id).update(wants_rematch=False)
        elif (before_deal and _withdraw(room, player_id, now)) or not room.is_played_by(player_id):
            seats.vacate(room, player_id, Happening.LEFT, now)
        elif room.policy.stand_ins:
            assert room.game_id is not None
            set_attendance(room.game_id, player_id, Attendance.LEFT, now)
            lifecycle.pass_on_host(room, player_id, now)


def _withdraw(room: Room, player_id: int, now: datetime) -> bool:
    """Whether they could still back out of its game. Nobody can whom the site has seated."""
    if room.game_id is None or room.policy.summons or not room.policy.stand_ins:
        return False
    if withdrew := withdraw(room.game_id, player_id, now):
        room.refresh_from_db(fields=["game"])
    return withdrew


def hand_to_bot(code: str, player_id: int, seq: int, now: datetime) -> None:
    """Without a clock, anyone in the game can end the wait for the move after `seq` moves."""
    with editing(code) as room:
        game = lock_game(room.game_id) if room.game_id and room.policy.stand_ins else None
        if game is None or game.seat_of(player_id) is None:
            raise RoomError(Problem.NOT_SEATED)
        if game.paused:
            raise RoomError(Problem.PAUSED)
        if game.seq != seq or game.state.turn is None or not game.waits_for_person:
            raise RoomError(Problem.MOVED_ON)
        if game.turn_seconds is not None or now - game.turn_began_at < PATIENCE:
            raise RoomError(Problem.THEIR_TIME)
        awaited = game.seats[game.state.turn].player_id
        assert awaited is not None
        set_attendance(game.id, awaited, Attendance.AWAY, now)


def sit_out_hand(code: str, player_id: int, now: datetime) -> None:
    """A latecomer lets the bot finish the hand, and plays from the next deal."""
    with editing(code) as room:
        if room.game_id is None or not wait_for_deal(room.game_id, player_id, now):
            raise RoomError(Problem.MOVED_ON)


def set_pause(code: str, player_id: int, now: datetime, *, paused: bool) -> None:
    """Among friends, anyone with a seat or on the bench may pause the game, or let it go on."""
    with editing(code) as room:
        room.hear_from(player_id, now)
        if not room.policy.friends:
            raise RoomError(Problem.BAD_SETTING)
        if room.game_id is None or not room.is_playing:
            raise RoomError(Problem.MOVED_ON)
        if patience.set_pause(room.game_id, now, paused=paused):
            room.note(Happening.PAUSED if paused else Happening.RESUMED, player_id, now)


def set_held(code: str, now: datetime, *, held: bool) -> None:
    """The site's own pause, which nobody at the table can end."""
    with editing(code) as room:
        if room.game_id is not None:
            patience.set_pause(room.game_id, now, paused=held)


def relax(code: str, host_id: int, now: datetime) -> None:
    """For the running game and those that follow."""
    with editing(code) as room:
        lifecycle.require_friends_host(room, host_id)
        if room.game_id is not None and patience.relax(room.game_id, now):
            room.note(Happening.RELAXED, host_id, now)
        if patience.is_brisk(room.turn_seconds):  # After the game, since it locks the player.
            lifecycle.set_up(room, "clock", patience.RELAXED_SECONDS)


@transaction.atomic
def change_likeness(player: Player, **fields: object) -> None:
    """Their name or picture. Their tables show it at once."""
    hold(player.pk)
    for name, value in fields.items():
        setattr(player, name, value)
    player.save(update_fields=fields)
    show_afresh(player)


def show_afresh(player: Player) -> None:
    """Their name or picture has changed. A table that they have left may still show it."""
    open_rooms = Room.objects.filter(closed_at=None)
    # Asked for each open room, since a join would walk the player's whole history.
    dealt_in = Exists(player.seats.filter(game=OuterRef("game")))
    shown = {*rooms_of(player), *open_rooms.filter(dealt_in)}
    for code in sorted(room.code for room in shown):
        with suppress(RoomError), editing(code) as room:
            played = Seat.objects.filter(game__room=room).order_by().values("player")
            met = Player.objects.filter(pk__in=played.union(room.seats.order_by().values("player")))
            seats.tell_apart(room, [*met.exclude(pk=player.pk), player], timezone.now())
            if room.game_id is not None:
                refresh_seats(room.game_id)


def close(code: str, ending: Ending, now: datetime) -> None:
    with editing(code) as room:
        lifecycle.close(room, ending, now)


def change_setting(code: str, player_id: int, name: str, value: object, now: datetime) -> None:
    with _hosting(code, player_id, now) as room:
        lifecycle.set_up(room, name, value)


def set_open(code: str, host_id: int, now: datetime, *, to_strangers: bool) -> None:
    """Only while the room waits, so that no stranger is shown a game that was private."""
    with _hosting(code, host_id, now) as room:
        if not room.policy.twin:
            raise RoomError(Problem.BAD_SETTING)
        others = room.tables().filter(closed_at=None).exclude(pk=room.pk)
        if to_strangers and (room.main_id or others or room.seats.filter(number=None)):
            raise RoomError(Problem.TOO_MANY_TO_OPEN)
        if room.policy.strangers != to_strangers:
            room.kind = room.policy.twin
            cooldowns.refuse_if_barred(room.policy, host_id, now)
            room.note(Happening.OPENED if to_strangers else Happening.CLOSED, host_id, now)


def add_bot(code: str, player_id: int, number: int, now: datetime) -> None:
    with _hosting(code, player_id, now) as room:
        if number >= room.size or room.seats.filter(number=number).exists():
            raise RoomError(Problem.SEAT_TAKEN)
        room.seats.create(number=number, bot_level=room.bot_level, seen_at=now)


def remove_bot(code: str, host_id: int, number: int, now: datetime) -> None:
    with _hosting(code, host_id, now) as room:
        if not room.seats.filter(number=number, player=None).delete()[0]:
            raise RoomError(Problem.ALREADY_GONE)


def remove(code: str, host_id: int, player_id: int, now: datetime) -> None:
    """Someone removed may watch, but is out of the chat until they sit again."""
    with _hosting(code, host_id, now, benched=player_id) as room:
        if player_id == host_id or not room.seats.filter(player=player_id).exists():
            raise RoomError(Problem.ALREADY_GONE)
        room.unseat(player_id, Happening.SHOWN_OUT, now)
        room.shut_out(player_id, now)
        lifecycle.rematch_if_agreed(room, now)  # The deal may have been due for their sake.


@contextmanager
def _hosting(code: str, player_id: int, now: datetime, *, benched: int = 0) -> Iterator[Room]:
    """In the waiting room; or at any time, for what concerns only someone who is `benched`."""
    with editing(code) as room:
        if room.host_id != player_id:
            raise RoomError(Problem.NOT_HOST)
        if not (room.is_waiting or room.seats.filter(player=benched, number=None).exists()):
            raise RoomError(Problem.NOT_WAITING)
        room.active_at = now
        yield room


def place(code: str, host_id: int, player_id: int, number: int | None, now: datetime) -> None:
    """Swap them with whoever has that seat. Without a number, they are next on the bench."""
    with _hosting(code, host_id, now, benched=player_id if number is None else 0) as room:
        lifecycle.require_friends_host(room, host_id)
        seat = room.seats.filter(player=player_id).first()
        if seat is None:
            raise RoomError(Problem.ALREADY_GONE)
        bench.place(room, seat, number)


def draw_seats(code: str, host_id: int, now: datetime, chance: random.Random) -> None:
    with _hosting(code, host_id, now) as room:
        lifecycle.require_friends_host(room, host_id)
        bench.draw_seats(room, chance)
        room.note(Happening.LOT, host_id, now)


def change_seat(code: str, player_id: int, number: int, now: datetime) -> None:
    with editing(code) as room:
        seat = room.seat_of(player_id)
        if not room.is_waiting:
            raise RoomError(Problem.NOT_WAITING)
        if not room.policy.by_invitation:
            raise RoomError(Problem.BAD_SETTING)
        if number >= room.size or room.seats.filter(number=number).exclude(pk=seat.pk).exists():
            raise RoomError(Problem.SEAT_TAKEN)
        seat.number, room.active_at = number, now
        seat.save()


@transaction.atomic
def add_seed(code: str, player_id: int, commitment: str, seed: str) -> None:
    """A seat has one seed, its latest. One that comes too late for its game is dropped.

    No screen shows seeds, so this is no new revision of the room.
    """
    room = Room.objects.select_for_update().get(code=code)
    if seats.SEED.fullmatch(seed) and commitment == room.commitment:
        room.seats.filter(player=player_id).update(seed=seed)


def start(code: str, player_id: int, now: datetime, *, size: int = 0) -> None:
    """The host's Start, or anyone's "start now" among strangers. Bots fill the free seats.

    With a `size`, the host starts without them, if just that many seats are still taken.
    """
    with editing(code) as room:
        room.seat_of(player_id)
        if not room.policy.matched and room.host_id != player_id:
            raise RoomError(Problem.NOT_HOST)
        if not room.is_waiting:
            raise RoomError(Problem.UNDER_WAY)
        if size and not (room.policy.by_invitation and size in TABLE_SIZES):
            raise RoomError(Problem.BAD_SETTING)
        if size and size != room.seats.exclude(number=None).count():
            raise RoomError(Problem.MOVED_ON)
        cooldowns.refuse_if_barred(room.policy, player_id, now)
        room.hear_from(player_id, now)
        lifecycle.begin(room, now, size=size)


def start_if_due(code: str, now: datetime) -> None:
    if not Room.objects.filter(code=code, starts_at__lte=now).exists():
        return
    merge_if_due(code, now)
    with suppress(RoomError), editing(code) as room:
        if room.starts_at is not None and room.starts_at <= now:
            if room.people():
                lifecycle.begin(room, now)
            else:
                lifecycle.close(room, Ending.DESERTED, now)


def ask_rematch(code: str, player_id: int, now: datetime) -> None:
    """A rematch starts once everyone has asked or left, or after a short wait.

    Someone who is offline is waited for too: they may be looking at the replay.
    """
    lifecycle.ask_rematch(code, player_id, now)
    start_if_due(code, now)


def deal_again(code: str, proof: DealProof, at: datetime) -> None:
    """After a game, the same seats get another at that time. Whoever had a stand-in keeps it."""
    with editing(code) as room:
        there = Seat.objects.filter(game=room.game_id, attendance=Attendance.PRESENT)
        room.seats.filter(player__in=there.values("player")).update(wants_rematch=True)
        room.secret, room.seeds, room.starts_at = proof.secret, list(proof.seeds), at


def reopen(code: str, player_id: int, now: datetime) -> None:
    """After a game, the host takes everyone back to the waiting room, to change seats or rules."""
    with editing(code) as room:
        if room.host_id != player_id or not room.policy.by_invitation:
            raise RoomError(Problem.NOT_HOST)
        if room.is_playing:
            raise RoomError(Problem.STILL_PLAYING)
        if room.game_id is not None:
            bench.rotate(room)
            room.note(Happening.REOPENED, player_id, now)
        lifecycle.to_waiting_room(room, now)
