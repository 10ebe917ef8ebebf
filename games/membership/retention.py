"""Clearing away what has been kept for long enough: chat, guests who never played, sessions."""

from datetime import datetime, timedelta
from functools import partial
from typing import Any, Final

from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Q, QuerySet

from accounts import dossiers, locks
from accounts.models import Player, Sanction, SanctionKind, Strike
from accounts.standing import in_force
from games.chat.messages import KEPT_FOR as CHAT_KEPT_FOR
from games.conduct.cooldowns import REMEMBERED_FOR
from games.play import chores
from games.rooms.models import ChatMessage, Watcher

GUESTS_WAIT: Final = timedelta(days=7)
SANCTIONS_MATTER: Final = timedelta(days=365)
"""To a moderator who weighs the next offence."""
BATCH: Final = 200
"""Moves wait for the same database thread."""
CHAT_BATCH: Final = 10_000
"""Nothing points at a message, so this is one statement."""


@chores.every(seconds=300)
@transaction.atomic
def clean(now: datetime) -> None:
    # No guest sits down while being deleted, and servers clean one at a time.
    locks.take(locks.Lock.SEATING)
    old_chat = ChatMessage.objects.filter(sent_at__lte=now - CHAT_KEPT_FOR)
    ChatMessage.objects.filter(pk__in=old_chat.values("pk")[:CHAT_BATCH]).delete()
    _delete_some(Strike.objects.filter(at__lte=now - REMEMBERED_FOR))
    _delete_some(Session.objects.filter(expire_date__lte=now))
    for dossier in dossiers.registered:
        chores.attempt(f"Cleaning {type(dossier).__name__}", partial(dossier.clean, now, BATCH))
    chores.attempt("Cleaning guests", lambda: _delete_some(_unneeded_guests(now)))


def _unneeded_guests(now: datetime) -> QuerySet[Player]:
    guests = Player.objects.filter(user=None, deleted_at=None, created_at__lte=now - GUESTS_WAIT)
    binding = in_force(now).filter(kind__in=(SanctionKind.BAN, SanctionKind.MUTE))
    recent = Sanction.objects.filter(given_at__gt=now - SANCTIONS_MATTER)
    idle = guests.filter(seats=None, roomseat=None).exclude(
        Q(pk__in=binding.values("player"))
        | Q(pk__in=recent.values("player"))
        | Q(pk__in=Watcher.objects.filter(player__isnull=False).values("player"))
        | Q(pk__in=ChatMessage.objects.filter(player__isnull=False).values("player"))
    )
    for dossier in dossiers.registered:
        idle = dossier.unneeded(idle, now)
    return idle


def _delete_some(rows: QuerySet[Any]) -> None:
    """One row that will not go keeps no other."""
    keys, every = list(rows.values_list("pk", flat=True)[:BATCH]), rows.model.objects
    what = f"Deleting an old {rows.model._meta.verbose_name}"
    if keys and not chores.attempt(what, every.filter(pk__in=keys).delete):
        for key in keys:
            chores.attempt(what, every.filter(pk=key).delete)
