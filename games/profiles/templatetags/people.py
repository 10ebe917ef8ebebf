"""Tags that show people. The home page uses them, since rooms may not import profiles."""

from typing import Any, Final

from django import template

from accounts.models import Player
from games.profiles import following

register = template.Library()

_RECENT_MATES: Final = 5


@register.inclusion_tag("profiles/company.html")
def company(player: Player) -> dict[str, Any]:
    """Followed players at public tables, and recent table-mates."""
    return {
        "playing": following.at_public_tables(player),
        "mates": following.recent_mates(player, _RECENT_MATES),
        "followed": set(player.follows.values_list("followed", flat=True)),
    }


@register.filter
def signed(number: float) -> str:
    """A whole number with its sign, and none for zero."""
    return f"{round(number):+d}".replace("-", "−") if round(number) else "0"
