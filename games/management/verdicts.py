"""What the commands say about a record, to programs and to people."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, Final

from games.rules import (
    Card,
    Fault,
    GameState,
    MalformedRecordError,
    Phase,
    Reason,
    Record,
    Refusal,
    Rules,
)
from games.rules.cards import RANKS
from games.rules.malformed import printable
from games.rules.scoring import side_scores

_LONGEST_NAME: Final = 24
_MOST_CARDS: Final = 16

_EXPLANATIONS: Final = {
    Reason.GAME_OVER: "the game is already won",
    Reason.UNVERIFIED_DEAL: "the deal does not follow from the record's deal proof",
    Reason.NOT_YOUR_TURN: "seat {turn} is to move",
    Reason.CARDS_NOT_HELD: "not held, or named twice: {cards}",
    Reason.BAD_GIFT: "the gift must be one of {cards}",
    Reason.MUST_LEAD: "the leader may not pass",
    Reason.NOT_A_COMBINATION: "these cards form no combination",
    Reason.NEEDS_THREE_OF_SPADES: "the first play of the game must contain {needed}",
}
_DEALS: Final = {
    2: "a deal is 18 cards for each of the two seats",
    3: "a deal is the 54 cards, as 18, 18 and 18",
    4: "a deal is the 54 cards, as 14, 14, 13 and 13",
}
_WRONG_PHASE: Final[dict[Phase | None, str]] = {
    Phase.EXCHANGE: "the exchange comes first",
    Phase.PLAY: "cards are given only in the exchange",
    Phase.BETWEEN: "the hand is over",
}


def malformed_json(error: MalformedRecordError) -> dict[str, Any]:
    return _not_ok(0, 0, Reason.BAD_RECORD, str(error))


def fault_json(record: Record, fault: Fault) -> dict[str, Any]:
    message = _explain(fault.refusal, record.rules)
    return _not_ok(fault.hand, fault.move, fault.refusal.reason, message)


def standing_json(game: GameState) -> dict[str, Any]:
    return {
        "ok": True,
        "finished": game.phase is Phase.OVER,
        "scores": list(game.scores),
        "target": game.target,
        "winners": list(game.winners),
    }


def fault_text(record: Record, fault: Fault) -> str:
    why = f"{_explain(fault.refusal, record.rules)} ({fault.refusal.reason})"
    if not fault.move:
        return f"hand {fault.hand}, the deal: {why}"
    seat, action, cards = record.hands[fault.hand - 1].moves[fault.move - 1]
    attempt = f"{_names(record)[seat]} (seat {seat}) cannot {action} {_codes(cards)}".rstrip()
    return f"hand {fault.hand}, move {fault.move}: {attempt}: {why}"


def score_sheet(record: Record, game: GameState) -> str:
    names = _names(record)
    rows = [["Hand", *names, ""]]
    for number, result in enumerate(game.results, 1):
        note = f"target rises to {result.target}" if result.raised else ""
        rows.append([str(number), *map(str, result.points), note])
    rows.append(["Total", *map(str, game.scores), ""])
    lines = table(rows)

    def side(seats: Iterable[int]) -> str:
        return " and ".join(names[seat] for seat in seats)

    if game.rules.teams:
        totals = zip(game.rules.sides, side_scores(game.scores, game.rules), strict=True)
        lines += (f"{side(seats)}: {total}" for seats, total in totals)
    if not game.winners:
        waiting = "a deal is next" if game.turn is None else f"{names[game.turn]} is to move"
        outcome = f"Unfinished: {waiting}"
    elif game.rules.is_draw(game.winners):
        level = (side(seats) for seats in game.rules.sides if seats[0] in game.winners)
        outcome = f"A draw, shared by {', '.join(level)}"
    else:
        outcome = f"Won by {side(game.winners)}"
    tense = "was" if game.winners else "is"
    if game.rules.hands:
        lines.append(f"{outcome}; the game {tense} {hands_text(game.rules.hands)}.")
    else:
        lines.append(f"{outcome}; the target {tense} {game.target}.")
    return "\n".join(lines)


def hands_text(count: int) -> str:
    return "1 hand" if count == 1 else f"{count} hands"


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.rjust, row, widths)).rstrip() for row in rows]


def _not_ok(hand: int, move: int, reason: Reason, message: str) -> dict[str, Any]:
    return {"ok": False, "hand": hand, "move": move, "error": reason.value, "message": message}


def _explain(refusal: Refusal, rules: Rules) -> str:
    match refusal:
        case Refusal(reason=Reason.WRONG_PHASE):
            return _WRONG_PHASE[refusal.phase]
        case Refusal(reason=Reason.BAD_DEAL) if refusal.phase:
            return "the previous hand is unfinished"
        case Refusal(reason=Reason.BAD_DEAL) if refusal.cards:
            return f"not dealt exactly once: {_codes(refusal.cards)}"
        case Refusal(reason=Reason.BAD_DEAL):
            return _DEALS[rules.seats]
        case Refusal(reason=Reason.GAME_OVER) if rules.hands:
            return f"the game ended with hand {rules.hands}"
        case Refusal(play=play, pile=pile) if play and pile:
            step = "-".join(RANKS[rank] for rank in refusal.next_step)
            only = f"; of straights, only {step} does" if step else ""
            return f"this {play.kind} does not beat the {pile.kind} {_codes(pile.cards)}{only}"
        case _:
            explanation = _EXPLANATIONS[refusal.reason]
            needed = refusal.needed and refusal.needed.code
            return explanation.format(turn=refusal.turn, cards=_codes(refusal.cards), needed=needed)


def _codes(cards: Sequence[Card]) -> str:
    more = " ..." if len(cards) > _MOST_CARDS else ""
    return " ".join(card.code for card in cards[:_MOST_CARDS]) + more


def _names(record: Record) -> list[str]:
    # Composed accents take one character a column, which keeps the score sheet aligned.
    short = (name.strip()[:_LONGEST_NAME] for name in record.players)
    names = (printable(unicodedata.normalize("NFC", name)) for name in short)
    return [name or f"Seat {seat}" for seat, name in enumerate(names)]
