"""A player's portrait, country and handle, and what every page knows of an account."""

import json

from django import template
from django.templatetags.static import static
from django.utils.html import format_html

from accounts import mail, names
from accounts.avatars import AVATARS, BOT_FACES, bot_face
from accounts.countries import countries
from accounts.handles import handle_of
from accounts.models import Player, User

register = template.Library()


@register.simple_tag
def avatar(key: str | None) -> str:
    """A round portrait that fills its box; nothing for a player without one."""
    if key not in AVATARS and key not in BOT_FACES:
        return ""
    return format_html(
        '<svg class="portrait" aria-hidden="true"><use href="{}#{}"/></svg>',
        static("img/avatars.svg"),
        key,
    )


@register.filter
def country_name(code: str) -> str:
    return countries().get(code, "")


@register.simple_tag
def shown_name(guest: Player | None) -> str:
    """What a name field is filled in with."""
    return guest.name if guest else names.friendly_name()


register.filter("bot_face", bot_face)
register.filter("handle", handle_of)


@register.filter
def own_avatar(user: User) -> str:
    return Player.objects.filter(user=user).values_list("avatar", flat=True).first() or ""


@register.filter
def preferences_json(user: User) -> str:
    return json.dumps(user.preferences)


@register.simple_tag
def mail_delivery() -> mail.Delivery:
    return mail.delivery()
