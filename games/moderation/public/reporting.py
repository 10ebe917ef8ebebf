"""Filing a report."""

from datetime import datetime
from typing import Final

from django.db import transaction

from accounts import locks
from accounts.limits import Limit
from accounts.models import Player
from games.moderation.models import Report
from games.moderation.public.evidence import Setting, copy_chat
from games.rooms.models import LONGEST_TEXT

REPORTS: Final = Limit("reports", most=10, seconds=3600)
REPORTS_FROM_A_NETWORK: Final = Limit("reports-from", most=120, seconds=3600)
MOST_LINES: Final = 200


@transaction.atomic
def file_report(
    reporter: Player, player: Player, complaint: str, details: str, setting: Setting, now: datetime
) -> Report:
    """The same complaint about the same game, while it is open, adds to the first report."""
    # The lock makes a double tap one report.
    locks.take(locks.Lock.REPORTS, reporter.pk)
    report, _ = Report.objects.get_or_create(
        {"hand": setting.hand, "move": setting.move, "created_at": now},
        reporter=reporter,
        player=player,
        complaint=complaint,
        room_id=setting.room_id,
        game_id=setting.game_id,
        closed_at=None,
    )
    since = [line for line in copy_chat(setting, player) if line not in report.chat]
    report.chat = [*report.chat, *since][:MOST_LINES]
    if details not in report.details:
        both = f"{report.details} {details}".strip()
        report.details = both if len(both) <= LONGEST_TEXT else details
    report.save(update_fields=["chat", "details"])
    return report
