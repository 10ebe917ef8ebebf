"""Why a room refuses something."""

from enum import Enum

from django.utils.translation import gettext_lazy as _


class Problem(Enum):
    CLOSED = _("This room has closed.")
    FULL = _("Every seat is taken. You can stay and watch.")
    STARTED = _("The game has already started. You can stay and watch.")
    NO_SEAT = _("No seat is left for you at this table. You can watch, or press Play for another.")
    SEAT_GONE = _("That table has no seat for you any more.")
    PRIVATE_AGAIN = _("That table is no longer open to everyone.")
    NOT_WAITING = _("That can only be done before a game starts.")
    STILL_PLAYING = _("The game is not over yet.")
    PAUSED = _("The game is paused.")
    TOO_FEW = _("A second table takes three people who are free to play.")
    TOO_MANY_TO_OPEN = _("A room with a bench or a second table stays private.")
    MEMBERS_ONLY = _("Only a club’s own people can sit at its table. Send them its link.")
    SEAT_TAKEN = _("Someone has just taken that seat.")
    ALREADY_GONE = _("They are no longer at the table.")
    UNDER_WAY = _("The game has already started.")
    MOVED_ON = _("The table had moved on, so that was not done.")
    THEIR_TIME = _("They still have time to move.")
    NOT_SEATED = _("You have no seat at this table.")
    NO_HINTS = _("Everyone gets these cards, so there are no hints.")
    NOT_HOST = _("Only the host can do that.")
    REMOVED = _("The host removed you. You can sit down again in a minute.")
    SHUT_OUT = _("The host removed you, so you cannot read or write this room’s chat.")
    NOT_LET_IN = _("To join this room’s chat, sit down or ask the host to let you in.")
    HAS_SAT_DOWN = _("They have just taken a seat.")
    RESERVED = _("The seats at this table are reserved. You can stay and watch.")
    BAD_SETTING = _("A room has no such setting.")
    LOCKED = _("A moderator has locked this room.")
    EXPELLED = _("A moderator removed you from this room.")
    BANNED = _("You are banned, so you can only watch.")
    COOLING_DOWN = _("The Play button is paused for you, because you left several games.")
    NAME_FROZEN = _("You cannot change your name or bio while you are muted.")
    MUTED = _("A moderator has muted you.")
    NAMELESS = _("Choose a name to chat.")
    PHRASES_FOR_GUESTS = _("Sign up to type messages at public tables.")
    PHRASES_IN_HAND = _("In rated 2 vs 2 you can type between hands.")
    CHAT_TOO_LONG = _("A message has at most 300 characters.")
    CHAT_EMPTY = _("Type something first.")
    CHAT_TOO_FAST = _("You are chatting too fast.")
    NOBODY = _("There is no such player.")
    AVOIDS_TOO_MANY = _("You can mute or block at most 500 people.")


class RoomError(Exception):
    def __init__(self, problem: Problem, wait: int = 0) -> None:
        super().__init__(problem.name)
        self.problem, self.wait = problem, wait
