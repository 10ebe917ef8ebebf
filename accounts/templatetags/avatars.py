"""A player's portrait and country."""

from django import template
from django.templatetags.static import static
from django.utils.html import format_html

from accounts.avatars import AVATARS
from accounts.countries import countries

register = template.Library()


@register.simple_tag
def avatar(key: str | None) -> str:
    """A round portrait that fills its box; nothing for a player without one."""
    if key not in AVATARS:
        return ""
    return format_html(
        '<svg class="portrait" aria-hidden="true"><use href="{}#{}"/></svg>',
        static("img/avatars.svg"),
        key,
    )


@register.filter
def country_name(code: str) -> str:
    return countries().get(code, "")
