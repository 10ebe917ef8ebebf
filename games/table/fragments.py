"""Regions: parts of a page that are rendered, cached and replaced on their own."""

import html
import re
from collections.abc import Callable, Hashable, Mapping
from functools import lru_cache
from typing import Any, Final, NamedTuple

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.safestring import SafeString

_BETWEEN_TAGS: Final = re.compile(r">\s*\n\s*<")
_LINE_BREAK: Final = re.compile(r"\s*\n\s*")
_BLANK: Final = "\ue000"


class Worded(NamedTuple):
    """A value, and a function that gives its HTML in a language."""

    function: Callable[[Any, str], str]
    value: Hashable


class Region(NamedTuple):
    """A template and all that it is given. Equal regions render alike, so neither is sent twice.

    Its root element has an id, by which htmx swaps it.
    """

    template: str
    context: tuple[tuple[str, Hashable], ...]
    blanks: tuple[tuple[str, "Filling"], ...] = ()

    def filled(self, **blanks: "Filling") -> "Region":
        """Add values that the template only prints, so that one rendering serves for all of them.

        The context of such a region must hold nothing that a person typed.
        """
        return Region(self.template, self.context, tuple(blanks.items()))


Filling = str | int | Worded | Region


def region(template: str, /, **context: Hashable) -> Region:
    return Region(template, tuple(context.items()))


def render(part: Region, language: str) -> SafeString:
    template, context, blanks = part
    # Templates are edited while the development server runs.
    rendered = _rendered.__wrapped__ if settings.DEBUG else _rendered
    if not blanks:
        return rendered(template, context, (), language)[0]
    fillings = dict(blanks)
    pieces: list[str] = list(rendered(template, context, tuple(fillings), language))
    pieces[1::2] = [_fill(fillings[name], language) for name in pieces[1::2]]
    return SafeString("".join(pieces))


def _fill(filling: Filling, language: str) -> str:
    if isinstance(filling, str | int):
        return html.escape(str(filling))
    if isinstance(filling, Worded):
        return filling.function(filling.value, language)
    if isinstance(filling, Region):
        return render(filling, language)
    with translation.override(language):  # A deleted player's name is lazy.
        return html.escape(str(filling))


def render_all(parts: Mapping[str, Region], language: str) -> dict[str, SafeString]:
    return {name: render(part, language) for name, part in parts.items()}


def render_compact(template: str, context: Mapping[str, object], language: str) -> SafeString:
    """Render without the templates' indentation, since sockets are not compressed."""
    with translation.override(language):
        text = render_to_string(template, dict(context))
    return SafeString(_LINE_BREAK.sub(" ", _BETWEEN_TAGS.sub("><", text.strip())))


@lru_cache(maxsize=4096)
def _rendered(
    template: str, context: tuple[tuple[str, Hashable], ...], blanks: tuple[str, ...], language: str
) -> tuple[SafeString, ...]:
    """HTML and the names of blanks, in turns."""
    marks = {name: f"{_BLANK}{name}{_BLANK}" for name in blanks}
    whole = render_compact(template, {**dict(context), **marks}, language)
    return tuple(map(SafeString, whole.split(_BLANK))) if blanks else (whole,)
