"""What a player can see, read from the HTML that the server pushes."""

import re
from typing import Final, NamedTuple

from games.rules import Card, parse_cards

_GAME: Final = re.compile(r'data-game="(\w+)"')
_STATUS: Final = re.compile(r'<p id="status"([^>]*)>')
_DATA: Final = re.compile(r'data-([\w-]+)="([^"]*)"')
_HAND: Final = re.compile(r'<div id="hand".*?</div>', re.DOTALL)
_PILE: Final = re.compile(r'<div id="pile".*?</div>', re.DOTALL)
_HELD: Final = re.compile(r'<p id="held"[^>]*>')
_CARD: Final = re.compile(r'data-card="(\w+)"')
_REFUSAL: Final = re.compile(r'<p id="notice" data-reason="(\w+)"')


class Position(NamedTuple):
    game: str
    seq: int


class Screen:
    def __init__(self) -> None:
        self.position = Position("", -1)
        self.phase = ""
        self.hand_number = 0
        self.my_turn = False
        self.is_held = False
        """A tournament's round has yet to start."""
        # Kept as HTML: most of them are replaced before their viewer has to move.
        self._hand = self._pile = ""

    def read(self, frame: str) -> None:
        if status := _STATUS.search(frame):
            data = dict(_DATA.findall(status[1]))
            game = _GAME.search(frame)
            self.position = Position(game[1] if game else self.position.game, int(data["seq"]))
            self.phase, self.hand_number = data["phase"], int(data["hand"])
            self.my_turn = data["my-turn"] == "true"
        if held := _HELD.search(frame):
            self.is_held = "data-paused" in held[0]
        if hand := _HAND.search(frame):
            self._hand = hand[0]
        if pile := _PILE.search(frame):
            self._pile = pile[0]

    @property
    def hand(self) -> tuple[Card, ...]:
        return _cards_in(self._hand)

    @property
    def pile(self) -> tuple[Card, ...]:
        return _cards_in(self._pile)


def _cards_in(html: str) -> tuple[Card, ...]:
    return tuple(parse_cards(" ".join(_CARD.findall(html))))


def refusal_in(frame: str) -> str | None:
    found = _REFUSAL.search(frame)
    return found[1] if found else None


def leads_away(frame: str) -> bool:
    """The page is to load again, and its address then redirects."""
    return 'data-stage="moved"' in frame


def offers_return(frame: str) -> bool:
    """A stand-in has taken the viewer's seat."""
    return 'data-action="return"' in frame
