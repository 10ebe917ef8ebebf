"""What is wrong with a damaged log, in the reader's language. It names no cards."""

from typing import Final

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.play.log import MISSING, UNREADABLE, Damage
from games.rules import Reason

_CAUSES: Final = {
    UNREADABLE: gettext_lazy("it cannot be read"),
    MISSING: gettext_lazy("it is missing"),
    Reason.GAME_OVER: gettext_lazy("the game was already over"),
    Reason.BAD_DEAL: gettext_lazy("the cards are not a proper deal, or were dealt too early"),
    Reason.NOT_YOUR_TURN: gettext_lazy("it was made out of turn"),
    Reason.WRONG_PHASE: gettext_lazy("such a move was not possible then"),
    Reason.CARDS_NOT_HELD: gettext_lazy("the player did not hold those cards"),
    Reason.BAD_GIFT: gettext_lazy("that card could not be given"),
    Reason.MUST_LEAD: gettext_lazy("the player had to lead, but passed"),
    Reason.NOT_A_COMBINATION: gettext_lazy("the cards make no combination"),
    Reason.NEEDS_THREE_OF_SPADES: gettext_lazy("the first play lacks the card that must open"),
    Reason.DOES_NOT_BEAT: gettext_lazy("the play does not beat the one before it"),
}


def describe(damage: Damage) -> str:
    if damage.move:
        sentence = _("The log is damaged at hand %(hand)d, move %(move)d: %(cause)s.")
    else:
        sentence = _("The log is damaged at the deal of hand %(hand)d: %(cause)s.")
    return sentence % {"hand": damage.hand, "move": damage.move, "cause": _CAUSES[damage.cause]}
