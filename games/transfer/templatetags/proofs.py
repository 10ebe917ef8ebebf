"""The verdict on a game's deals, for its replay."""

from django import template

from games.play.models import Game
from games.transfer.proofs import Verdict, verdict_on

register = template.Library()


@register.simple_tag
def deal_verdict(game: Game) -> Verdict | None:
    """A game in progress keeps its secret, whichever page asks."""
    return verdict_on(game.public_id) if game.ended_at else None
