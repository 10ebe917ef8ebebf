"""Pausing a game, and giving it a slower clock."""

from dataclasses import replace
from datetime import datetime
from typing import Final

from django.db import transaction

from games.play.models import Game
from games.play.saving import save
from games.play.snapshots import lock_game

USUAL_SECONDS: Final = 15
RELAXED_SECONDS: Final = 60


def is_brisk(turn_seconds: int | None) -> bool:
    return turn_seconds is not None and turn_seconds < RELAXED_SECONDS


@transaction.atomic
def set_pause(game_id: int, now: datetime, *, paused: bool) -> bool:
    """Whether that changed anything. Whatever was awaited gets its whole time again afterwards."""
    game = lock_game(game_id)
    if game.ending or game.paused == paused:
        return False
    Game.objects.filter(pk=game_id).update(paused=paused, resumed_at=None if paused else now)
    save(replace(game, paused=paused, turn_began_at=now), now)
    return True


@transaction.atomic
def relax(game_id: int, now: datetime) -> bool:
    """From the move that is awaited on. Says whether that changed anything."""
    game = lock_game(game_id)
    if game.ending or not is_brisk(game.turn_seconds):
        return False
    Game.objects.filter(pk=game_id).update(turn_seconds=RELAXED_SECONDS)
    save(replace(game, turn_seconds=RELAXED_SECONDS), now)
    return True
