"""Reading a stored game's log: as far as it goes, as a record, and as JSON."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from typing import Any, Final, NamedTuple

from django.db.models import F, IntegerField, Model, QuerySet

from accounts.models import Player
from games import rules
from games.play.holders import Holders
from games.play.models import Game, Mover, Seat
from games.play.streaming import batched
from games.rules import record_json

logger = logging.getLogger(__name__)

UNREADABLE: Final = "unreadable"
MISSING: Final = "missing"


class DamagedError(Exception):
    """Stored rows that make no game."""

    safe_to_log = True  # Its message names no card.


class Damage(NamedTuple):
    """Where a log stops making sense. Hands count from 1, and move 0 is the deal."""

    hand: int
    move: int
    cause: str
    """UNREADABLE, MISSING, or the rules' reason for refusing."""

    def error(self, game: Game) -> DamagedError:
        return DamagedError(f"game {game}, hand {self.hand}, move {self.move}: {self.cause}")


class LoggedMove(NamedTuple):
    move: rules.Move
    by: str
    made_at: datetime | None
    """SQLite gives None for a time that does not parse."""


class LoggedHand(NamedTuple):
    deal: rules.Deal
    dealt_at: datetime | None
    moves: list[LoggedMove]


class Log(NamedTuple):
    rules: rules.Rules
    hands: list[LoggedHand]
    damage: Damage | None


def require_sound(*rows: Model) -> None:
    """SQLite keeps text where a number belongs, and a time that does not parse is read as None."""
    for row in rows:
        for field in row._meta.fields:
            value = getattr(row, field.attname)
            wrong = isinstance(field, IntegerField) and not isinstance(value, int | None)
            if wrong or (value is None and not field.null):
                raise DamagedError(f"{row._meta.label} {row.pk}: its {field.name} cannot be read")


def seats_of(game: Game) -> list[Seat]:
    """Each seat's latest holder."""
    return list(game.seats.filter(replaced=False).select_related("player"))


def holders_of(game: Game) -> Holders:
    """For crediting moves, so it must be known when each latecomer came."""
    holders = Holders.of(game)
    require_sound(*holders.latecomers)
    return holders


def seat_name(seat: Seat) -> str:
    return seat.player.shown_name if seat.player else seat.name


def proof_of(game: Game) -> rules.DealProof | None:
    if not game.has_proof:
        return None
    return rules.DealProof(secret=game.secret, seeds=tuple(game.seeds))


def read_rules(switches: object) -> rules.Rules:
    try:
        return record_json.read_rules(switches)
    except rules.MalformedRecordError:
        raise DamagedError("the rules cannot be read") from None


def read_until_damage(game: Game) -> Log:
    """Every row before the first that is lost or does not parse. Moves are not judged here."""
    try:
        switches = read_rules(game.rules)
    except DamagedError:
        return Log(rules.STANDARD, [], Damage(1, 0, UNREADABLE))
    hands: list[LoggedHand] = []
    return Log(switches, hands, _read_into(hands, game))


def _read_into(hands: list[LoggedHand], game: Game) -> Damage | None:
    rows = defaultdict(list)
    columns = ("hand_number", "seq", "seat", "action", "cards", "by", "made_at")
    for hand_number, *row in game.moves.values_list(*columns):
        rows[hand_number].append(row)

    read = 0
    for number, hand in enumerate(game.hands.all(), 1):
        if hand.number != number:
            return Damage(number, 0, MISSING)
        try:
            deal = tuple(tuple(map(rules.Card.parse, codes)) for codes in hand.deal)
        except (AttributeError, TypeError, ValueError):
            return Damage(number, 0, UNREADABLE)
        moves: list[LoggedMove] = []
        hands.append(LoggedHand(deal, hand.dealt_at, moves))
        for seq, seat, action, cards, by, made_at in rows.pop(number, ()):
            read += 1
            if seq != read:
                return Damage(number, len(moves) + 1, MISSING)
            try:
                moves.append(LoggedMove(_move(seat, action, cards), by, made_at))
            except (AttributeError, TypeError, ValueError):
                return Damage(number, len(moves) + 1, UNREADABLE)
    if rows or not hands:
        return Damage(len(hands) + 1, 0, MISSING)
    if read < game.seq:
        return Damage(len(hands), len(hands[-1].moves) + 1, MISSING)
    return None


@lru_cache(maxsize=2048)
def _move(seat: int, action: str, cards: str) -> rules.Move:
    return rules.Move(seat, rules.Action(action), rules.parse_cards(cards))


def read_log(game: Game, seats: list[Seat]) -> rules.Record:
    """The whole log, hidden cards included."""
    return _record(game, seats, read_until_damage(game))


def _record(game: Game, seats: list[Seat], log: Log) -> rules.Record:
    if log.damage:
        raise log.damage.error(game)
    if len(seats) != log.rules.seats:
        raise DamagedError(f"game {game}: a seat is missing")
    hands = (rules.HandRecord(h.deal, tuple(one.move for one in h.moves)) for h in log.hands)
    return rules.Record(log.rules, tuple(str(seat_name(seat)) for seat in seats), tuple(hands))


def final_state(game: Game, record: rules.Record) -> rules.GameState:
    replayed = rules.replay(record)
    if fault := replayed.fault:
        raise Damage(fault.hand, fault.move, fault.refusal.reason.value).error(game)
    return replayed.game


def export_record(game: Game, reader: Player | None = None) -> dict[str, Any]:
    """A revealed game as JSON, with the proof of its deals, and who made each move and when."""
    if not game.is_revealed_to(reader):
        raise ValueError("this game has hidden cards")
    holders = holders_of(game)
    seats, log = holders.latest, read_until_damage(game)
    data = rules.write_record(replace(_record(game, seats, log), proof=proof_of(game)))
    data |= {"id": game.public_id, "kind": game.policy.passes_for or game.kind}
    # An import whose record had no times has every move at the moment of importing.
    here, logged = game.policy.played_here, [one for hand in log.hands for one in hand.moves]
    timed = here or any(one.made_at != game.ended_at for one in logged)
    # Imports of earlier versions have "player" on every move, whoever made it.
    named = timed or any(one.by != Mover.PLAYER for one in logged)
    for written, hand in zip(data["hands"], log.hands, strict=True):
        for move, (_, by, made_at) in zip(written["moves"], hand.moves, strict=True):
            if named and by:
                move["by"] = by
            if timed and made_at:
                move["ms"] = round((made_at - game.started_at).total_seconds() * 1000)
    if here or game.started_at != game.ended_at:
        data["started_at"] = game.started_at.isoformat(timespec="seconds")
    if here:
        data["ending"] = game.ending
    if here or any(seat.bot_level for seat in seats):
        data["bots"] = [seat.bot_level or None for seat in seats]
    if holders.latecomers:
        data["holders"] = [list(map(_holder, holders.in_seat(seat.number))) for seat in seats]
    return data


def _holder(seat: Seat) -> dict[str, Any]:
    written = {"name": str(seat_name(seat)), "after": seat.after_seq}
    return written | {"bot": seat.bot_level} if seat.bot_level else written


def export_records(games: QuerySet[Game], reader: Player) -> Iterator[dict[str, Any]]:
    """Of those among them that the reader played, and that can be read."""
    own = games.filter(seats__player=reader).annotate(along_seats=F("seats__game"))
    for game in batched(own, "along_seats"):
        try:
            yield export_record(game, reader)
        except DamagedError as damage:
            logger.error("Left out of a download: %s", damage)
