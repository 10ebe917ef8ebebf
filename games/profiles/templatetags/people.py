"""Tags that show people. The home page uses them, since the lobby may not import profiles."""

from typing import Any, Final

from django import template

from accounts.models import Player
from games.profiles import following, history

register = template.Library()

_RECENT_MATES: Final = 5
_LAST_GAMES: Final = 3


@register.inclusion_tag("profiles/company.html")
def company(player: Player) -> dict[str, Any]:
    """Their last games, and for a member the people whom they met there."""
    mates = following.recent_mates(player, _RECENT_MATES) if player.user_id else []
    return {
        "games": history.latest(player, _LAST_GAMES),
        "mates": mates,
        "followed": mates and set(player.follows.values_list("followed", flat=True)),
    }


@register.filter
def signed(number: float) -> str:
    """A whole number with its sign, and none for zero."""
    return f"{round(number):+d}".replace("-", "−") if round(number) else "0"
