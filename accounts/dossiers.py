"""What higher layers keep about a player. They register here, as lower ones cannot import them."""

from collections.abc import Iterable
from datetime import datetime
from typing import Protocol

from django.db.models import QuerySet

from accounts.models import Player


class Dossier(Protocol):
    def hand_over(self, guest: Player, heir: Player) -> None:
        """The guest has logged in to the heir's account."""

    def export(self, player: Player) -> dict[str, Iterable[object]]:
        """Named lists for "Download all my data"."""

    def erase(self, player: Player) -> None:
        """The player has deleted their account."""

    def unneeded(self, guests: QuerySet[Player], now: datetime) -> QuerySet[Player]:
        """Those of these idle guests who may be cleared away."""

    def clean(self, now: datetime, batch: int) -> None:
        """Drop what has been kept for long enough."""


registered: list[Dossier] = []


def register(dossier: Dossier) -> None:
    registered.append(dossier)
