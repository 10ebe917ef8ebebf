"""Whether an ended game's stored deals follow from its proof."""

from functools import lru_cache
from typing import NamedTuple

from games.play.log import proof_of
from games.play.models import Game
from games.rules import DealProof


class Verdict(NamedTuple):
    proof: DealProof
    failed_hand: int | None


@lru_cache(maxsize=1024)
def verdict_on(public_id: str) -> Verdict | None:
    """None for a game that claims no proof. An ended game never changes, so it is checked once."""
    game = Game.objects.get(public_id=public_id, ended_at__isnull=False)
    proof = proof_of(game)
    if proof is None:
        return None
    for number, stored in game.hands.values_list("number", "deal"):
        due = [sorted(card.code for card in cards) for cards in proof.deal(number)]
        if [sorted(codes) for codes in stored] != due:
            return Verdict(proof, number)
    return Verdict(proof, None)
