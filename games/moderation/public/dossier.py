"""What becomes of reports and appeals at a log-in, a download, a deletion and with time."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Final

from django.db.models import Q, QuerySet

from accounts.models import Player
from games.moderation.dossier import links_of
from games.moderation.models import Appeal, Report
from games.play.streaming import batched

EVIDENCE_KEPT_FOR: Final = timedelta(days=90)
"""After a report is closed."""
_NO_COPIES: Final[dict[str, object]] = {"chat": []} | dict.fromkeys(
    ("name", "bio", "club_name", "club_note", "tournament_name", "tournament_notice"), ""
)


class ReportsAndAppeals:
    def hand_over(self, guest: Player, heir: Player) -> None:
        """Reports about the guest stay theirs: the account may be someone else's."""
        Report.objects.filter(reporter=guest).exclude(player=heir).update(reporter=heir)

    def export(self, player: Player) -> dict[str, Iterable[object]]:
        """Reports about the player would tell who made them, and copies are other people's."""
        made = Report.objects.filter(reporter=player).select_related("player", "game").defer("chat")
        return {
            "appeals": Appeal.objects.filter(sanction__player=player).values(
                "sanction", "text", "created_at", "decided_at", "granted", "answer"
            ),
            "shared_browsers": links_of(player).values("at"),
            "reports": (
                {
                    "about": report.player.name,
                    "complaint": report.complaint,
                    "details": report.details,
                    "game": report.game.public_id if report.game else None,
                    "created_at": report.created_at,
                    "closed_at": report.closed_at,
                    "upheld": report.upheld,
                }
                for report in batched(made)
            ),
        }

    def erase(self, player: Player) -> None:
        Report.objects.filter(reporter=player).update(reporter=None)
        Appeal.objects.filter(sanction__player=player).delete()
        links_of(player).delete()

    def unneeded(self, guests: QuerySet[Player], now: datetime) -> QuerySet[Player]:
        live = Report.objects.filter(Q(closed_at=None) | Q(closed_at__gt=now - EVIDENCE_KEPT_FOR))
        awaited = live.filter(told_at=None, reporter__isnull=False)
        appealing = Appeal.objects.filter(decided_at=None)
        return (
            guests.exclude(pk__in=live.values("player"))
            .exclude(pk__in=awaited.values("reporter"))
            .exclude(pk__in=appealing.values("sanction__player"))
        )

    def clean(self, now: datetime, batch: int) -> None:
        old = Report.objects.filter(closed_at__lte=now - EVIDENCE_KEPT_FOR)
        some = old.exclude(**_NO_COPIES).values_list("pk", flat=True)[:batch]
        Report.objects.filter(pk__in=list(some)).update(**_NO_COPIES)
