"""Who is online: who has had any page of the site in view during the last minute.

Servers renew it for their open sockets, and nobody signs off, so it holds through a change of
page, a move to another server and a restart.
"""

from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from typing import Final

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import Player, Presence
from accounts.privacy import Fact, hidden

LASTS: Final = timedelta(minutes=1)


def shown_to(viewer: Player | None, now: datetime) -> QuerySet[Presence]:
    """Without a viewer, what is the same for everyone, and so betrays no block."""
    return Presence.objects.filter(seen_at__gt=now - LASTS).exclude(hidden(Fact.ONLINE, viewer))


def online_among(player_ids: Iterable[int], viewer: Player | None, now: datetime) -> set[int]:
    """Those of these players who are online, and do not keep that from the viewer."""
    return set(shown_to(viewer, now).filter(player__in=player_ids).values_list("player", flat=True))


@transaction.atomic
def renew(player_ids: Collection[int], now: datetime) -> None:
    # Two servers may hold the same people, and to wait for each other's rows could deadlock.
    free = Presence.objects.select_for_update(skip_locked=True).filter(player__in=player_ids)
    if Presence.objects.filter(pk__in=free.values("pk")).update(seen_at=now) < len(player_ids):
        new = Player.objects.filter(pk__in=player_ids, presence=None, deleted_at=None)
        keys = new.order_by("pk").values_list("pk", flat=True)
        rows = [Presence(player_id=key, seen_at=now) for key in keys]
        Presence.objects.bulk_create(rows, ignore_conflicts=True)


class PresenceDossier:
    def hand_over(self, guest: Player, heir: Player) -> None:
        self.erase(guest)  # One person is counted once.

    def export(self, player: Player) -> dict[str, Iterable[object]]:
        return {"online": Presence.objects.filter(player=player).values("seen_at")}

    def erase(self, player: Player) -> None:
        Presence.objects.filter(player=player).delete()

    def unneeded(self, guests: QuerySet[Player], now: datetime) -> QuerySet[Player]:
        return guests.exclude(presence__seen_at__gt=now - LASTS)

    def clean(self, now: datetime, batch: int) -> None:
        Presence.objects.filter(seen_at__lte=now - LASTS).delete()
