"""Cards, the game's words and an invitation's QR code in templates."""

from collections.abc import Iterable
from functools import lru_cache

import segno
from babel.lists import format_list
from django import template
from django.utils import translation
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString

from games.rules import Card, Rules, parse_cards
from games.table import builds, wording
from games.table.faces import faces as faces_in

register = template.Library()
register.simple_tag(builds.current_build)
register.filter(wording.card_name)
register.filter(wording.play_name)
register.filter(wording.rules_summary)
register.filter(wording.terms_name)
register.filter(wording.size_name)
register.filter(wording.table_name)
register.filter(wording.length_name)


@register.filter
def bdi(name: str) -> SafeString:
    """A name inside a sentence, where the style sheet can shorten it."""
    return format_html("<bdi>{}</bdi>", name)


@register.filter
def listed(names: Iterable[str]) -> SafeString:
    """Such as "Ana, Besi and Cen"."""
    return SafeString(format_list([bdi(name) for name in names], locale=translation.get_language()))


@register.simple_tag
def faces(cards: Iterable[Card] | str) -> SafeString:
    """Cards face up, given as cards or as their codes."""
    chosen = parse_cards(cards) if isinstance(cards, str) else cards
    return SafeString(faces_in(chosen, translation.get_language()))


@register.simple_tag
def face(card: Card | None) -> SafeString:
    """One card; None is one that the viewer may not see."""
    if card is not None:
        return faces((card,))
    label = translation.gettext("A hidden card")
    return format_html('<i class="card back" role="img" aria-label="{}"></i>', label)


@register.simple_tag
def backs(count: int) -> SafeString:
    """A fan. Each card lies in the one before it, so that one angle spreads them all."""
    return SafeString("<i>" * count + "</i>" * count)


@register.filter
def place_name(place: int) -> str:
    return str(wording.PLACE_NAMES[place])


@register.filter
def switches(rules: Rules) -> list[dict[str, object]]:
    described = wording.SWITCHES_FOR_TWO if rules.seats == 2 else wording.SWITCHES
    return [
        {"name": name, "label": label, "help": text, "on": getattr(rules, name)}
        for name, (label, text) in described.items()
    ]


@register.filter
def absence_name(attendance: str) -> str:
    return str(wording.ABSENCES[attendance])


@register.simple_tag
def log_line(kind: str, name: str, other: str = "") -> SafeString:
    who = bdi(name or translation.gettext("Deleted player"))
    return SafeString(escape(wording.LOG_LINES.get(kind, "")) % {"name": who, "other": bdi(other)})


@register.filter
def level_name(level: str) -> str:
    return str(wording.SEATED_LEVELS.get(level, level))


@register.filter
@lru_cache(maxsize=256)
def qr_code(link: str) -> SafeString:
    # The link is only ever drawn as modules, so none of its text reaches the markup.
    code = segno.make_qr(link, error="m")
    return SafeString(code.svg_inline(omitsize=True, dark="#2b1b13", light="#fff"))
