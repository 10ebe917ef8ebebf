"""A bot's turn at a stored game."""

import logging
import random
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Final

from games import bots
from games.play.lifecycle import DEFAULT_BOT
from games.play.models import Mover
from games.play.moves import record_move
from games.play.snapshots import GameSnapshot
from games.rules import Move, Refusal

logger = logging.getLogger(__name__)

SEARCHING_BOTS: Final = frozenset({"expert"})


def search_for(game: GameSnapshot) -> Callable[[], Move] | None:
    """The search that the seat to move needs, if it needs one. It carries only that seat's view."""
    seat = game.state.turn
    if seat is None or game.seats[seat].bot_level not in SEARCHING_BOTS:
        return None
    view = game.state.view(seat)
    if len(view.legal_moves()) == 1:
        return None
    return partial(bots.choose, game.seats[seat].bot_level, view, _randomness(game))


def move_for_bot(game: GameSnapshot, now: datetime, found: Move | None = None) -> GameSnapshot:
    """Make the move that a search has found, or else one that takes no search."""
    move = _checked(game, found)
    return record_move(game.id, game.seq, move, by=Mover.BOT, now=now).game


def _randomness(game: GameSnapshot) -> random.Random:
    return random.Random(f"{game.public_id}:{game.seq}")


def _checked(game: GameSnapshot, found: Move | None) -> Move:
    seat = game.state.turn
    assert seat is not None
    view = game.state.view(seat)
    level = game.seats[seat].bot_level
    if not level or level in SEARCHING_BOTS:
        level = DEFAULT_BOT
    try:
        move = found or bots.choose(level, view, _randomness(game))
        verdict = game.state.apply(move)
    except Exception:
        logger.exception("A bot failed in game %s at %d", game.public_id, game.seq)
        return view.timeout_move()
    if isinstance(verdict, Refusal):
        logger.error("A bot broke a rule in game %s at %d", game.public_id, game.seq)
        return view.timeout_move()
    return move
