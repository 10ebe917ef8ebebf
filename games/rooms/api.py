"""The one door to a table: everything that can be done to a room.

Locks are taken in one order: seating, rooms, games, ratings, players. Moves, chat and the rest of
what happens inside one room never wait for the first.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Final

from django.db import connection, transaction
from django.db.models import Q
from django.utils import timezone

from accounts import locks
from accounts.limits import Limit
from accounts.models import Player
from games.conduct import cooldowns
from games.play.attendance import PATIENCE, refresh_seats, set_attendance, withdraw
from games.play.copying import Position
from games.play.lifecycle import DEFAULT_BOT
from games.play.log import DamagedError, read_rules, require_sound
from games.play.models import Attendance, Ending, Game, Seat, new_secret
from games.play.policies import Policy
from games.play.snapshots import lock_game
from games.rooms import lifecycle, seats
from games.rooms.models import Happening, Room, RoomSeat, SpentOffer, new_code
from games.rules import DealProof, Rules
from games.rules.ruleset import TABLE_SIZES
from games.table.problems import Problem, RoomError

NEW_ROOMS: Final = Limit("new-rooms", most=120, seconds=3600)
REMATCH_WAIT: Final = timedelta(seconds=20)


@dataclass(frozen=True, kw_only=True)
class TableSpec:
    policy: Policy
    rules: Rules
    reserved: Mapping[int, Player]
    """By seat. They are seated as the room opens, and bots fill what is free as its game begins."""
    clock: int | None = 15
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
            room.revise()
    except DamagedError as damage:
        lifecycle.set_aside(code, damage, timezone.now())
        raise RoomError(Problem.CLOSED) from None


def open_table(
    spec: TableSpec,
    now: datetime,
    *,
    give_up: str = "",
    seed: str = "",
    rather: Callable[[dict[Room, list[Player]]], Room | None] | None = None,
) -> str:
    """The only way to make a room. Returns its code. `give_up` is as for `join`.

    With `rather`, the spec's one person instead joins the table that it picks. It is offered those
    of its kind and sides that wait to begin and would have them, oldest first, with their people.
    """
    players = list(spec.reserved.values())
    with _seating(players):
        waiting = _waiting_like(spec, players[0]) if rather else []
        if own := next((one.room for one in waiting if one.player in one.people), None):
            return own.code
        for player in players:
            _make_way(player, spec.policy, give_up, now)
        welcoming = {one.room: one for one in waiting if not (one.removed_at or one.refusal(now))}
        if rather and (room := rather({room: one.people for room, one in welcoming.items()})):
            welcoming[room].sit(None, seed, now)
        else:
            room = _new_room(spec, now, seed)
        room.revise()
    return room.code


def _waiting_like(spec: TableSpec, player: Player) -> list[seats.Approach]:
    waiting = Room.objects.filter(kind=spec.policy.kind, starts_at__isnull=False, game=None)
    alike = []
    for one in seats.approach(player, waiting.order_by("starts_at")):
        with suppress(DamagedError):  # Whoever reads that room next sets it aside.
            require_sound(one.room, *one.taken)
            if read_rules(one.room.rules).sides == spec.rules.sides:
                alike.append(one)
    return alike


def _new_room(spec: TableSpec, now: datetime, seed: str) -> Room:
    for player in spec.reserved.values():
        NEW_ROOMS.spend(str(player.pk))
    room = Room.objects.create(
        code=new_code(),
        kind=spec.policy.kind,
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
        seats.Approach(room, player, taken).sit(number, seed, now)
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
) -> None:
    """Sit down, in seat `number` if that is free.

    A live seat in the same slot is given up only if `give_up` is its room's code, which shows that
    the player was warned. A game that is running there counts as abandoned.
    """
    with _seating([player], code):
        (approach,) = seats.approach(player, Room.objects.filter(code=code))
        if player in approach.people:
            return
        if problem := approach.refusal(now):
            raise RoomError(problem)
        _make_way(player, approach.room.policy, give_up, now)
        approach.sit(number, seed, now)
        approach.room.revise()


class _CooledDownError(Exception):
    """Earned by giving up the old seat. That stands, though the new one is refused."""


@contextmanager
def _seating(players: list[Player], code: str = "") -> Iterator[None]:
    with transaction.atomic(), suppress(_CooledDownError):
        hold(*(player.pk for player in players), code=code)
        yield
        return
    raise RoomError(Problem.COOLING_DOWN)


def _make_way(player: Player, policy: Policy, give_up: str, now: datetime) -> None:
    cooldowns.refuse_if_barred(policy, player.pk, now)
    old = Room.objects.filter(seats__player=player, seats__slot=policy.slot).first()
    if old is None:
        return
    if (old.is_waiting or old.is_playing) and give_up != old.code:
        raise SeatedElsewhereError(old)
    if _give_up(old, player, now) and policy.matched:
        raise _CooledDownError


def _give_up(room: Room, player: Player, now: datetime) -> bool:
    """A game that is running there counts as abandoned. Says whether that earns a cool-down."""
    abandoned = room.game if room.is_playing else None
    unseat(room.code, player.pk, now)
    if abandoned is None:
        return False
    abandoned.refresh_from_db()  # It may have turned out damaged.
    return cooldowns.strike(player, abandoned, now) is not None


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
        game = room.game if before_deal and room.policy.stand_ins else None
        if withdrew := game is not None and withdraw(game.pk, player_id, now):
            room.refresh_from_db(fields=["game"])
        if withdrew or not room.is_playing:
            seats.vacate(room, player_id, Happening.LEFT, now)
        elif room.policy.stand_ins:
            assert room.game_id is not None
            set_attendance(room.game_id, player_id, Attendance.LEFT, now)
            seats.pass_on_host(room, player_id, now)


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


def hand_to_bot(code: str, player_id: int, seq: int, now: datetime) -> None:
    """Without a clock, anyone in the game can end the wait for the move after `seq` moves."""
    with editing(code) as room:
        game = lock_game(room.game_id) if room.game_id and room.policy.stand_ins else None
        if game is None or game.seat_of(player_id) is None:
            raise RoomError(Problem.NOT_SEATED)
        if game.seq != seq or game.state.turn is None or not game.waits_for_person:
            raise RoomError(Problem.MOVED_ON)
        if game.turn_seconds is not None or now - game.turn_began_at < PATIENCE:
            raise RoomError(Problem.THEIR_TIME)
        awaited = game.seats[game.state.turn].player_id
        assert awaited is not None
        set_attendance(game.id, awaited, Attendance.AWAY, now)


def show_afresh(player: Player) -> None:
    """Their name or picture has changed. A table that they have left may still show it."""
    open_rooms = Room.objects.filter(closed_at=None)
    shown = {*rooms_of(player), *open_rooms.filter(game__seats__player=player)}
    for code in sorted(room.code for room in shown):
        with suppress(RoomError), editing(code) as room:
            played = Seat.objects.filter(game__room=room).values("player")
            met = Player.objects.filter(Q(pk__in=room.seats.values("player")) | Q(pk__in=played))
            seats.tell_apart(room, [*met.exclude(pk=player.pk), player], timezone.now())
            if room.game_id is not None:
                refresh_seats(room.game_id)


def close(code: str, ending: Ending, now: datetime) -> None:
    with editing(code) as room:
        lifecycle.close(room, ending, now)


def change_setting(code: str, player_id: int, name: str, value: object, now: datetime) -> None:
    with _hosting(code, player_id, now) as room:
        lifecycle.set_up(room, name, value)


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
    with _hosting(code, host_id, now) as room:
        if player_id == host_id or not room.seats.filter(player=player_id).exists():
            raise RoomError(Problem.ALREADY_GONE)
        room.unseat(player_id, Happening.SHOWN_OUT, now)
        room.shut_out(player_id, now)


@contextmanager
def _hosting(code: str, player_id: int, now: datetime) -> Iterator[Room]:
    with editing(code) as room:
        if room.host_id != player_id:
            raise RoomError(Problem.NOT_HOST)
        if not room.is_waiting:
            raise RoomError(Problem.NOT_WAITING)
        room.active_at = now
        yield room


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
        if size and size != room.seats.count():
            raise RoomError(Problem.MOVED_ON)
        cooldowns.refuse_if_barred(room.policy, player_id, now)
        room.hear_from(player_id, now)
        lifecycle.begin(room, now, size=size)


def start_if_due(code: str, now: datetime) -> None:
    with editing(code) as room:
        if room.starts_at is not None and room.starts_at <= now:
            if room.people():
                lifecycle.begin(room, now)
            else:
                lifecycle.close(room, Ending.DESERTED, now)


def ask_rematch(code: str, player_id: int, now: datetime) -> None:
    """A rematch starts once everyone has asked or left, or after a short wait.

    Someone who is offline is waited for too: they may be looking at the replay.
    """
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
        lifecycle.rematch_if_agreed(room, now)


def reopen(code: str, player_id: int, now: datetime) -> None:
    """After a game, the host takes everyone back to the waiting room, to change seats or rules."""
    with editing(code) as room:
        if room.host_id != player_id or not room.policy.by_invitation:
            raise RoomError(Problem.NOT_HOST)
        if room.is_playing:
            raise RoomError(Problem.STILL_PLAYING)
        room.seats.update(wants_rematch=False)
        if room.game_id is not None:
            room.note(Happening.REOPENED, player_id, now)
        room.game, room.starts_at, room.active_at = None, None, now
