"""What becomes of a part in a tournament at a log-in, a download, a deletion and with time."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Final

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Sum
from django.utils import timezone

from accounts.models import Player
from accounts.standing import standing_of
from games.clubs.models import memberships
from games.rooms import api as rooms
from games.rooms.models import Happening
from games.tournaments import api, rounds
from games.tournaments.models import Close, Entrant, Table, Tournament

LAPSES_AFTER: Final = timedelta(days=30)
"""Of waiting for a start or in a pause, with nothing done. One without a round is then kept as
long again."""


class Tournaments:
    def hand_over(self, guest: Player, heir: Player) -> None:
        now = timezone.now()
        for own in Entrant.objects.filter(player=guest):
            with rounds.editing(own.tournament_id, now) as tournament:
                _hand_over(tournament, own, heir, now)
        Tournament.objects.filter(organiser=guest).update(
            organiser=heir, revision=F("revision") + 1
        )
        if ban := standing_of(heir.pk, now).ban:
            api.withdraw(heir.pk, now, for_good=ban.until is None)

    def export(self, player: Player) -> dict[str, Iterable[object]]:
        entered = Entrant.objects.filter(player=player).select_related("tournament", "entry")
        organised = Tournament.objects.filter(organiser=player).order_by("pk")
        return {
            "tournaments": (
                {
                    "code": one.tournament.code,
                    "entered_at": one.entered_at,
                    "left_at": one.left_at,
                    "removed": one.removed,
                    "points": None if one.tenths is None else one.tenths / 10,
                    "podium": one.entry.place if one.entry else None,
                }
                for one in entered.annotate(tenths=Sum("entry__seatings__tenths")).order_by("pk")
            ),
            "tournaments_organised": organised.values("code", "name", "notice", "created_at"),
        }

    def erase(self, player: Player) -> None:
        """Their points stay, without a name, since others' places rest on them."""
        now = timezone.now()
        api.withdraw(player.pk, now, for_good=True)
        Tournament.objects.filter(organiser=player).update(organiser=None)

    def unneeded(self, guests: QuerySet[Player], now: datetime) -> QuerySet[Player]:
        entered = Entrant.objects.filter(Q(entry__isnull=False) | Q(removed=True))
        organised = Tournament.objects.filter(organiser__isnull=False)
        return guests.exclude(pk__in=entered.values("player")).exclude(
            pk__in=organised.values("organiser")
        )

    def clean(self, now: datetime, batch: int) -> None:
        # A club's tournament is out of reach of an organiser who has left the club.
        waiting = Tournament.objects.filter(due_at=None, ended_at=None, club__isnull=False)
        own = memberships().filter(club=OuterRef("club"), player=OuterRef("organiser"))
        for key in waiting.exclude(Exists(own)).values_list("pk", flat=True)[:batch]:
            with rounds.editing(key, now) as tournament:
                api.go_on_alone(tournament, now)
        idle = Tournament.objects.filter(due_at=None, active_at__lte=now - LAPSES_AFTER)
        for key in idle.filter(ended_at=None).values_list("pk", flat=True)[:batch]:
            with rounds.editing(key, now) as tournament:
                rounds.end(tournament, Close.LAPSED, now)
        unplayed = idle.filter(ended_at__isnull=False, rounds=None).values_list("pk", flat=True)
        Tournament.objects.filter(pk__in=list(unplayed[:batch])).delete()


def _hand_over(tournament: Tournament, own: Entrant, heir: Player, now: datetime) -> None:
    """Where both have entered, the account goes on with one entry, and the other has left.

    It is the guest's, unless the account's has been seated, was removed or is worth more.
    """
    heirs = tournament.entrants.filter(player=heir).first()
    if heirs and not _is_settled(heirs) and _worth(heirs) <= _worth(own):
        if not (heirs.left_at or own.removed):
            own.left_at = None
        rounds.take_out(heirs, now)
        heirs.delete()
    elif heirs:
        if not tournament.ended_at:
            rounds.take_out(own, now)
        # The log-in has just given the account the guest's seat too.
        stays_at = Table.objects.filter(seatings__entry=heirs.entry_id or 0, room__isnull=False)
        for room in api.open_rooms(tournament).filter(seats__player=heir):
            if heirs.left_at or not stays_at.filter(room=room).exists():
                rooms.unseat(room.code, heir.pk, now, Happening.ONE_SEAT)
        return
    own.player = heir
    own.save()
    if not tournament.ended_at:
        api.tell_apart(tournament, heir)


def _is_settled(entrant: Entrant) -> bool:
    return entrant.removed or bool(entrant.entry and entrant.entry.seatings.exists())


def _worth(entrant: Entrant) -> tuple[bool, int]:
    """After what is settled comes a pair, then an entry of one, and last having left."""
    return _is_settled(entrant), entrant.entry.entrants.count() if entrant.entry else 0
