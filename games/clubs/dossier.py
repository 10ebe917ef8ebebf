"""What becomes of a place in a club at a log-in, a download, a deletion and with time."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Final

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.models import Player
from games.clubs import api, places
from games.clubs.board import SEEN_LASTS
from games.clubs.models import Club, Entry, Member, Score
from games.play.streaming import batched

KEPT_FOR: Final = timedelta(days=90)
"""After a club has closed. Its games stay in their players' histories."""


class Clubs:
    def hand_over(self, guest: Player, heir: Player) -> None:
        for place in Member.objects.filter(player=guest):
            with api.editing(place.club_id) as club:
                places.move_place(club, place, heir, timezone.now())
        Club.objects.filter(named_by=guest).update(named_by=heir)
        Club.objects.filter(noted_by=guest).update(noted_by=heir)

    def export(self, player: Player) -> dict[str, Iterable[object]]:
        """Of a club that they are no longer in, its name and note are not theirs to read."""
        own = Member.objects.filter(player=player).select_related("club").order_by("pk")
        scores = Score.objects.annotate(
            club=F("member__club__public_id"),
            game=F("entry__game__public_id"),
            evening=F("entry__evening"),
        )
        shown = ("club", "game", "evening", "points", "won", "opponents", "beaten", "level")
        return {
            "clubs": map(_place, own),
            "club_games": (
                {key: getattr(one, key) for key in shown}
                for place in own
                for one in batched(scores.filter(member=place))
            ),
        }

    def erase(self, player: Player) -> None:
        """Their results stay, without a name, since others' standings rest on them."""
        for place in Member.objects.filter(player=player):
            with api.editing(place.club_id) as club:
                api.end_place(club, place, timezone.now())
                if club.noted_by_id == player.pk:
                    club.note, club.noted_by = "", None
                if club.named_by_id == player.pk:
                    club.named_by = None

    def unneeded(self, guests: QuerySet[Player], now: datetime) -> QuerySet[Player]:
        scored = Exists(Score.objects.filter(member=OuterRef("pk")))
        kept = Member.objects.filter(Q(left_at=None) | Q(removed=True) | scored)
        return guests.exclude(pk__in=kept.values("player"))

    def clean(self, now: datetime, batch: int) -> None:
        Member.objects.filter(seen_at__lte=now - SEEN_LASTS).update(seen_at=None)
        old = Club.objects.filter(closed_at__lte=now - KEPT_FOR)
        if entries := list(Entry.objects.filter(club__in=old).values_list("pk", flat=True)[:batch]):
            Entry.objects.filter(pk__in=entries).delete()
        elif club := old.first():
            club.delete()


def _place(member: Member) -> dict[str, object]:
    club, is_in = member.club, member.left_at is None and member.club.closed_at is None
    return {
        "club": club.public_id,
        "name": club.name if is_in or club.named_by_id == member.player_id else None,
        "note": club.note if club.noted_by_id == member.player_id else None,
        "role": member.role,
        "joined_at": member.joined_at,
        "left_at": member.left_at,
        "removed": member.removed,
        "seen_at": member.seen_at,
    }
