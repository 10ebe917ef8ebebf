"""The players' side of moderation in a few words."""

from datetime import timedelta

from django.utils import timezone

from accounts.handles import handle_of
from accounts.models import Sanction
from games.moderation.models import Report


def sanction(player, kind, hours=None, **columns):
    now = timezone.now()
    until = now + timedelta(hours=hours) if hours else None
    columns = {"reason": "Called <b>names</b>", "given_at": now, "until": until} | columns
    return Sanction.objects.create(player=player, kind=kind, **columns)


def report_by(reporter, player, **columns):
    columns = {"complaint": "insult", "created_at": timezone.now()} | columns
    return Report.objects.create(reporter=reporter, player=player, **columns)


def report_path(player, query=""):
    return f"/report/{handle_of(player.pk)}/{query}"
