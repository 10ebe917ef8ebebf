"""Tournaments on the home page, on a profile and on a club's page, which may not import them."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Final

from django import template
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from accounts.models import Player
from games.clubs.models import Club
from games.table.templatetags.table import listed
from games.table.wording import PLACE_NAMES
from games.tournaments import api
from games.tournaments.models import Close, Entrant, Tournament

register = template.Library()

TONIGHT: Final = timedelta(hours=12)
MOST_PODIUMS: Final = 10
MOST_IN_A_CLUB: Final = 5


@register.filter
def places_name(places: Sequence[int]) -> str:
    """Such as "1st", or a pair's "1st and 3rd"."""
    return listed(str(PLACE_NAMES[place]) for place in places)


@register.inclusion_tag("tournaments/card.html")
def tournament_card(player: Player) -> dict[str, object]:
    now = timezone.now()
    is_on = Q(due_at=None, active_at__gt=now - TONIGHT) | Q(due_at__lt=now + TONIGHT)
    gone = Entrant.objects.filter(player=player, left_at__isnull=False).values("tournament")
    own = api.shown_to(player.pk).filter(is_on, Q(organiser=player) | ~Q(pk__in=gone))
    return {"tournament": own.filter(ended_at=None).order_by("-active_at").first()}


@register.inclusion_tag("tournaments/profile.html")
def podiums(player: Player, viewer: Player | None) -> dict[str, object]:
    """Its code lets people in, and a club's names are its own: neither is for other viewers."""
    viewer_id = viewer.pk if viewer else 0
    opens = Exists(api.shown_to(viewer_id).filter(pk=OuterRef("tournament")))
    placed = Entrant.objects.filter(player=player, removed=False, entry__place__isnull=False)
    latest = placed.select_related("tournament", "entry").order_by("-tournament__ended_at")
    return {"placed": latest.annotate(opens=opens)[:MOST_PODIUMS]}


@register.inclusion_tag("tournaments/club.html")
def club_tournaments(club: Club) -> dict[str, object]:
    own = Tournament.objects.filter(club=club).exclude(ending=Close.MODERATED)
    ended = own.filter(pk__in=own.filter(entries__place=1)).order_by("-ended_at")[:MOST_IN_A_CLUB]
    podium: dict[int, dict[tuple[int | None, int | None], list[str]]] = {
        one.pk: {} for one in ended
    }
    placed = Entrant.objects.filter(tournament__in=list(podium), entry__place__isnull=False)
    for key, place, entry, name in (
        placed.filter(removed=False)
        .order_by("entry__place", "entry", "pk")
        .values_list("tournament", "entry__place", "entry", "player__name")
    ):
        podium[key].setdefault((place, entry), []).append(name)
    return {
        "club": club,
        "open": own.filter(ended_at=None).order_by("-pk")[:MOST_IN_A_CLUB],
        "ended": [(one, podium[one.pk].items()) for one in ended],
    }
