"""What the frame of every page needs to know about an account."""

import json

from django import template

from accounts import mail
from accounts.models import Player, User

register = template.Library()


@register.filter
def own_avatar(user: User) -> str:
    return Player.objects.filter(user=user).values_list("avatar", flat=True).first() or ""


@register.filter
def preferences_json(user: User) -> str:
    return json.dumps(user.preferences)


@register.simple_tag
def mail_delivery() -> mail.Delivery:
    return mail.delivery()
