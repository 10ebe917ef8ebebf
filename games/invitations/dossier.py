"""What becomes of invitations at a log-in, a download, a deletion and with time."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Final

from django.db.models import F, Q, QuerySet

from accounts.models import Player
from games.invitations import validity
from games.invitations.models import Invitation
from games.table.broadcast import announce_player

KEPT_FOR: Final = timedelta(days=1)
"""After an invitation is over."""


class Invitations:
    def hand_over(self, guest: Player, heir: Player) -> None:
        for one in _of(guest):
            sender, recipient = (
                heir.pk if pk == guest.pk else pk for pk in (one.sender_id, one.recipient_id)
            )
            twin = validity.standing().filter(room=one.room_id, sender=sender, recipient=recipient)
            if sender == recipient or (one.ended_at is None and twin.exists()):
                one.delete()
            else:
                Invitation.objects.filter(pk=one.pk).update(sender=sender, recipient=recipient)
            announce_player(recipient)

    def export(self, player: Player) -> dict[str, Iterable[object]]:
        """Neither side learns more than they were shown."""
        own = Invitation.objects.order_by("pk")
        sent = own.filter(sender=player).values("sent_at", to=F("recipient__name"))
        shown = own.filter(Q(withheld=False) | Q(declined_at__isnull=False), recipient=player)
        received = shown.values("sent_at", "declined_at", by=F("sender__name"))
        return {"invitations_sent": sent, "invitations_received": received}

    def erase(self, player: Player) -> None:
        for recipient in _of(player).filter(ended_at=None).values_list("recipient", flat=True):
            announce_player(recipient)
        _of(player).delete()

    def unneeded(self, guests: QuerySet[Player], now: datetime) -> QuerySet[Player]:
        """An invitation keeps no guest: those who have one have played, or have a seat."""
        return guests

    def clean(self, now: datetime, batch: int) -> None:
        old = Invitation.objects.filter(ended_at__lte=now - KEPT_FOR)
        # Nothing points at an invitation, so this is one statement however many they are.
        old.delete()


def _of(player: Player) -> QuerySet[Invitation]:
    return Invitation.objects.filter(Q(sender=player) | Q(recipient=player))
