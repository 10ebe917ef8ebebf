"""What happens when a game's deadline comes."""

import logging
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Final

from django.db import transaction

from games.play.bot_turns import move_for_bot, search_for
from games.play.lifecycle import deal_next_hand
from games.play.models import Game, Mover
from games.play.moves import OnFinish, record_move
from games.play.saving import save
from games.play.snapshots import DamagedLogError, GameSnapshot, lock_game

logger = logging.getLogger(__name__)

OUTAGE: Final = timedelta(seconds=3)
"""A deadline that is served this late shows that the server, not the player, was absent."""


def serve_deadline(
    game_id: int, now: datetime, on_finish: OnFinish | None = None, *, may_search: bool = False
) -> GameSnapshot:
    """Time out, move for a bot or deal, if that is still due at this moment.

    With `may_search`, a turn that needs a search is left due, for the caller to run elsewhere.
    """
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
            return record_move(
                game_id, game.seq, move, by=Mover.CLOCK, now=now, on_finish=on_finish
            ).game
    # A bot thinks outside the transaction, so that it holds no lock.
    return game if may_search and search_for(game) else move_for_bot(game, now, on_finish)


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
