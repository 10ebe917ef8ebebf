"""What stands against a player now."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import F, Q, QuerySet

from accounts.models import Sanction, SanctionKind


@dataclass(frozen=True, slots=True)
class Standing:
    """Of each kind, the sanction that lasts longest."""

    ban: Sanction | None = None
    mute: Sanction | None = None
    cool_down: Sanction | None = None
    unseen: Sanction | None = None
    """The latest sanction, of any kind, that the player has not acknowledged."""


def in_force(now: datetime) -> QuerySet[Sanction]:
    return Sanction.objects.filter(Q(until=None) | Q(until__gt=now), lifted_at=None)


def standing_of(player_id: int, now: datetime) -> Standing:
    own = in_force(now).filter(player=player_id).order_by(F("until").asc(nulls_last=True), "pk")
    longest = {sanction.kind: sanction for sanction in own}
    unseen = (s for s in own if s.seen_at is None and s.kind != SanctionKind.COOL_DOWN)
    return Standing(
        ban=longest.get(SanctionKind.BAN),
        mute=longest.get(SanctionKind.MUTE),
        cool_down=longest.get(SanctionKind.COOL_DOWN),
        unseen=max(unseen, key=lambda sanction: sanction.pk, default=None),
    )
