"""Showing a hash."""

from textwrap import wrap

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()


@register.filter
def digest(hexadecimal: str) -> SafeString:
    """In groups, which fit a phone and can be compared by eye."""
    return format_html('<code translate="no">{}</code>', " ".join(wrap(hexadecimal, 8)))
