"""What happens when a game's deadline comes: a timeout, a bot's move or a deal."""

import logging
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import Final, NamedTuple

from django.db import transaction
from django.db.models import Case, F, Value, When

from games import bots
from games.bots.expert import quick_move
from games.bots.medium import medium_moves
from games.play.lifecycle import DEFAULT_BOT, deal_next_hand
from games.play.models import Game, Mover
from games.play.moves import record_move
from games.play.saving import save
from games.play.snapshots import GameSnapshot, lock_game
from games.rules import Move, Refusal

OUTAGE: Final = timedelta(seconds=3)
"""A deadline that is served this late shows that the server, not the player, was absent."""
logger = logging.getLogger(__name__)

SEARCHING_BOTS: Final = frozenset({"expert"})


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
    waiting = Game.objects.filter(deadline__isnull=False)
    rows = waiting.values_list("pk", "deadline", "turn_began_at")
    unreadable = [pk for pk, *times in rows if None in times]
    waiting.exclude(pk__in=unreadable).update(
        deadline=Value(now) + (F("deadline") - F("turn_began_at")),
        turn_began_at=now,
        deserted_at=Case(When(deserted_at__isnull=False, then=Value(now))),
        revision=F("revision") + 1,
    )


def search_for(game: GameSnapshot) -> Callable[[], Move] | None:
    """The search that the seat to move needs, if it needs one. It carries only that seat's view."""
    seat = game.state.turn
    if seat is None or game.paused or game.seats[seat].bot_level not in SEARCHING_BOTS:
        return None
    view = game.state.view(seat)
    if len(view.legal_moves()) == 1:
        return None
    return partial(bots.choose, game.seats[seat].bot_level, view, _randomness(game))


def thinks_with_others(game: GameSnapshot) -> bool:
    """The turn is that of a bot whose moves are much cheaper to work out many at a time."""
    seat = game.state.turn
    if seat is None or game.waits_for_person:
        return False
    return (game.seats[seat].bot_level or DEFAULT_BOT) == "medium"


def think_together(games: Sequence[GameSnapshot]) -> Sequence[Move | None]:
    """After a failure each thinks alone, so that only the one at fault suffers."""
    try:
        return medium_moves([game.state.view(game.state.turn) for game in games])
    except Exception:
        logger.exception("Bots failed to think together")
        return [None] * len(games)


def move_for_bot(game: GameSnapshot, now: datetime, found: Move | None = None) -> GameSnapshot:
    """Make the move that has been found, or else one that takes no search."""
    return record_move(game.id, game.seq, _checked(game, found), by=Mover.BOT, now=now).game


def _randomness(game: GameSnapshot) -> random.Random:
    return random.Random(f"{game.public_id}:{game.seq}")


def _checked(game: GameSnapshot, found: Move | None) -> Move:
    seat = game.state.turn
    assert seat is not None
    level = game.seats[seat].bot_level or DEFAULT_BOT
    try:
        if found:
            move = found
        elif level in SEARCHING_BOTS:
            move = quick_move(game.state.view(seat))
        else:
            move = bots.choose(level, game.state.view(seat), _randomness(game))
        verdict = game.state.apply(move)
    except Exception:
        logger.exception("A bot failed in game %s at %d", game.public_id, game.seq)
        return game.state.view(seat).timeout_move()
    if isinstance(verdict, Refusal):
        logger.error("A bot broke a rule in game %s at %d", game.public_id, game.seq)
        return game.state.view(seat).timeout_move()
    return move
