"""Why a socket's action was refused."""

from enum import Enum
from typing import NamedTuple

from django.utils import translation
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from accounts.limits import try_again_in
from games.rules import Refusal
from games.table.problems import Problem
from games.table.refusals import explain


class Trouble(Enum):
    MALFORMED = _("The table did not understand that. Reload the page if it happens again.")
    STALE = _("The table had moved on, so that move was not made.")
    TOO_FAST = _("Too many taps at once. Wait a moment.")
    SESSION_ENDED = _("You have logged in or out. Reload the page to go on.")
    NOT_ALONE = _("The next hand is dealt when everyone has had time to read the score.")
    DEALT = _("That hand has already been dealt.")
    SERVER = _("The server could not do that. Nothing was changed; try again.")


class Remark(Enum):
    """What comes with a hint."""

    NOTHING_BEATS = _("Nothing you hold beats this.")
    BOT_WOULD_PASS = _("A bot would pass. Tap the bulb again for your plays.")
    PASS_NOW = _("Pass this time.")


class Wait(NamedTuple):
    problem: Problem
    seconds: int


Cause = Trouble | Remark | Problem | Refusal | Wait


class Notice(NamedTuple):
    reason: str
    text: str


def describe(cause: Cause) -> Notice:
    if isinstance(cause, Refusal):
        return Notice(cause.reason.value, explain(cause))
    if isinstance(cause, Wait):
        reason, text = describe(cause.problem)
        return Notice(reason, f"{text} {try_again_in(cause.seconds)}")
    return Notice(cause.name.lower(), str(cause.value))


def render_notice(cause: Cause, language: str) -> str:
    with translation.override(language):
        return format_html('<p id="notice" data-reason="{}">{}</p>', *describe(cause))
