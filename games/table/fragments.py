"""Regions: parts of a page that are rendered, cached and replaced on their own."""

import html
import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import lru_cache
from typing import Any, Final, NamedTuple

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.safestring import SafeString

_BETWEEN_TAGS: Final = re.compile(r">\s*\n\s*<")
_LINE_BREAK: Final = re.compile(r"\s*\n\s*")
_BLANK: Final = "\ue000"
_escaped: Final = lru_cache(maxsize=256)(html.escape)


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
    blanks: tuple[str, ...] = ()
    fillings: tuple["Filling", ...] = ()

    def filled(self, **blanks: "Filling") -> "Region":
        """Add values that the template only prints, so that one rendering serves for all of them.

        The context of such a region must hold nothing that a person typed.
        """
        return tuple.__new__(Region, (self[0], self[1], tuple(blanks), tuple(blanks.values())))


Filling = str | int | Worded | Region


def region(template: str, /, **context: Hashable) -> Region:
    # Every move makes dozens, and calling Region itself takes several times as long.
    return tuple.__new__(Region, (template, tuple(context.items()), (), ()))


def render(part: Region, language: str) -> str:
    """Markup that is safe to send."""
    template, context, blanks, fillings = part
    pieces = _rendered(template, context, blanks, language)
    if not blanks:
        return str(pieces[0])
    filled = list(pieces)
    filled[1::2] = [_fill(fillings[number], language) for number in pieces[1::2]]
    return "".join(filled)


def _fill(filling: Filling, language: str) -> str:
    if isinstance(filling, str):
        return _escaped(filling)
    if isinstance(filling, int):
        return str(filling)
    if isinstance(filling, Worded):
        return filling.function(filling.value, language)
    if isinstance(filling, Region):
        return render(filling, language)
    with translation.override(language):  # A deleted player's name is lazy.
        return html.escape(str(filling))


def render_each(parts: Iterable[Region], language: str) -> str:
    return "".join([render(part, language) for part in parts])


def render_all(parts: Mapping[str, Region], language: str) -> dict[str, SafeString]:
    return {name: SafeString(render(part, language)) for name, part in parts.items()}


def word_all(parts: Mapping[str, Worded], language: str) -> dict[str, SafeString]:
    """For a page's template, whose names cannot hold a hyphen."""
    return {
        name.replace("-", "_"): SafeString(part.function(part.value, language))
        for name, part in parts.items()
    }


def render_compact(template: str, context: Mapping[str, object], language: str) -> SafeString:
    """Render without the templates' indentation, since sockets are not compressed."""
    with translation.override(language):
        text = render_to_string(template, dict(context))
    return SafeString(_LINE_BREAK.sub(" ", _BETWEEN_TAGS.sub("><", text.strip())))


# Templates are edited while the development server runs.
@lru_cache(maxsize=0 if settings.DEBUG else 4096)
def _rendered(
    template: str, context: tuple[tuple[str, Hashable], ...], blanks: tuple[str, ...], language: str
) -> tuple[Any, ...]:
    """Markup and the numbers of blanks, in turns."""
    marks = {name: f"{_BLANK}{number}{_BLANK}" for number, name in enumerate(blanks)}
    whole = render_compact(template, {**dict(context), **marks}, language)
    pieces = whole.split(_BLANK) if blanks else [whole]
    return tuple(int(piece) if n % 2 else piece for n, piece in enumerate(pieces))
