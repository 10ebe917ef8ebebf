"""Reasons in a player's words."""

from typing import Final

from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from games.bots.reasons import Explanation, Why
from games.rules import Rules

_FAULTS: Final = {
    Why.COULD_GO_OUT: _("All the cards could have gone in one play."),
    Why.COULD_RUN_OUT: _("After the better play, no opponent could have stopped the rest."),
    Why.PARTNERS_PILE: _("The partner had the pile."),
    Why.NEXT_HAS_ONE: _("The next player had one card left, which this made easier to play."),
    Why.PARTNER_HAS_ONE: _("The partner had one card left, which this made harder to play."),
    Why.OPPONENT_HAS_ONE: _("An opponent had one card left, which this made easier to play."),
    Why.OPPONENT_HAS_TWO: _("An opponent had two cards left, and might have gone out on a pair."),
    Why.SPENT_FLUSH: _("This spent a flush that was worth keeping."),
    Why.SPENT_BOMB: _("This spent a bomb that was worth keeping."),
    Why.BROKE_FLUSH: _("This broke up a flush."),
    Why.BROKE_BOMB: _("This broke up a bomb."),
    Why.BROKE_STRAIGHT: _("This broke up a straight."),
    Why.BROKE_TRIPLE: _("This broke up a triple."),
    Why.BROKE_PAIR: _("This broke up a pair."),
    Why.LEFT_LOOSE: _("This left more cards that can only go as singles."),
    Why.GAVE_HIGH: _("This gave an opponent a higher card than it had to."),
    Why.GAVE_LOW: _("The card went to the partner, who could have had a higher one."),
    Why.UNBEATABLE: _("No opponent could have beaten the better play."),
    Why.HIGHEST_LEFT: _("Only a bomb or a flush could have beaten the better play."),
    Why.LOWER_WOULD_DO: _("A lower play would have beaten the pile too."),
    Why.SPENT_HIGH: _("This was too high a price. High cards are worth more later."),
    Why.LED_HIGH: _("This lead was too high. High cards can win the lead back later."),
    Why.KEPT_LOW: _("The lead was the chance to get rid of the lowest card."),
    Why.COULD_SHED: _("This missed a cheap chance to get rid of cards."),
    Why.ONE_PLAY_LEFT: _("After the better play, the rest could have gone in one."),
    Why.COULD_COUNT: _("The last opponent's cards could be counted: the better play always wins."),
}
_OWN_FAULTS: Final = _FAULTS | {
    Why.COULD_GO_OUT: _("You could have gone out in one play."),
    Why.COULD_RUN_OUT: _("After the better play, no opponent could have stopped you going out."),
    Why.PARTNERS_PILE: _("Your partner had the pile."),
    Why.PARTNER_HAS_ONE: _("Your partner had one card left, which this made harder to play."),
    Why.BROKE_FLUSH: _("This broke up your flush."),
    Why.BROKE_BOMB: _("This broke up your bomb."),
    Why.BROKE_STRAIGHT: _("This broke up your straight."),
    Why.BROKE_TRIPLE: _("This broke up your triple."),
    Why.BROKE_PAIR: _("This broke up your pair."),
    Why.GAVE_LOW: _("The card went to your partner, who could have had a higher one."),
}
_MERITS: Final = {
    why: merit
    for merit, whys in (
        (_("This got rid of the last cards."), [Why.COULD_GO_OUT]),
        (_("From here, no opponent could stop the rest."), [Why.COULD_RUN_OUT]),
        (_("This left the pile to the partner."), [Why.PARTNERS_PILE]),
        (_("This gave the partner's last card a better chance."), [Why.PARTNER_HAS_ONE]),
        (
            _("This made it harder for an opponent who was nearly out."),
            [Why.LET_STAND, Why.NEXT_HAS_ONE, Why.OPPONENT_HAS_ONE, Why.OPPONENT_HAS_TWO],
        ),
        (_("This was harder to beat, with an opponent nearly out."), [Why.TOO_LOW]),
        (
            _("This kept stronger cards for later."),
            [Why.SPENT_FLUSH, Why.SPENT_BOMB, Why.LOWER_WOULD_DO, Why.SPENT_HIGH, Why.LED_HIGH],
        ),
        (
            _("This kept a combination together."),
            [Why.BROKE_FLUSH, Why.BROKE_BOMB, Why.BROKE_STRAIGHT, Why.BROKE_TRIPLE, Why.BROKE_PAIR],
        ),
        (_("No opponent could beat this."), [Why.UNBEATABLE]),
        (_("No opponent could have a higher play of this kind."), [Why.HIGHEST_LEFT]),
        (_("This used the lead to get rid of the lowest card."), [Why.KEPT_LOW]),
        (_("This got rid of cards cheaply."), [Why.COULD_SHED]),
        (_("This left just one more play."), [Why.ONE_PLAY_LEFT]),
        (_("This wins whatever the last opponent does."), [Why.COULD_COUNT]),
    )
    for why in whys
}


def fault(found: Explanation | None, rules: Rules, *, own: bool) -> str:
    """What was wrong with a move. `own` says that the reader made it."""
    if found is None:
        return gettext("The other play does better.")
    if found.why is Why.LET_STAND:
        return ngettext(
            "An opponent with %(count)d card left had the pile, and this let it stand.",
            "An opponent with %(count)d cards left had the pile, and this let it stand.",
            found.left,
        ) % {"count": found.left}
    if found.why is Why.TOO_LOW:
        return ngettext(
            "An opponent had %(count)d card left, and this was easier to beat.",
            "An opponent had %(count)d cards left, and this was easier to beat.",
            found.left,
        ) % {"count": found.left}
    if found.why is Why.HIGHEST_LEFT and not rules.flushes:
        return gettext("Only a bomb could have beaten the better play.")
    return str((_OWN_FAULTS if own else _FAULTS)[found.why])


def merit(found: Explanation | None) -> str:
    """What is good about a move, from what is wrong with a worse one; or nothing."""
    return str(_MERITS.get(found.why, "")) if found else ""
