"""Games whose log is copied rather than played at a table: records, and the start of a trial."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from datetime import datetime, timedelta
from itertools import chain, repeat
from typing import Final, NamedTuple

from django.db import transaction

from accounts.models import Player
from games.play import log
from games.play.lifecycle import give_highest_card, new_seat
from games.play.models import Ending, Game, Hand, Move, Occupant, Seat, Trial
from games.play.policies import IMPORTED, Policy
from games.play.saving import save
from games.play.snapshots import GameSnapshot, lock_game
from games.rules import Record
from games.rules.ruleset import RULES_VERSION


class NobodyToMoveError(Exception):
    """The log has no such position, or the hand is over there."""


class Position(NamedTuple):
    """Where a trial plays on from: after `move` moves of `hand`, in `seat`."""

    origin: Game
    hand: int
    move: int
    seat: int
    record: Record
    """The log up to there."""


class Holder(NamedTuple):
    name: str
    bot: str = ""
    """Its level; empty for a person."""
    after: int = 0
    """So many of the game's moves were made before the seat was theirs."""


class Notes(NamedTuple):
    """What a record says beyond the game itself."""

    holders: Sequence[Sequence[Holder]] = ()
    """By seat, in order. Empty where the record's players are people, and held them throughout."""
    movers: Sequence[str] = ()
    """By move: a `Mover`, or empty where it does not say."""
    started_at: datetime | None = None
    times: Sequence[timedelta] = ()
    """By move, since the start. Empty unless every move has one."""


NO_NOTES: Final = Notes()


@transaction.atomic
def store_record(
    record: Record,
    now: datetime,
    *,
    won: bool,
    notes: Notes = NO_NOTES,
    policy: Policy = IMPORTED,
    reveal_at: datetime | None = None,
) -> Game:
    """Keep a record that replays without a fault, as a game that has ended."""
    proof, start = record.proof, notes.started_at or now
    game = Game.objects.create(
        kind=policy.kind,
        rules=asdict(record.rules),
        rules_version=RULES_VERSION,
        has_proof=proof is not None,
        secret=proof.secret if proof else "",
        seeds=list(proof.seeds) if proof else [],
        seq=_length(record),
        started_at=start,
        ended_at=now,
        ending=Ending.WON if won else Ending.UNFINISHED,
        reveal_at=reveal_at,
    )
    lines = notes.holders or [[Holder(name)] for name in record.players]
    Seat.objects.bulk_create(
        Seat(
            game=game,
            number=number,
            name=holder.name,
            occupant=Occupant.BOT if holder.bot else Occupant.GUEST,
            bot_level=holder.bot,
            joined_at=now if place else None,
            after_seq=holder.after,
            replaced=place < len(line) - 1,
        )
        for number, line in enumerate(lines)
        for place, holder in enumerate(line)
    )
    _write_log(game, record, notes.movers, [start + time for time in notes.times], now)
    return game


def position_in(origin: Game, hand: int, move: int, seat: int | None) -> Position:
    """`seat` tries if it has cards there, and otherwise the one to move."""
    if not origin.is_revealed:
        raise ValueError("this game has hidden cards")
    try:
        record = _up_to(log.read_log(origin, log.seats_of(origin)), hand, move)
        reached = log.final_state(origin, record).hand
    except log.DamagedError as damage:
        raise NobodyToMoveError from damage
    if reached is None or reached.turn is None:
        raise NobodyToMoveError
    seat = reached.turn if seat is None or not reached.held[seat] else seat
    return Position(origin, hand, move, seat, record)


@transaction.atomic
def start_trial(
    policy: Policy, position: Position, occupants: Sequence[Player | str], now: datetime
) -> GameSnapshot:
    origin, hand, move, seat, record = position
    game = Game.objects.create(
        kind=policy.kind,
        rules=origin.rules,
        rules_version=origin.rules_version,
        has_proof=False,
        secret="",
        seq=_length(record),
        started_at=now,
        turn_began_at=now,
    )
    Trial.objects.create(game=game, origin=origin, hand=hand, move=move, seat=seat)
    Seat.objects.bulk_create(new_seat(game, number, who) for number, who in enumerate(occupants))
    _write_log(game, record, origin.moves.values_list("by", flat=True), [], now)
    return save(give_highest_card(lock_game(game.pk), now), now)


def _up_to(record: Record, hand: int, move: int) -> Record:
    if not (1 <= hand <= len(record.hands) and 0 <= move <= len(record.hands[hand - 1].moves)):
        raise NobodyToMoveError
    *earlier, last = record.hands[:hand]
    return replace(record, hands=(*earlier, replace(last, moves=last.moves[:move])))


def _length(record: Record) -> int:
    return sum(len(hand.moves) for hand in record.hands)


def _write_log(
    game: Game, record: Record, movers: Iterable[str], times: Iterable[datetime], now: datetime
) -> None:
    """Moves without a time get `now`. A record has none for a deal, so it gets its first move's."""
    hands = list(enumerate(record.hands, 1))
    made = ((number, move) for number, hand in hands for move in hand.moves)
    moves = list(zip(made, chain(movers, repeat("")), chain(times, repeat(now)), strict=False))
    dealt_at = {number: at for (number, _), _, at in reversed(moves)}
    Hand.objects.bulk_create(
        Hand(
            game=game,
            number=number,
            deal=[[card.code for card in sorted(cards)] for cards in hand.deal],
            dealt_at=dealt_at.get(number, now),
        )
        for number, hand in hands
    )
    Move.objects.bulk_create(
        Move(
            game=game,
            seq=seq,
            hand_number=number,
            seat=move.seat,
            action=move.action,
            cards=" ".join(card.code for card in sorted(move.cards)),
            by=by,
            made_at=at,
        )
        for seq, ((number, move), by, at) in enumerate(moves, 1)
    )
