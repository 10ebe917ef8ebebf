"""Which cards some HTML gives away, and which a viewer may know."""

import re

from games.rules import DECK, Action, Card
from games.table.wording import card_list, card_name

_CODE = re.compile(r"(?<![\w%])(?:(?:10|[2-9JQKA])[SHDC]|BJ|RJ)\b")
_WORDS = {word: card for card in DECK for word in (card_name(card), card_list([card]))}


def cards_in(html):
    """By code, by name or by symbol. "The 3 of spades" is how the opening rule is told."""
    html = html.replace("the 3 of spades", "")
    named = {card for word, card in _WORDS.items() if word in html}
    return named | set(map(Card.parse, _CODE.findall(html)))


def may_know(game, viewer):
    """Worked out from the whole position, so as not to trust the rules' own view."""
    hand = game.hand
    known = {card for move in hand.moves if move.action is Action.PLAY for card in move.cards}
    if viewer is not None:
        known |= hand.held[viewer]
    if hand.turn is None:  # The loser's cards are turned up.
        known = known.union(*hand.held)
    if exchange := hand.exchange:
        known |= {card for _, card in exchange.jokers}
        if game.rules.open_exchange or viewer in (exchange.first, exchange.last):
            known |= set(exchange.gifts)
    return known
