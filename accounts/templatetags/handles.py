"""A player's handle, for addresses."""

from django import template

from accounts.handles import handle_of

register = template.Library()
register.filter("handle", handle_of)
