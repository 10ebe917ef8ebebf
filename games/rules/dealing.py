"""Deals that follow from a key, so that anyone who is later given the key can check them."""

import hashlib
import hmac
from dataclasses import dataclass
from typing import Final

from .cards import DECK, Card
from .ruleset import MOST_SEATS

Deal = tuple[tuple[Card, ...], ...]
"""Cards by seat."""


MOST_CARDS: Final = 18


def hand_sizes(seats: int) -> tuple[int, ...]:
    """How many cards the seats get, from the one that is dealt to first.

    >>> hand_sizes(4), hand_sizes(2)
    ((14, 14, 13, 13), (18, 18))
    """
    return tuple(len(DECK[turn::seats][:MOST_CARDS]) for turn in range(seats))


def deal_cards(key: bytes, hand_number: int, seats: int = MOST_SEATS) -> Deal:
    """Deal a hand, a card at a time. Hand 1 starts at seat 0, and each later one a seat on."""
    # The key and the hand's number are hashed once, for all 54 cards.
    keyed = hmac.new(key, f"{hand_number}:".encode(), "sha256")

    def lot(card: Card) -> bytes:
        mac = keyed.copy()
        mac.update(card.code.encode())
        return mac.digest()

    # Sorting by independent 256-bit lots makes every order of the deck equally likely.
    deck = sorted(DECK, key=lot)
    first = hand_number - 1
    shares = (deck[(seat - first) % seats :: seats] for seat in range(seats))
    return tuple(tuple(sorted(share[:MOST_CARDS])) for share in shares)


@dataclass(frozen=True, slots=True, kw_only=True)
class DealProof:
    """What every deal of a game derives from."""

    secret: str
    seeds: tuple[str, ...] = ()
    """Randomness from others than the dealer."""
    claimed_commitment: str | None = None
    """The commitment that a record states, where that is not the secret's. No deal then holds."""

    @property
    def commitment(self) -> str:
        """Binds the dealer to the secret without revealing it."""
        return hashlib.sha256(self.secret.encode()).hexdigest()

    def deal(self, hand_number: int, seats: int = MOST_SEATS) -> Deal:
        key = hashlib.sha256("\n".join((self.secret, *self.seeds)).encode()).digest()
        return deal_cards(key, hand_number, seats)

    def gives(self, hand_number: int, deal: Deal) -> bool:
        follows = tuple(tuple(sorted(cards)) for cards in deal) == self.deal(hand_number, len(deal))
        return follows and self.claimed_commitment in (None, self.commitment)
