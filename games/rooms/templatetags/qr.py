"""The invitation as a QR code, for friends at the same table."""

from functools import lru_cache

import segno
from django import template
from django.utils.safestring import SafeString

register = template.Library()


@register.filter
@lru_cache(maxsize=256)
def qr_code(link: str) -> SafeString:
    # The link is only ever drawn as modules, so none of its text reaches the markup.
    code = segno.make_qr(link, error="m")
    return SafeString(code.svg_inline(omitsize=True, dark="#2b1b13", light="#fff"))
