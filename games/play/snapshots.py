"""A stored game at one revision, cached in the process and rebuilt from the log on a miss."""

import threading
from collections import OrderedDict
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from operator import attrgetter
from time import monotonic
from typing import Final, NamedTuple

from django.db import transaction
from django.db.models import Value

from games.play import log
from games.play.models import Attendance, Game, Mover, Occupant, Seat, Trial
from games.play.statements import lock_row
from games.rules import DealProof, GameState, Move

_MOST_CACHED: Final = 4096
CACHED_SECONDS: Final = 300
"""Since a game's last change, so that ended ones do not pile up."""
MOST_ABSENCES: Final = 50
TIMED_OUT: Final = "timed-out"


class Joining(NamedTuple):
    """How someone came by a seat in a game that was under way."""

    at: datetime
    after_seq: int
    whose: str
    """The name of its holder before them."""
    former: frozenset[int | None]
    """The players who held it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class SeatSnapshot:
    name: str
    player_id: int | None
    avatar: str
    has_profile: bool
    began_as_guest: bool
    bot_level: str
    attendance: Attendance
    timeouts: int
    joined: Joining | None = None

    @staticmethod
    def of(seat: Seat) -> "SeatSnapshot":
        joined = None
        if seat.joined_at:
            earlier = Seat.objects.filter(game=seat.game_id, number=seat.number, replaced=True)
            before = list(earlier.select_related("player")) or [seat]
            former = frozenset(one.player_id for one in before)
            joined = Joining(seat.joined_at, seat.after_seq, log.seat_name(before[-1]), former)
        return SeatSnapshot(
            name=log.seat_name(seat),
            player_id=seat.player_id,
            avatar=seat.player.avatar if seat.player else "",
            has_profile=seat.player is not None and seat.player.user_id is not None,
            began_as_guest=seat.occupant == Occupant.GUEST,
            bot_level=seat.bot_level,
            attendance=Attendance(seat.attendance),
            timeouts=seat.timeouts,
            joined=joined,
        )

    @property
    def has_owner(self) -> bool:
        """A person holds this seat, though they may be away."""
        return not self.bot_level and self.attendance not in (Attendance.GONE, Attendance.REMOVED)

    @property
    def person_plays(self) -> bool:
        return not self.bot_level and self.attendance is Attendance.PRESENT


class Absence(NamedTuple):
    """A seat's clock ran out, or its person went or came back."""

    at: datetime
    seat: int
    kind: str
    """TIMED_OUT, or the attendance from then on."""


class Branch(NamedTuple):
    """The position of an ended game that a trial plays on from, and the seat that tries."""

    public_id: str
    hand: int
    move: int
    seat: int


@dataclass(frozen=True, slots=True, kw_only=True)
class GameSnapshot:
    id: int
    public_id: str
    rated: bool
    revision: int
    seq: int
    seats: tuple[SeatSnapshot, ...]
    turn_seconds: int | None
    turn_began_at: datetime
    deadline: datetime | None
    deserted_at: datetime | None
    ending: str
    paused: bool = False
    absences: tuple[Absence, ...] = ()
    """The latest, in order."""
    branch: Branch | None = None
    """Only a trial has one."""
    # Kept out of the repr, so that no log line or traceback shows hidden cards.
    state: GameState = field(repr=False)
    proof: DealProof | None = field(repr=False)
    step: Move | None = field(default=None, repr=False, compare=False)
    """The move that leads here from the revision before, if nothing else has changed."""

    def seat_of(self, player_id: int | None) -> int | None:
        """The seat that this player holds; None for everyone else."""
        for number, seat in enumerate(self.seats):
            if player_id is not None and seat.player_id == player_id and seat.has_owner:
                return number
        return None

    def has_seated(self, player_id: int) -> bool:
        """Now or earlier."""
        return any(
            seat.player_id == player_id or (seat.joined and player_id in seat.joined.former)
            for seat in self.seats
        )

    def is_alone(self, player_id: int | None) -> bool:
        """This player is the only person playing."""
        return [seat.player_id for seat in self.seats if seat.person_plays] == [player_id]

    def was_absent(self, number: int) -> bool:
        return any(one.seat == number for one in self.absences)

    def is_new_to(self, number: int) -> bool:
        """The seat's holder has joined in this hand, and has neither moved nor stood aside."""
        joined, hand = self.seats[number].joined, self.state.hand
        if joined is None or hand is None or self.ending or self.was_absent(number):
            return False
        since = len(hand.moves) - (self.seq - joined.after_seq)
        return since >= 0 and all(move.seat != number for move in hand.moves[since:])

    @property
    def waits_for_person(self) -> bool:
        return self.state.turn is not None and self.seats[self.state.turn].person_plays


class _Cached(NamedTuple):
    game: GameSnapshot
    at: float


_cache: OrderedDict[str, _Cached] = OrderedDict()
_cache_lock: Final = threading.Lock()


def lock_game(game_id: int) -> GameSnapshot:
    """The game as it stands, held still until the caller's transaction ends."""
    public_id, revision = lock_row(game_id)
    cached = _cache.get(public_id)
    if cached is not None and cached.game.revision == revision:
        return cached.game
    return remember(_rebuild(Game.objects.select_related("trial__origin").get(pk=game_id)))


def load_game(game: Game) -> GameSnapshot:
    """The game at the row's revision, or a later one."""
    cached = _cache.get(game.public_id)
    if cached is not None and cached.game.revision >= game.revision:
        return cached.game
    with transaction.atomic():
        return lock_game(game.pk)


def remember(game: GameSnapshot) -> GameSnapshot:
    """Cache a snapshot once, and only if, its transaction commits."""
    transaction.on_commit(partial(cache_committed, game))
    return game


def cache_committed(game: GameSnapshot) -> None:
    with _cache_lock:
        cached, now = _cache.pop(game.public_id, None), monotonic()
        if cached is not None and cached.game.revision > game.revision:
            game = cached.game
        _cache[game.public_id] = _Cached(game, now)
        while len(_cache) > _MOST_CACHED or now - next(iter(_cache.values())).at > CACHED_SECONDS:
            _cache.popitem(last=False)


def _rebuild(game: Game) -> GameSnapshot:
    seats = log.seats_of(game)
    log.require_sound(game, *seats)
    record = log.read_log(game, seats)
    if sum(len(hand.moves) for hand in record.hands) != game.seq:
        raise log.DamagedError(f"game {game}: its moves are miscounted")
    state = log.final_state(game, record)
    try:
        snapshot = snapshot_of(game, seats, state, getattr(game, "trial", None))
    except (TypeError, ValueError):
        raise log.DamagedError(f"game {game}: its seats or its proof") from None
    return replace(snapshot, absences=_absences(game, seats))


def _absences(game: Game, seats: list[Seat]) -> tuple[Absence, ...]:
    """Of the latest holders. They are only told, so a row that cannot be read is passed over."""
    came = {seat.number: seat.joined_at for seat in seats}
    late = game.moves.filter(by=Mover.CLOCK).values_list("made_at", "seat", Value(TIMED_OUT))
    went = game.attendance_changes.order_by("pk").values_list("at", "seat", "attendance")
    rows = [Absence(*row) for row in (*late, *went) if row[0] and row[1] in came]
    rows = [row for row in rows if row.at >= (came[row.seat] or row.at)]
    return tuple(sorted(rows, key=attrgetter("at"))[-MOST_ABSENCES:])


def snapshot_of(
    game: Game, seats: list[Seat], state: GameState, trial: Trial | None = None
) -> GameSnapshot:
    return GameSnapshot(
        id=game.pk,
        public_id=game.public_id,
        rated=game.rated,
        revision=game.revision,
        seq=game.seq,
        seats=tuple(map(SeatSnapshot.of, seats)),
        turn_seconds=game.turn_seconds,
        turn_began_at=game.turn_began_at,
        deadline=game.deadline,
        deserted_at=game.deserted_at,
        ending=game.ending,
        paused=game.paused,
        branch=Branch(trial.origin.public_id, trial.hand, trial.move, trial.seat)
        if trial
        else None,
        state=state,
        proof=log.proof_of(game),
    )
