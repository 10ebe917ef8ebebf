"""A stored log, read as far as it can be read."""

from collections import defaultdict
from datetime import datetime
from typing import Final, NamedTuple

from games import rules
from games.play.models import Game

UNREADABLE: Final = "unreadable"
MISSING: Final = "missing"


class Damage(NamedTuple):
    """Where a log stops making sense. Hands count from 1, and move 0 is the deal."""

    hand: int
    move: int
    cause: str
    """UNREADABLE, MISSING, or the rules' reason for refusing."""


class LoggedMove(NamedTuple):
    move: rules.Move
    by: str
    seconds: float | None
    """Since the move before it, or the deal."""


class LoggedHand(NamedTuple):
    deal: rules.Deal
    moves: list[LoggedMove]


class Log(NamedTuple):
    rules: rules.Rules
    hands: list[LoggedHand]
    damage: Damage | None


def read_until_damage(game: Game) -> Log:
    """Every row before the first that is lost or does not parse. Moves are not judged here."""
    try:
        switches = _parse_rules(game.rules)
    except rules.MalformedRecordError:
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
        hands.append(LoggedHand(deal, moves))
        since = hand.dealt_at
        for seq, seat, action, cards, by, made_at in rows.pop(number, ()):
            read += 1
            if seq != read:
                return Damage(number, len(moves) + 1, MISSING)
            try:
                move = rules.Move(seat, rules.Action(action), rules.parse_cards(cards))
            except (AttributeError, TypeError, ValueError):
                return Damage(number, len(moves) + 1, UNREADABLE)
            moves.append(LoggedMove(move, by, _seconds(since, made_at)))
            since = made_at
    if rows or not hands:
        return Damage(len(hands) + 1, 0, MISSING)
    if read < game.seq:
        return Damage(len(hands), len(hands[-1].moves) + 1, MISSING)
    return None


def _parse_rules(switches: object) -> rules.Rules:
    """Checked as a record's are, since `Rules` itself takes any value."""
    blank = rules.write_record(rules.Record(rules.STANDARD, ("a", "b", "c", "d")))
    return rules.read_record(blank | {"rules": switches}).rules


def _seconds(since: datetime | None, until: datetime | None) -> float | None:
    # SQLite gives None for a time that does not parse.
    if since is None or until is None or until <= since:
        return None
    return (until - since).total_seconds()
