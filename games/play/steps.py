"""A committed move as one server tells another, which then needs no query to show it."""

from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from games.play.snapshots import GameSnapshot, cache_committed
from games.rules import Action, GameState, Move, parse_cards


class Step(NamedTuple):
    """Of plain values, so that it can travel."""

    game: str
    revision: int
    seat: int
    action: str
    cards: str
    made_at: str
    deadline: str | None


def step_to(game: GameSnapshot) -> Step | None:
    """None if more than a move has led to this revision."""
    if game.step is None:
        return None
    return Step(
        game.public_id,
        game.revision,
        game.step.seat,
        game.step.action.value,
        " ".join(card.code for card in game.step.cards),
        game.turn_began_at.isoformat(),
        game.deadline.isoformat() if game.deadline else None,
    )


def take_step(game: GameSnapshot, step: Step) -> GameSnapshot | None:
    """The game at the step's revision or later; None if only the database can tell."""
    if game.public_id != step.game or game.revision < step.revision - 1:
        return None
    if game.revision >= step.revision:
        return game
    state = game.state.apply(Move(step.seat, Action(step.action), parse_cards(step.cards)))
    if not isinstance(state, GameState):
        return None
    game = replace(
        game,
        revision=step.revision,
        seq=game.seq + 1,
        state=state,
        turn_began_at=datetime.fromisoformat(step.made_at),
        deadline=datetime.fromisoformat(step.deadline) if step.deadline else None,
        step=None,
    )
    cache_committed(game)
    return game
