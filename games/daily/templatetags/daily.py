"""The daily deal on the home page and on a profile, which may not import it."""

from typing import Any

from django import template
from django.utils import timezone

from accounts.models import Player
from games.daily.attempts import attempts_of
from games.daily.days import day_at
from games.daily.models import MOST_POINTS, Attempt
from games.daily.streaks import streak_of

register = template.Library()


@register.inclusion_tag("daily/tile.html")
def daily_tile(player: Player | None) -> dict[str, Any]:
    own = attempts_of(player, day_at(timezone.now()))
    return {"attempt": own[0] if own else None, "most": MOST_POINTS}


@register.inclusion_tag("daily/profile.html")
def daily_figures(player: Player, viewer: Player | None) -> dict[str, Any]:
    """For a viewer who may see this player's history."""
    today, played = day_at(timezone.now()), Attempt.objects.scored().filter(player=player).count()
    if not played:
        return {}
    both = {one.player_id: one for one in Attempt.objects.of((player, viewer), today) if one.places}
    return {
        "played": played,
        "streak": streak_of(player, today),
        "rival": both[player.pk] if len(both) == 2 else None,
    }
