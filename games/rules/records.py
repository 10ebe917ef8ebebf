"""A game's record, and replaying it through the rules."""

from collections.abc import Iterator
from dataclasses import dataclass

from .dealing import Deal, DealProof
from .game import GameState
from .moves import Move, Reason, Refusal
from .ruleset import Rules


@dataclass(frozen=True, slots=True)
class HandRecord:
    deal: Deal
    moves: tuple[Move, ...] = ()


@dataclass(frozen=True, slots=True)
class Record:
    """One game, finished or not. It is well formed, but its moves may be illegal."""

    rules: Rules
    players: tuple[str, ...]
    hands: tuple[HandRecord, ...] = ()
    proof: DealProof | None = None


@dataclass(frozen=True, slots=True)
class Fault:
    """Where a record breaks the rules. Hands and moves count from 1; move 0 is the deal."""

    hand: int
    move: int
    refusal: Refusal


@dataclass(frozen=True, slots=True)
class Replay:
    """The position after the valid part of a record, and the fault that stopped it, if any."""

    game: GameState
    fault: Fault | None = None


def positions(record: Record) -> Iterator[GameState | Fault]:
    """The position after each deal and each move; a fault, if there is one, comes last."""
    game: GameState | Refusal = GameState(record.rules)
    for hand_number, hand in enumerate(record.hands, 1):
        for move_number, move in enumerate((None, *hand.moves)):
            assert isinstance(game, GameState)
            game = _deal(game, hand.deal, record.proof) if move is None else game.apply(move)
            if isinstance(game, Refusal):
                yield Fault(hand_number, move_number, game)
                return
            yield game


def replay(record: Record) -> Replay:
    game = GameState(record.rules)
    for position in positions(record):
        if isinstance(position, Fault):
            return Replay(game, position)
        game = position
    return Replay(game)


def _deal(game: GameState, deal: Deal, proof: DealProof | None) -> GameState | Refusal:
    dealt = game.deal(deal)
    if proof is None or isinstance(dealt, Refusal) or proof.gives(dealt.hand_number, deal):
        return dealt
    return Refusal(reason=Reason.UNVERIFIED_DEAL)
