"""Cards and plays as HTML, made once for each language."""

from collections.abc import Iterable
from functools import cache, lru_cache

from django.utils import translation
from django.utils.html import escape, format_html

from games.rules import Card, Combination, Refusal
from games.table import wording
from games.table.refusals import explain


def faces(cards: Iterable[Card], language: str) -> str:
    return "".join([_face(card, False, language) for card in cards])


def buttons(cards: Iterable[Card], language: str) -> str:
    return "".join([_face(card, True, language) for card in cards])


def pictures(cards: Iterable[Card], _language: str) -> str:
    """For the eye alone, and half as long."""
    return "".join([f'<i class="card" data-card="{card.code}"></i>' for card in cards])


@cache
def _face(card: Card, button: bool, language: str) -> str:
    markup = (
        '<button class="card" data-card="{}" aria-pressed="false" aria-label="{}">{}</button>'
        if button
        else '<span class="card" data-card="{}" role="img" aria-label="{}">{}</span>'
    )
    with translation.override(language):
        return format_html(
            markup, card.code, wording.card_name(card), wording.rank_index(card.rank)
        )


@lru_cache(maxsize=2048)
def play_name(play: Combination, language: str) -> str:
    with translation.override(language):
        return escape(wording.play_name(play))


@lru_cache(maxsize=2048)
def play_order(play: Combination, language: str) -> str:
    with translation.override(language):
        return escape(wording.play_order(play))


def refusal(refused: Refusal, language: str) -> str:
    with translation.override(language):
        return escape(explain(refused))


def initial(name: str, language: str) -> str:
    """What stands for someone without a portrait."""
    with translation.override(language):  # A deleted player's name is lazy.
        return escape(str(name)[:1].upper())
