"""Whether cards may be played or given, from what their holder knows."""

from collections.abc import Collection, Sequence

from .cards import Card
from .combinations import LINE, Combination, Kind, classify, run_ranks
from .exchange import Exchange, allowed_gifts
from .moves import Reason, Refusal
from .ruleset import Rules


def judge_holding(cards: Sequence[Card], held: Collection[Card]) -> Refusal | None:
    if len(cards) == 1 and cards[0] in held:
        return None
    lacking = [card for i, card in enumerate(cards) if card not in held or card in cards[:i]]
    return Refusal(reason=Reason.CARDS_NOT_HELD, cards=tuple(lacking)) if lacking else None


def judge_gift(cards: Sequence[Card], held: Collection[Card], exchange: Exchange) -> Refusal | None:
    allowed = allowed_gifts(sorted(held), exchange)
    if len(cards) == 1 and cards[0] in allowed:
        return None
    return Refusal(reason=Reason.BAD_GIFT, cards=allowed)


def judge_play(
    cards: Sequence[Card], pile: Combination | None, rules: Rules, *, needed: Card | None
) -> Combination | Refusal:
    play = classify(cards, rules)
    if play is None:
        return Refusal(reason=Reason.NOT_A_COMBINATION, cards=tuple(sorted(cards)))
    if needed and needed not in cards:
        return Refusal(reason=Reason.NEEDS_THREE_OF_SPADES, cards=play.cards, needed=needed)
    if pile is not None and not play.beats(pile, rules):
        stepped = rules.stepped_straights and pile.kind is Kind.STRAIGHT
        top = pile.height + 1
        step = run_ranks(top, len(pile.cards)) if stepped and top < len(LINE) else ()
        return Refusal(reason=Reason.DOES_NOT_BEAT, play=play, pile=pile, next_step=step)
    return play
