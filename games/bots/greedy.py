"""The yardstick that strength is measured against. It must never change."""

from games.rules import Action, Move, Phase, View


def greedy_move(view: View) -> Move:
    assert view.seat is not None
    if view.phase is Phase.EXCHANGE:
        return min(view.legal_moves(), key=lambda move: move.cards)
    plays = view.legal_plays()
    if not plays:
        return Move(view.seat, Action.PASS)
    if view.pile is None:
        best = min(plays, key=lambda p: (min(p.cards).rank, -len(p.cards), sorted(p.cards)))
    else:
        best = min(plays, key=lambda p: (p.power, p.height, len(p.cards), sorted(p.cards)))
    return Move(view.seat, Action.PLAY, best.cards)
