"""Tags for pages of lower layers, which may not import moderation."""

from typing import Any

from django import template
from django.utils import timezone

from accounts.models import Player
from accounts.standing import Standing, standing_of
from games.moderation.public import news

register = template.Library()


@register.inclusion_tag("moderation/public/notice.html")
def standing_notice(player: Player) -> dict[str, Any]:
    """What is in force, and whether there is anything else to read."""
    now = timezone.now()
    cases = [case for case in news.cases_of(player, now) if case.matters]
    standing = standing_of(player.pk, now) if cases else Standing()
    # Under a ban, what the lesser sanctions leave open is closed too.
    shown = (standing.ban,) if standing.ban else (standing.mute, standing.cool_down)
    return {
        "in_force": [one for one in shown if one],
        "news": any(case.has_new_answer or not case.in_force for case in cases)
        or news.untold_reports(player).exists(),
    }
