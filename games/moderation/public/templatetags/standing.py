"""Tags for pages of lower layers, which may not import moderation."""

from datetime import UTC, datetime, timedelta
from typing import Any

from babel.dates import format_date, format_timedelta
from django import template
from django.utils import timezone, translation
from django.utils.html import format_html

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


@register.filter
def moment(when: datetime) -> str:
    """The server does not know the reader's time zone, so it names its own."""
    utc = when.astimezone(UTC)
    day = format_date(utc, "d MMM y", locale=translation.get_language())
    return format_html(
        '<time datetime="{}">{}, {}&nbsp;UTC</time>', utc.isoformat(), day, f"{utc:%H:%M}"
    )


@register.filter
def from_now(when: datetime) -> str:
    """Such as "in 5 minutes", which is true in every time zone."""
    left = max(when - timezone.now(), timedelta(seconds=1))
    locale = translation.get_language()
    return format_timedelta(left, threshold=2, add_direction=True, locale=locale)
