"""A room is locked and set up, its game begins and is played again, and it closes."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import Final

from django.db import transaction
from django.utils import timezone
from prometheus_client import Histogram

from accounts.models import Player
from games.conduct import cooldowns
from games.conduct.blocks import unwelcome
from games.play.attendance import set_attendance
from games.play.copying import Position, start_trial
from games.play.lengths import OTHER_HANDS, OTHER_TARGETS, QUICK_HANDS
from games.play.lifecycle import start_game
from games.play.log import DamagedError, read_rules, require_sound
from games.play.models import Attendance, Ending, Seat, new_secret
from games.play.patience import RELAXED_SECONDS, USUAL_SECONDS
from games.play.saving import end_game
from games.play.snapshots import lock_game
from games.ratings.strength import bot_level_for
from games.rooms import bench
from games.rooms.models import Happening, Room, RoomGame, RoomSeat
from games.rules import STANDARD, DealProof, Rules
from games.rules.ruleset import MOST_SEATS, RULE_SETS
from games.table.problems import Problem, RoomError
from games.table.wording import BOT_LEVELS, SWITCHES

logger = logging.getLogger(__name__)

RELOAD: Final = timedelta(seconds=3)
FIRST_LOAD: Final = timedelta(seconds=12)
"""Strangers wait this long for someone's page, before the deal goes ahead without them."""
FRIENDS_WAIT: Final = timedelta(seconds=40)
"""Then the deal goes to a stand-in, and the host's role to someone who is there."""
REMATCH_WAIT: Final = timedelta(seconds=20)
BENCH_WAIT: Final = timedelta(minutes=30)
"""Offline for less, whoever is next on the bench gets the whole of REMATCH_WAIT to return."""
_LOOK_AGAIN: Final = timedelta(seconds=1)
CLOCKS: Final = (USUAL_SECONDS, 30, RELAXED_SECONDS, 0)
"""Seconds for a move; 0 is no clock."""
WAIT_SECONDS: Final = Histogram(
    "murlan_wait_seconds",
    "From a press of Play arriving to that person's having cards",
    buckets=(1, 2, 3, 5, 10, 15, 30, 60, 300),
)


@contextmanager
def editing(code: str) -> Iterator[Room]:
    """Lock an open room, and save it as its next revision. A damaged one is set aside."""
    try:
        with transaction.atomic():
            room = Room.objects.select_for_update().get(code=code)
            if room.closed_at:
                raise RoomError(Problem.CLOSED)
            require_sound(room)
            yield room
            if room.is_waiting:
                bench.rotate(room)  # Nobody waits beside a free seat.
            room.revise()
    except DamagedError as damage:
        set_aside(code, damage, timezone.now())
        raise RoomError(Problem.CLOSED) from None


def at_size(rules: Rules, size: int) -> Rules:
    """A room keeps its own rules, so its teams come back with the fourth player."""
    return replace(rules, seats=size, teams=rules.teams and size == MOST_SEATS)


def begin(room: Room, now: datetime, position: Position | None = None, *, size: int = 0) -> None:
    """Every game starts here, after a roll call. Bots fill the empty seats.

    Without a `size`, it has the room's; a rematch has the last game's, or more if more have come.
    """
    policy, rules, level = room.policy, read_rules(room.rules), room.bot_level
    bench.rotate(room, _absent_friends(room, now))
    taken = list(room.seats.exclude(number=None).select_related("player"))
    people, stand_ins = [seat for seat in taken if seat.player_id], {}
    if policy.strangers:
        if not (people := _call_strangers(room, people, now)):
            return
        taken = [seat for seat in taken if seat in people or not seat.player_id]
    elif policy.stand_ins:
        stand_ins = _call_friends(room, people, now)
    if room.game is not None:
        size = max(read_rules(room.game.rules).seats, len(taken))
    rules = at_size(rules, size or rules.seats)
    _close_up(taken, rules.seats)
    seats = {seat.number: seat for seat in taken}
    if policy.matched:
        level = bot_level_for([seat.player for seat in people if seat.player], teams=rules.teams)
    occupants = [
        (s.player or s.bot_level) if (s := seats.get(n)) else level for n in range(rules.seats)
    ]
    if position:
        game = start_trial(policy, position, occupants, now)
    else:
        own = [seat.seed for seat in seats.values() if seat.seed]
        proof = DealProof(
            secret=room.secret, seeds=tuple(own if room.seeds is None else room.seeds)
        )
        game = start_game(
            policy, rules, occupants, room.turn_seconds, now, proof=proof, reveal_at=room.reveal_at
        )
    for player_id, attendance in stand_ins.items():
        set_attendance(game.id, player_id, attendance, now)
    if policy.friends:
        RoomGame.objects.create(room_id=room.link_id, game_id=game.id)
    if policy.latecomers and len(people) < len(taken):
        room.seats.filter(player=None).delete()  # A bot keeps no seat from a person.
    end_waits([seat.pressed_at for seat in people], now)
    room.seats.update(wants_rematch=False, seed="", pressed_at=None)
    room.secret, room.seeds, room.leads_to = new_secret(), None, None
    room.game_id, room.starts_at, room.active_at = game.id, None, now


def end_waits(presses: list[datetime | None], now: datetime) -> None:
    for pressed_at in filter(None, presses):
        waited = max((now - pressed_at).total_seconds(), 0)
        transaction.on_commit(partial(WAIT_SECONDS.observe, waited))


def _absent_friends(room: Room, now: datetime) -> list[int | None]:
    """Asked only at a deal, so that no reload costs a seat in the waiting room."""
    people = room.people() if room.policy.friends and room.is_waiting else []
    return [seat.player_id for seat in people if seat.absence(now) >= FRIENDS_WAIT]


def _close_up(taken: list[RoomSeat], size: int) -> None:
    """They keep their order, so each moves down into a seat that is free by then."""
    if all(seat.number in range(size) for seat in taken):
        return
    for number, seat in enumerate(taken):
        seat.number = number
        seat.save(update_fields=["number"])


def has_gone(seat: RoomSeat, now: datetime) -> bool:
    """As strangers judge it."""
    return seat.absence(now) > (RELOAD if seat.connected else FIRST_LOAD)


def _is_there(seat: RoomSeat, now: datetime) -> bool:
    """Pressing Play shows it too, for a moment."""
    return seat.online and seat.absence(now) <= RELOAD


def _call_strangers(room: Room, people: list[RoomSeat], now: datetime) -> list[RoomSeat]:
    """Those who are dealt in; the others lose their seats. Nobody, if there is no deal yet."""
    willing = [seat for seat in people if room.is_waiting or seat.wants_rematch]
    staying = [seat for seat in willing if not has_gone(seat, now)]
    if room.policy.matched and not all(_is_there(seat, now) for seat in staying):
        room.starts_at = now + _LOOK_AGAIN
        return []
    # A block may be newer than the seats: it is made at the table, as a rule.
    by_right = sorted(staying, key=lambda seat: (seat.player_id != room.host_id, seat.pk))
    ids = [seat.player_id for seat in by_right if seat.player_id]
    blocked = unwelcome(ids, first_stays=room.policy.hosted)
    for seat in people:
        if seat.player_id in blocked or (seat in willing and seat not in staying):
            room.unseat(seat.player_id, Happening.ABSENT, now)
        elif staying and seat not in willing:
            room.unseat(seat.player_id, Happening.SILENT, now)
    room.starts_at = None
    if room.host_id and not room.seats.filter(player=room.host_id).exists():
        pass_on_host(room, room.host_id, now)
    if not staying and not room.people():
        close(room, Ending.DESERTED, now)
    return [seat for seat in staying if seat.player_id not in blocked]


def _call_friends(room: Room, people: list[RoomSeat], now: datetime) -> dict[int, Attendance]:
    """Everyone keeps their seat. These get a stand-in until they return."""
    left = _stepped_out(room)
    return {
        seat.player_id: Attendance.LEFT if seat.player_id in left else Attendance.AWAY
        for seat in people
        if seat.player_id
        and (seat.absence(now) >= FRIENDS_WAIT or not (room.is_waiting or seat.wants_rematch))
    }


def _stepped_out(room: Room) -> set[int]:
    """They pressed Leave in the last game, and have not been back."""
    if room.game_id is None:
        return set()
    left = Seat.objects.filter(game=room.game_id, attendance=Attendance.LEFT).values("player")
    return set(room.seats.filter(player__in=left, online=False).values_list("player", flat=True))


def pass_on_host(room: Room, leaving_id: int, now: datetime) -> None:
    """If the one who leaves is the host, the role goes to whoever is most surely there.

    Of those it is the first who came, so that no stranger inherits a pair's room.
    """
    others = [s for s in room.people() if s.player_id != leaving_id and room.host_id == leaving_id]
    if others:
        heir = min(others, key=lambda seat: (not seat.online, seat.absence(now), seat.pk))
        room.host_id = heir.player_id
        room.note(Happening.HOST, room.host_id, now)


def ask_rematch(code: str, player_id: int, now: datetime) -> None:
    with editing(code) as room:
        room.seat_of(player_id)
        if room.game_id is None or not room.policy.rematches:
            raise RoomError(Problem.MOVED_ON)
        if room.is_playing:
            # Their press crossed with the start of the rematch.
            set_attendance(room.game_id, player_id, Attendance.PRESENT, now)
            return
        cooldowns.refuse_if_barred(room.policy, player_id, now)
        room.hear_from(player_id, now, wants_rematch=True)
        room.starts_at, room.active_at = room.starts_at or now + REMATCH_WAIT, now
        rematch_if_agreed(room, now)


def rematch_if_agreed(room: Room, now: datetime) -> None:
    people = room.people()
    if any(seat.wants_rematch for seat in people):
        leaving = [change.goes for change in bench.changes_in(room, people)]
        staying = [seat for seat in people if seat.number is not None and seat not in leaving]
        awaited = {seat.player_id for seat in staying if not seat.wants_rematch}
        next_up = next((seat for seat in people if seat.number is None), None)
        dozing = next_up and not next_up.online and next_up.absence(now) < BENCH_WAIT
        if dozing or not awaited <= _stepped_out(room):
            return
        if room.policy.matched and len(people) - len(awaited) < room.size:
            room.starts_at = now  # Whoever starts it first looks for people to fill it.
        else:
            begin(room, now)
    elif not room.is_waiting or room.policy.by_invitation:
        room.starts_at = None


def to_waiting_room(room: Room, now: datetime) -> None:
    room.seats.update(wants_rematch=False)
    room.game, room.starts_at, room.active_at = None, None, now


def require_friends_host(room: Room, player_id: int) -> None:
    if not room.policy.friends:
        raise RoomError(Problem.BAD_SETTING)
    if room.host_id != player_id:
        raise RoomError(Problem.NOT_HOST)


def wake(room: Room, now: datetime) -> None:
    """Open a room again that has closed for want of use: private, empty and with its rules."""
    room.kind = room.policy.twin if room.policy.strangers else room.kind
    room.closed_at, room.closed_for, room.host = None, "", None
    to_waiting_room(room, now)
    room.save()


def close(room: Room, ending: Ending, now: datetime) -> None:
    if room.game_id is not None:
        if room.is_playing and ending != Ending.DAMAGED:
            lock_game(room.game_id)  # It may turn out to be damaged.
        end_game(room.game_id, ending, now)
    for rows in (room.seats, room.visits, room.watchers):
        rows.all().delete()
    # Where the link lasts, so does a moderator's removal.
    removals = room.removals.all()
    (removals.filter(by_moderator=False) if room.policy.by_invitation else removals).delete()
    room.closed_at, room.closed_for, room.starts_at, room.leads_to = now, ending, None, None


@transaction.atomic
def set_aside(code: str, damage: DamagedError, now: datetime) -> None:
    """Free its people, and let its page say why. The bad rows stay as they are, for the host."""
    room = Room.objects.select_for_update().get(code=code)
    if not room.damaged:
        logger.error("Room %s is closed and set aside: %s", code, damage)
        close(room, Ending.DAMAGED, room.closed_at or now)
        room.damaged = True
        room.revise("damaged", "closed_at", "closed_for", "starts_at")


def set_up(room: Room, name: str, value: object) -> None:
    match name, value:
        case "rule_set", str() if value in RULE_SETS:
            room.rules |= {switch: getattr(RULE_SETS[value], switch) for switch in SWITCHES}
        case _, bool() if name in SWITCHES or (name == "teams" and room.size == MOST_SEATS):
            room.rules[name] = value
        case "target", int() if value in (STANDARD.target, *OTHER_TARGETS):
            room.rules |= {"target": value, "hands": 0}
        case "hands", int() if value is not True and value in (QUICK_HANDS, *OTHER_HANDS):
            room.rules |= {"target": STANDARD.target, "hands": value}
        case "clock", int() if value in CLOCKS:
            room.turn_seconds = value or None
            Player.objects.filter(pk=room.host_id or 0).update(relaxed=value == RELAXED_SECONDS)
        case "bots", str() if value in BOT_LEVELS:
            room.bot_level = value
            room.seats.filter(player=None).update(bot_level=value)
        case _:
            raise RoomError(Problem.BAD_SETTING)
