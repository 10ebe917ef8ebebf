"""Why a move was refused, in the player's language."""

from typing import Final

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.rules import Card, Combination, Kind, Phase, Rank, Reason, Refusal
from games.table.wording import card_list, card_name, rank_index

_PLAIN: Final = {
    Reason.GAME_OVER: gettext_lazy("The game is over."),
    Reason.NOT_YOUR_TURN: gettext_lazy("It is not your turn."),
    Reason.MUST_LEAD: gettext_lazy("You lead, so you cannot pass."),
}
_WRONG_PHASE: Final = {
    Phase.EXCHANGE: gettext_lazy("Choose a card to give back first."),
    Phase.PLAY: gettext_lazy("There is no exchange now."),
}
_ANSWER_IN_KIND: Final = {
    Kind.SINGLE: gettext_lazy("Answer a single card with a higher one."),
    Kind.PAIR: gettext_lazy("Answer a pair with a higher pair."),
    Kind.TRIPLE: gettext_lazy("Answer a triple with a higher triple."),
    Kind.BOMB: gettext_lazy("That is too weak to beat a bomb."),
    Kind.FLUSH: gettext_lazy("Only a higher flush beats a flush."),
}


def explain(refusal: Refusal) -> str:
    match refusal.reason:
        case Reason.WRONG_PHASE if refusal.phase in _WRONG_PHASE:
            return str(_WRONG_PHASE[refusal.phase])
        case Reason.WRONG_PHASE:
            return _("This hand is over.")
        case Reason.CARDS_NOT_HELD:
            return _("You do not hold %(cards)s.") % {"cards": card_list(refusal.cards)}
        case Reason.BAD_GIFT if refusal.cards[0].rank <= Rank.TEN:
            return _("Give back one card from 3 to 10.")
        case Reason.BAD_GIFT:
            return _("Give one of these: %(cards)s.") % {"cards": card_list(refusal.cards)}
        case Reason.NEEDS_THREE_OF_SPADES:
            assert refusal.needed is not None
            card = card_name(refusal.needed)
            return _("The first play must contain the %(card)s.") % {"card": card}
        case Reason.NOT_A_COMBINATION:
            return _why_nothing(refusal.cards)
        case Reason.DOES_NOT_BEAT:
            assert refusal.play is not None
            assert refusal.pile is not None
            return _why_too_weak(refusal.play, refusal.pile, refusal.next_step)
    return str(_PLAIN[refusal.reason])


def _why_nothing(cards: tuple[Card, ...]) -> str:
    ranks = {card.rank for card in cards}
    if not cards:
        return _("Select some cards first.")
    if any(card.suit is None for card in cards):
        return _("A joker is only ever played alone.")
    if len(cards) < 5:
        return _("Play cards of one rank, or five or more in a row.")
    if len(ranks) < len(cards):
        return _("A straight has each rank only once.")
    if {Rank.KING, Rank.ACE, Rank.TWO} <= ranks:
        return _("A straight cannot go on past the ace.")
    return _("A straight needs ranks in a row, with no gap.")


def _why_too_weak(play: Combination, pile: Combination, next_step: tuple[Rank, ...]) -> str:
    if next_step:
        return _("Only %(ranks)s beats this.") % {"ranks": "-".join(map(rank_index, next_step))}
    if pile.kind is Kind.STRAIGHT:
        if pile.cards[-1].rank is Rank.ACE:
            return _("No straight beats one that ends on the ace.")
        return _("Answer with a higher straight of %(count)d cards.") % {"count": len(pile.cards)}
    if play.kind is not pile.kind:
        return str(_ANSWER_IN_KIND[pile.kind])
    if play.height == pile.height:
        return _("Equal is not enough: it must be higher.")
    return _("Too low to beat the pile.")
