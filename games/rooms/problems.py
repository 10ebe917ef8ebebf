"""Why a room refuses something."""

from enum import Enum

from django.utils.translation import gettext_lazy as _

from games.rooms.models import Room


class Problem(Enum):
    CLOSED = _("This room has closed.")
    FULL = _("Every seat is taken. You can stay and watch.")
    STARTED = _("The game has already started. You can stay and watch.")
    NOT_WAITING = _("That can only be done before a game starts.")
    STILL_PLAYING = _("The game is not over yet.")
    SEAT_TAKEN = _("Someone has just taken that seat.")
    SEAT_EMPTY = _("Nobody else is in that seat.")
    NOT_SEATED = _("You have no seat at this table.")
    NOT_HOST = _("Only the host can do that.")
    REMOVED = _("The host removed you. You can sit down again in a minute.")
    PRACTICE = _("This is someone's practice game. You can stay and watch.")
    BAD_SETTING = _("A room has no such setting.")


class RoomError(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.name)
        self.problem = problem


class SeatedElsewhereError(Exception):
    """Sitting down would give up a live seat, and the player has not agreed to that."""

    def __init__(self, room: Room) -> None:
        super().__init__(room.code)
        self.room = room
