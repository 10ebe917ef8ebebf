"""What happens when a game's deadline comes."""

import logging
import random
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import Final

from django.db import transaction

from games import bots
from games.play.lifecycle import DEFAULT_BOT, deal_next_hand
from games.play.models import Game, Mover
from games.play.moves import OnFinish, record_move
from games.play.saving import save
from games.play.snapshots import DamagedLogError, GameSnapshot, lock_game
from games.rules import Move, Refusal

logger = logging.getLogger(__name__)

OUTAGE: Final = timedelta(seconds=3)
"""A deadline that is served this late shows that the server, not the player, was absent."""


def serve_deadline(game_id: int, now: datetime, on_finish: OnFinish | None = None) -> GameSnapshot:
    """Time out, move for a bot or deal, if that is still due at this moment."""
    record = partial(record_move, game_id, now=now, on_finish=on_finish)
    with transaction.atomic():
        game = lock_game(game_id)
        if game.deadline is None or game.deadline > now:
            return game
        turn = game.state.turn
        if turn is None:
            return deal_next_hand(game_id, game.seq, now)
        if game.waits_for_person:
            if now - game.deadline > OUTAGE:
                return save(replace(game, turn_began_at=now), now)
            move = game.state.view(turn).timeout_move()
            return record(game.seq, move, by=Mover.CLOCK).game
    # A bot thinks outside the transaction, so that it holds up no other table.
    return record(game.seq, _bot_move(game, turn), by=Mover.BOT).game


def _bot_move(game: GameSnapshot, seat: int) -> Move:
    view = game.state.view(seat)
    level = game.seats[seat].bot_level or DEFAULT_BOT
    try:
        move = bots.choose(level, view, random.Random(f"{game.public_id}:{game.seq}"))
        verdict = game.state.apply(move)
    except Exception:
        logger.exception("The %s bot failed in game %s at %d", level, game.public_id, game.seq)
        return view.timeout_move()
    if isinstance(verdict, Refusal):
        logger.error("The %s bot broke a rule in game %s at %d", level, game.public_id, game.seq)
        return view.timeout_move()
    return move


def renew_clocks(now: datetime) -> None:
    """After an outage, give every seat that is on the clock its full time again."""
    for game_id in list(Game.objects.filter(deadline__isnull=False).values_list("pk", flat=True)):
        try:
            with transaction.atomic():
                game = lock_game(game_id)
                if game.deadline is not None:
                    save(replace(game, turn_began_at=now, deserted_at=None), now)
        except DamagedLogError:
            logger.exception("A game cannot go on")
