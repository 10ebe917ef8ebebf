"""The `icon` tag."""

from functools import lru_cache

from django import template
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString

from games.table.builds import current_build

register = template.Library()


@register.simple_tag
def icon(name: str) -> SafeString:
    """A decorative icon from the sprite; whatever holds it needs its own label."""
    return _icon(name, current_build())


@lru_cache(maxsize=256)
def _icon(name: str, build: str) -> SafeString:
    """A table has dozens, and finding the sprite's address costs more than the markup."""
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>',
        static("img/icons.svg"),
        name,
    )
