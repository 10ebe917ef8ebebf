"""Whom a sanction keeps from a seat."""

from datetime import datetime

from accounts.standing import standing_of
from games.play.models import GameKind
from games.rooms.problems import Problem, RoomError


def bar_to(kind: str, player_id: int, now: datetime) -> Problem | None:
    """What keeps this player from a new game of this kind."""
    standing = standing_of(player_id, now)
    if standing.ban:
        return Problem.BANNED
    return Problem.COOLING_DOWN if standing.cool_down and kind == GameKind.QUICK else None


def refuse_if_barred(kind: str, player_id: int, now: datetime) -> None:
    if problem := bar_to(kind, player_id, now):
        raise RoomError(problem)
