"""A stored game's log as a record that the rules can replay."""

from collections import defaultdict
from functools import lru_cache
from typing import Any

from games import rules
from games.play.models import Game, GameKind, Seat


def seats_of(game: Game) -> list[Seat]:
    return list(game.seats.select_related("player"))


def seat_name(seat: Seat) -> str:
    return seat.player.shown_name if seat.player else seat.name


def proof_of(game: Game) -> rules.DealProof | None:
    if not game.has_proof:
        return None
    return rules.DealProof(secret=game.secret, seeds=tuple(game.seeds))


def read_log(game: Game, seats: list[Seat]) -> rules.Record:
    """The whole log, hidden cards included."""
    moves: dict[int, list[rules.Move]] = defaultdict(list)
    rows = game.moves.values_list("hand_number", "seat", "action", "cards")
    for hand_number, seat, action, cards in rows:
        moves[hand_number].append(_move(seat, action, cards))
    hands = tuple(
        rules.HandRecord(
            tuple(tuple(map(rules.Card.parse, codes)) for codes in hand.deal),
            tuple(moves[hand.number]),
        )
        for hand in game.hands.all()
    )
    return rules.Record(
        rules.Rules(**game.rules), tuple(str(seat_name(seat)) for seat in seats), hands
    )


@lru_cache(maxsize=2048)
def _move(seat: int, action: str, cards: str) -> rules.Move:
    return rules.Move(seat, rules.Action(action), rules.parse_cards(cards))


def export_record(game: Game) -> dict[str, Any]:
    """An ended game as JSON, with the proof of its deals, and who made each move and when."""
    if game.ended_at is None:
        raise ValueError("a game in progress has no public record")
    seats = seats_of(game)
    log = read_log(game, seats)
    data = rules.write_record(rules.Record(log.rules, log.players, log.hands, proof_of(game)))
    if game.kind == GameKind.IMPORTED:
        # The site knows neither who made these moves nor when.
        return {**data, "id": game.public_id, "kind": game.kind}
    written = (move for hand in data["hands"] for move in hand["moves"])
    for move, (by, made_at) in zip(written, game.moves.values_list("by", "made_at"), strict=True):
        move.update(by=by, ms=round((made_at - game.started_at).total_seconds() * 1000))
    return {
        **data,
        "id": game.public_id,
        "kind": game.kind,
        "started_at": game.started_at.isoformat(timespec="seconds"),
        "ending": game.ending,
        "bots": [seat.bot_level or None for seat in seats],
    }
