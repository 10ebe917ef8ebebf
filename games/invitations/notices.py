"""The one invitation that a player is shown, on whatever page they are."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q

from games.invitations import validity
from games.play.lengths import usual_minutes
from games.play.log import DamagedError, read_rules
from games.rules import Rules
from games.table import fragments


class Notice(NamedTuple):
    """It holds no room code, which is given only by accepting."""

    id: int
    sender: str
    rules: Rules
    under_way: bool


def waiting_for(player_ids: Iterable[int], now: datetime) -> dict[int, Notice]:
    """Each player's oldest, so that no notice changes under a finger."""
    return waiting(Q(recipient__in=player_ids), now)


def waiting(recipients: Q, now: datetime) -> dict[int, Notice]:
    # Nearly always there is none, and this statement is far cheaper to build than the next.
    ids = list(validity.standing().filter(recipients).values_list("pk", flat=True))
    if not ids:
        return {}
    shown = validity.shown(now).filter(pk__in=ids).select_related("sender", "room__game")
    notices: dict[int, Notice] = {}
    for one in shown.order_by("-pk"):
        room = one.room
        with suppress(DamagedError):  # Whoever reads that room next sets it aside.
            rules = read_rules((room.game or room).rules)
            notices[one.recipient_id] = Notice(one.pk, one.sender.name, rules, room.is_playing)
    return notices


def region(notice: Notice | None) -> fragments.Region:
    minutes = usual_minutes(notice.rules) if notice else None
    return fragments.region("invitations/notice.html", notice=notice, minutes=minutes)


def render(notice: Notice | None, language: str) -> str:
    """`#invitation`, hidden without a notice. Its buttons borrow the form `#invitations`."""
    return fragments.render(region(notice), language)
