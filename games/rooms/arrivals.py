"""Opening a table, sitting down and giving a seat up, under the seating lock."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Final

from django.db import connection, transaction
from django.db.models import Q

from accounts import locks
from accounts.limits import Limit
from accounts.models import Player
from games.conduct import cooldowns
from games.play.copying import Position
from games.play.lifecycle import DEFAULT_BOT
from games.play.models import Game, new_secret
from games.play.patience import RELAXED_SECONDS, USUAL_SECONDS
from games.play.policies import Policy
from games.rooms import lifecycle, seats
from games.rooms.lifecycle import editing
from games.rooms.models import Happening, Room, RoomSeat, SpentOffer, new_code
from games.rules import DealProof, Rules
from games.table.problems import Problem, RoomError

NEW_ROOMS: Final = Limit("new-rooms", most=120, seconds=3600)


@dataclass(frozen=True, kw_only=True)
class TableSpec:
    policy: Policy
    rules: Rules
    reserved: Mapping[int, Player]
    """By seat. They are seated as the room opens, and bots fill what is free as its game begins."""
    clock: int | None = USUAL_SECONDS
    """Seconds for a move."""
    bot_level: str = DEFAULT_BOT
    wait: timedelta | None = None
    """Before the game begins by itself. None leaves it to the host."""
    at_once: bool = False
    secret: str = ""
    """The first game's, if a page has committed to one. The browsers add their seeds."""
    proof: DealProof | None = None
    """Gives the first game exactly these deals."""
    position: Position | None = None
    """The first game plays on from there, at once."""
    reveal_at: datetime | None = None
    """Until then, the cards of its games stay hidden even once they have ended."""


def clock_for(host: Player) -> int:
    """For a room that they make: Relaxed is remembered."""
    return RELAXED_SECONDS if host.relaxed else USUAL_SECONDS


class SeatedElsewhereError(Exception):
    """Sitting down would give up a live seat, and the player has not agreed to that."""

    def __init__(self, room: Room) -> None:
        super().__init__(room.code)
        self.room = room


def hold(*player_ids: int, code: str = "") -> None:
    """Until the transaction ends, nobody else sits down and these people's tables stand still.

    So does the room with this `code`.
    """
    locks.take(locks.Lock.SEATING)
    if not connection.features.has_select_for_update:
        return
    seated = RoomSeat.objects.filter(player__in=player_ids).values_list("room", flat=True)
    # A game that they have left still bears their name, and will be counted for them.
    running = Game.objects.filter(seats__player__in=player_ids, ended_at=None)
    rooms = Room.objects.filter(
        Q(code=code)
        | Q(pk__in=list(seated))
        | Q(game__in=list(running.values_list("pk", flat=True)))
    )
    game_ids = list(rooms.select_for_update().order_by("pk").values_list("game", flat=True))
    list(Game.objects.filter(pk__in=game_ids).select_for_update().order_by("pk").values_list("pk"))


def open_table(spec: TableSpec, now: datetime, *, give_up: str = "", seed: str = "") -> str:
    """Make a room, and return its code. `give_up` is as for `join`."""
    with seating():
        hold(*(player.pk for player in spec.reserved.values()))
        for player in spec.reserved.values():
            make_way(player, spec.policy, give_up, now)
        room = new_room(spec, now, seed)
        room.revise()
    return room.code


def new_room(spec: TableSpec, now: datetime, seed: str) -> Room:
    for player in () if spec.policy.summons else spec.reserved.values():
        NEW_ROOMS.spend(str(player.pk))
    room = Room.objects.create(
        code=new_code(),
        kind=spec.policy.kind,
        inviter=spec.reserved.get(0) if spec.policy.by_invitation else None,
        rules=asdict(spec.rules),
        turn_seconds=spec.clock,
        bot_level=spec.bot_level,
        secret=spec.proof.secret if spec.proof else SpentOffer.spend(spec.secret) or new_secret(),
        seeds=spec.proof and list(spec.proof.seeds),
        reveal_at=spec.reveal_at,
        starts_at=None if spec.wait is None else now + spec.wait,
        active_at=now,
    )
    taken: list[RoomSeat] = []
    for number, player in spec.reserved.items():
        seats.Approach(room, taken, [], player).sit(number, seed, now, pressed=spec.policy.matched)
    if room.is_waiting and (spec.at_once or spec.position):
        lifecycle.begin(room, now, spec.position)
    return room


def join(
    code: str,
    player: Player,
    now: datetime,
    *,
    number: int | None = None,
    give_up: str = "",
    seed: str = "",
    from_list: bool = False,
    this_table: bool = False,
) -> str:
    """Sit down, in seat `number` if that is free. A list leads only to rooms that are still open.

    Where latecomers are welcome, that is a bot's seat in a running game, or else one for the next,
    or the bench. Returns the table's code, since a link may lead to several, or to one that sleeps.
    A live seat in the same slot is given up only if `give_up` is its room's code, which shows that
    the player was warned. A game that is running there counts as abandoned.
    """
    with seating():
        if not from_list:
            code = _best_table(code, player, now, prefers_it=this_table or number is not None)
        hold(player.pk, code=code)
        approach = seats.approach(player, code)
        room = approach.room
        if room.is_asleep(now) and not from_list:
            lifecycle.wake(room, now)
        elif room.policy.friends and not (approach.people or room.is_playing or room.closed_at):
            lifecycle.to_waiting_room(room, now)  # The result is that of people who have gone.
        if player in approach.people:
            if not (approach.at_once and any(seat.player == player for seat in approach.bench)):
                return code
        elif from_list and not room.policy.strangers:
            raise RoomError(Problem.PRIVATE_AGAIN)
        elif problem := approach.refusal(now):
            raise RoomError(problem)
        else:
            make_way(player, room.policy, give_up, now, link_id=room.link_id)
        approach.sit(number, seed, now, ready=bool(room.game_id and room.starts_at))
        room.revise()
    return code


def _best_table(code: str, player: Player, now: datetime, *, prefers_it: bool) -> str:
    """Of those under one link: their own, or else one with a seat, and then with fewest people."""
    room = Room.objects.filter(Q(is_split=True) | Q(main__isnull=False), code=code).first()
    if room is None or (prefers_it and not room.closed_at):
        return code
    codes = room.tables().filter(closed_at=None).values_list("code", flat=True)

    def drawbacks(one: seats.Approach) -> tuple[object, ...]:
        people = one.people
        return player not in people, bool(one.refusal(now)), not people, not one.free, len(people)

    found = (seats.approach(player, one, lock=False) for one in codes)
    best = min(found, key=drawbacks, default=None)
    return (best.room if best else room.main or room).code


def refusal(code: str, player: Player | None, now: datetime) -> Problem | None:
    """Why they, or without a player anyone at all, could not sit down there. It takes no lock."""
    return seats.approach(player or Player(pk=0), code, lock=False).refusal(now)


class _CooledDownError(Exception):
    """Earned by giving up the old seat. That stands, though the new one is refused."""


@contextmanager
def seating() -> Iterator[None]:
    with transaction.atomic(), suppress(_CooledDownError):
        locks.take(locks.Lock.SEATING)
        yield
        return
    raise RoomError(Problem.COOLING_DOWN)


def make_way(
    player: Player, policy: Policy, give_up: str, now: datetime, *, link_id: int | None = None
) -> None:
    """Between tables under one link, only a running game is worth a warning."""
    cooldowns.refuse_if_barred(policy, player.pk, now)
    if not policy.slot:
        return
    old = Room.objects.filter(seats__player=player, seats__slot=policy.slot).first()
    if old is None:
        return
    next_door, plays = old.link_id == link_id, old.is_played_by(player.pk)
    if (plays or (old.is_waiting and not next_door)) and give_up != old.code:
        raise SeatedElsewhereError(old)
    if next_door:
        unseat(old.code, player.pk, now, Happening.MOVED)
    elif _give_up(old, player, now) and policy.strangers:
        raise _CooledDownError


def _give_up(room: Room, player: Player, now: datetime) -> bool:
    """A game that is running there counts as abandoned. Says whether that earns a cool-down."""
    abandoned = room.game if room.is_played_by(player.pk) else None
    unseat(room.code, player.pk, now)
    if abandoned is None:
        return False
    abandoned.refresh_from_db()  # It may have turned out damaged.
    return cooldowns.strike(player, abandoned, now) is not None


@transaction.atomic
def leave_for_good(code: str, player: Player, now: datetime) -> None:
    hold(player.pk)
    if room := Room.objects.filter(code=code, seats__player=player).first():
        _give_up(room, player, now)


def unseat(code: str, player_id: int, now: datetime, why: Happening = Happening.LEFT) -> None:
    """Take a seat away for good, if they have one there."""
    with suppress(RoomError), editing(code) as room:
        room.seat_of(player_id)
        seats.vacate(room, player_id, why, now)
