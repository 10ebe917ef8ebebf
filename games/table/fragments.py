"""Regions: parts of a page that are rendered, cached and replaced on their own."""

import re
from collections.abc import Hashable, Mapping
from functools import lru_cache
from typing import Final, NamedTuple

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.safestring import SafeString

_BETWEEN_TAGS: Final = re.compile(r">\s*\n\s*<")
_LINE_BREAK: Final = re.compile(r"\s*\n\s*")


class Region(NamedTuple):
    """A template and all that it is given. Equal regions render alike, so neither is sent twice.

    Its root element has an id, by which htmx swaps it.
    """

    template: str
    context: tuple[tuple[str, Hashable], ...]


def region(template: str, /, **context: Hashable) -> Region:
    return Region(template, tuple(context.items()))


def render(part: Region, language: str) -> SafeString:
    # Templates are edited while the development server runs.
    return (_render.__wrapped__ if settings.DEBUG else _render)(part, language)


def render_all(parts: Mapping[str, Region], language: str) -> dict[str, SafeString]:
    return {name: render(part, language) for name, part in parts.items()}


def render_compact(template: str, context: Mapping[str, object], language: str) -> SafeString:
    """Render without the templates' indentation, since sockets are not compressed."""
    with translation.override(language):
        html = render_to_string(template, dict(context))
    return SafeString(_LINE_BREAK.sub(" ", _BETWEEN_TAGS.sub("><", html.strip())))


@lru_cache(maxsize=8192)
def _render(part: Region, language: str) -> SafeString:
    return render_compact(part.template, dict(part.context), language)
