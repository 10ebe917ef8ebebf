"""Clearing away guests who never played, and sessions that have expired."""

from datetime import datetime, timedelta
from typing import Final

from django.contrib.sessions.models import Session
from django.db import transaction

from accounts.models import Player

GUESTS_WAIT: Final = timedelta(days=7)
SECONDS: Final = 300
"""Between batches."""
BATCH: Final = 200
"""Moves wait for the same database thread."""


@transaction.atomic
def clean(now: datetime) -> None:
    guests = Player.objects.filter(user=None, deleted_at=None, created_at__lte=now - GUESTS_WAIT)
    idle = guests.filter(seats=None, roomseat=None)
    Player.objects.filter(pk__in=list(idle.values_list("pk", flat=True)[:BATCH])).delete()
    expired = Session.objects.filter(expire_date__lte=now)
    Session.objects.filter(pk__in=list(expired.values_list("pk", flat=True)[:BATCH])).delete()
