"""The plays that Hint goes through."""

from games.bots.expert import quick_move
from games.rules import Action, Card, Phase, View


def bot_choice(view: View) -> tuple[Card, ...]:
    """What the strongest bot would play or give in this seat; nothing if it would pass."""
    move = quick_move(view)
    return () if move.action is Action.PASS else move.cards


def hints(view: View, first: tuple[Card, ...] = ()) -> list[tuple[Card, ...]]:
    """The legal plays after `first`, weakest first. Of those alike but for suits, one stands."""
    if view.phase is Phase.EXCHANGE:
        options = [(0, move.cards) for move in view.legal_moves()]
    else:
        plays = sorted(view.legal_plays(), key=lambda p: (p.power, p.height, len(p.cards)))
        options = [(play.power, play.cards) for play in plays]
    options.sort(key=lambda option: set(option[1]) != set(first))
    distinct: dict[object, tuple[Card, ...]] = {}
    for power, cards in options:
        distinct.setdefault((power, tuple(card.rank for card in cards)), cards)
    return list(distinct.values())
