"""Why a moderator's act is refused."""

from enum import Enum

from django.utils.translation import gettext_lazy as _


class Conflict(Enum):
    """This moderator may not do it."""

    SELF = _("You cannot act on yourself.")
    MODERATOR = _("You cannot act on another moderator.")
    OWN_TABLE = _("You have a seat at this table, so another moderator must act.")
    TABLEMATE = _("This person is at your table, so another moderator must act.")
    OWN_CLUB = _("You are in this club, so another moderator must act.")
    OWN_TOURNAMENT = _("You have a part in this tournament, so another moderator must act.")
    REPORT = _("This report involves you or a moderator, so someone else must decide it.")


class Obstacle(Enum):
    """Nobody can do it, as things stand."""

    REASON = _("Give a reason of at most 300 characters.")
    DONE = _("That has already been done.")
    CHANGED = _("That has been done, or something has changed, since you opened this page.")
    DELETED = _("This account has been deleted.")
    NO_BIO = _("This person has no bio.")
    NO_LINK = _("A link is only for an active account without a confirmed email.")


class ActRefusedError(Exception):
    def __init__(self, why: Conflict | Obstacle) -> None:
        super().__init__(why.name)
        self.why = why
