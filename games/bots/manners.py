"""Plays that are ruled out whatever they seem worth, because people at the table would groan."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from games.rules import Action, Combination, Kind, Move, Phase, View

from .appraisal import Appraisal
from .odds import Odds
from .splitting import shape_of

SURE: Final = 0.85
"""A chance that is good enough to act on."""
_FAIR: Final = 0.3
_NEARLY_OUT: Final = 5
"""This few cards can go in a play or two."""
_NEARLY_DONE: Final = 3
"""With this few plays left, the lead is worth a bomb."""


class Options(NamedTuple):
    plays: list[Combination]
    may_pass: bool


def is_courteous(view: View, moves: Sequence[Move]) -> list[bool]:
    """For each of the seat's moves, whether it would pass without a groan."""
    if view.phase is Phase.EXCHANGE:
        return [True] * len(moves)
    plays, appraisal, may_pass = view.legal_plays(), Appraisal(view), False
    if view.pile is None:
        plays = leads(view, plays, appraisal)
    else:
        plays, may_pass = answers(view, plays, appraisal)
    fine = {tuple(card.rank for card in play.cards) for play in plays}
    return [
        may_pass if move.action is Action.PASS else tuple(c.rank for c in move.cards) in fine
        for move in moves
    ]


def partner_has_won(view: View) -> bool:
    """The partner's play is on the pile, and no opponent is left to beat it, or likely to."""
    if view.pile is None or view.pile_seat != _partner(view):
        return False
    odds = Odds(view)
    return view.passed.issuperset(odds.opponents) or odds.stands(shape_of(view.pile)) >= SURE


def leads(view: View, plays: list[Combination], appraisal: Appraisal) -> list[Combination]:
    """The leads worth considering; never none."""
    if winning := [play for play in plays if appraisal.runs_out(play) >= SURE]:
        return winning
    partner = _partner(view)
    singles = [play for play in plays if play.kind is Kind.SINGLE]
    if partner is not None and view.counts[partner] == 1 and not _last_card_is_next(view):
        # The partner goes out on a low single, which is worth more than any plan of our own.
        plays = [play for play in singles if not _breaks_bomb(play, plays)][:1] or plays
    elif 1 in appraisal.odds.opponents.values():
        longer = [play for play in plays if play.kind is not Kind.SINGLE]
        safe = [play for play in singles if not appraisal.odds.higher(play.height)]
        plays = longer + safe if longer else _blocking(singles, appraisal)
    kept = [play for play in plays if not play.power and not _breaks_bomb(play, plays)]
    return kept or plays


def answers(view: View, plays: list[Combination], appraisal: Appraisal) -> Options:
    """The answers to the pile that are worth considering; a pass if there is no other."""
    assert view.pile is not None
    partner = _partner(view)
    if view.pile_seat != partner:
        plays = [play for play in plays if not play.power or _bomb_pays(play, appraisal)]
    singles = [play for play in plays if play.kind is Kind.SINGLE]
    if singles and _last_card_is_next(view) and appraisal.odds.higher(view.pile.height):
        blocks = _blocking(singles, appraisal)
        # Overtaking a partner is of use only if it shuts out some card that theirs would not.
        shuts_out = appraisal.odds.higher(blocks[0].height) < appraisal.odds.higher(
            view.pile.height
        )
        if shuts_out or view.pile_seat != partner:
            return Options(blocks + [play for play in plays if play.power], may_pass=False)
    if view.pile_seat == partner:
        most_kept = _NEARLY_OUT if partner_has_won(view) else len(view.cards)
        plays = [play for play in plays if len(view.cards) - len(play.cards) <= most_kept]
        plays = [play for play in plays if appraisal.runs_out(play) >= SURE]
    return Options(plays, may_pass=True)


def _partner(view: View) -> int | None:
    """The partner, while still in. Once they are out, their last play wins us no lead."""
    assert view.seat is not None
    partner = view.rules.partner(view.seat)
    return partner if partner is not None and view.counts[partner] else None


def _last_card_is_next(view: View) -> bool:
    assert view.seat is not None
    after = ((view.seat + step) % len(view.counts) for step in range(1, len(view.counts)))
    following = next(seat for seat in after if view.counts[seat])
    return view.counts[following] == 1 and following != _partner(view)


def _blocking(singles: list[Combination], appraisal: Appraisal) -> list[Combination]:
    """The singles that the fewest unseen cards beat."""
    fewest = min(appraisal.odds.higher(play.height) for play in singles)
    return [play for play in singles if appraisal.odds.higher(play.height) == fewest]


def _bomb_pays(play: Combination, appraisal: Appraisal) -> bool:
    return (
        min(appraisal.odds.opponents.values(), default=0) <= _NEARLY_OUT
        or len(appraisal.rest(play.cards).plays) <= _NEARLY_DONE
        or appraisal.runs_out(play) >= _FAIR
    )


def _breaks_bomb(play: Combination, plays: list[Combination]) -> bool:
    """A set taken from a bomb; a straight may be worth one."""
    return len(play.cards) < 4 and any(
        other.kind is Kind.BOMB and other.height == play.height for other in plays
    )
