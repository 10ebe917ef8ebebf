"""Deals that follow from a key, so that anyone who is later given the key can check them."""

import hashlib
import hmac
from dataclasses import dataclass

from .cards import DECK, Card

Deal = tuple[tuple[Card, ...], ...]
"""Cards by seat."""


def deal_cards(key: bytes, hand_number: int) -> Deal:
    """Deal a hand. The seats that get 14 cards are 0 and 1 in hand 1, and move on each hand."""
    # The key and the hand's number are hashed once, for all 54 cards.
    keyed = hmac.new(key, f"{hand_number}:".encode(), "sha256")

    def lot(card: Card) -> bytes:
        mac = keyed.copy()
        mac.update(card.code.encode())
        return mac.digest()

    # Sorting by independent 256-bit lots makes every order of the deck equally likely.
    deck = sorted(DECK, key=lot)
    first = hand_number - 1
    return tuple(tuple(sorted(deck[(seat - first) % 4 :: 4])) for seat in range(4))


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

    def deal(self, hand_number: int) -> Deal:
        key = hashlib.sha256("\n".join((self.secret, *self.seeds)).encode()).digest()
        return deal_cards(key, hand_number)

    def gives(self, hand_number: int, deal: Deal) -> bool:
        follows = tuple(tuple(sorted(cards)) for cards in deal) == self.deal(hand_number)
        return follows and self.claimed_commitment in (None, self.commitment)
