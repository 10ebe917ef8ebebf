"""What happens when a game's deadline comes."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Final, NamedTuple

from django.db import transaction
from django.db.models import Case, F, Value, When

from games.play.bot_turns import move_for_bot, search_for
from games.play.lifecycle import deal_next_hand
from games.play.models import Game, Mover
from games.play.moves import record_move
from games.play.saving import save
from games.play.snapshots import GameSnapshot, lock_game

OUTAGE: Final = timedelta(seconds=3)
"""A deadline that is served this late shows that the server, not the player, was absent."""


class Calm(NamedTuple):
    """The latest stretch of time in which all of the site is known to have worked."""

    since: datetime
    until: datetime


def serve_deadline(
    game_id: int,
    now: datetime,
    *,
    may_search: bool = False,
    calm: Callable[[datetime], Calm] | None = None,
) -> GameSnapshot:
    """Time out, move for a bot or deal, if that is still due at this moment.

    With `may_search`, a turn that needs a search is left due, for the caller to run elsewhere.
    With `calm`, only a turn that the site served from start to end is timed out. One that it
    failed in starts afresh, and one that it cannot vouch for yet is left due.
    """
    with transaction.atomic():
        game = lock_game(game_id)
        if game.deadline is None or game.deadline > now:
            return game
        turn = game.state.turn
        if turn is None:
            return deal_next_hand(game_id, game.seq, now)
        if game.waits_for_person:
            since, until = calm(now) if calm else (game.turn_began_at, now)
            if since > game.turn_began_at or now - game.deadline > OUTAGE:
                return save(replace(game, turn_began_at=now), now)
            if until < game.deadline:
                return game
            move = game.state.view(turn).timeout_move()
            return record_move(game_id, game.seq, move, by=Mover.CLOCK, now=now).game
    # A bot thinks outside the transaction, so that it holds no lock.
    return game if may_search and search_for(game) else move_for_bot(game, now)


def renew_clocks(now: datetime) -> None:
    """After an outage, give every table its whole wait again."""
    Game.objects.filter(deadline__isnull=False).update(
        deadline=Value(now) + (F("deadline") - F("turn_began_at")),
        turn_began_at=now,
        deserted_at=Case(When(deserted_at__isnull=False, then=Value(now))),
        revision=F("revision") + 1,
    )
