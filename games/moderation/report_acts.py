"""Closing reports."""

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import Player, User
from games.moderation import conflicts
from games.moderation.audit import Warrant
from games.moderation.models import Act, Report
from games.moderation.refusals import ActRefusedError, Obstacle


def open_reports(moderator: User | None) -> QuerySet[Report]:
    return conflicts.reports_for(moderator).filter(closed_at=None)


@transaction.atomic
def close_report(warrant: Warrant, report: Report, *, upheld: bool) -> None:
    conflicts.refuse(conflicts.over_report(warrant.moderator, report))
    if not _close(warrant, report, upheld=upheld):
        raise ActRefusedError(Obstacle.DONE)


@transaction.atomic
def close_all(warrant: Warrant, player: Player, *, through: int, upheld: bool) -> None:
    """Close those about a player up to the report `through`; any later one is still unread."""
    reports = open_reports(warrant.moderator).filter(player=player, pk__lte=through)
    for report in reports.select_related("player", "room").order_by("pk"):
        _close(warrant, report, upheld=upheld)


def _close(warrant: Warrant, report: Report, *, upheld: bool) -> bool:
    still_open = Report.objects.filter(pk=report.pk, closed_at=None)
    if not still_open.update(closed_at=warrant.now, upheld=upheld):
        return False
    warrant.log(
        Act.RESOLVE if upheld else Act.DISMISS,
        report.player,
        room_code=report.room.code if report.room else "",
        detail=f"#{report.pk}",
    )
    return True
