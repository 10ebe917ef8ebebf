"""What is wrong with a record, in the visitor's language."""

from typing import Final

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.rules import Fault, MalformedRecordError, Phase, Reason, Record, Refusal
from games.rules.malformed import Cause
from games.rules.ruleset import MOST_SEATS
from games.table.refusals import explain
from games.table.wording import card_list

_MOST_CARDS: Final = 16

CAUSES: Final = {
    Cause.EMPTY: gettext_lazy("Paste a record or choose a file."),
    Cause.TOO_LARGE: gettext_lazy("A record may take 1 MB at most."),
    Cause.TOO_DEEP: gettext_lazy("The JSON is nested too deeply."),
    Cause.BAD_JSON: gettext_lazy("This is not valid JSON, at %(value)s."),
    Cause.UNKNOWN_FORMAT: gettext_lazy(
        "A record is a JSON object whose “format” is “murlan-record”."
    ),
    Cause.UNKNOWN_VERSION: gettext_lazy("The version must be the number 1, not %(value)s."),
    Cause.MISSING_KEY: gettext_lazy("“%(key)s” is missing."),
    Cause.WRONG_TYPE: gettext_lazy("“%(key)s” cannot hold %(value)s."),
    Cause.UNKNOWN_SWITCH: gettext_lazy("%(value)s is not a switch of the rules."),
    Cause.BAD_TARGET: gettext_lazy("The target must be a positive whole number, not %(value)s."),
    Cause.BAD_SEATS: gettext_lazy("“seats” must be 2, 3 or 4, not %(value)s."),
    Cause.BAD_HANDS: gettext_lazy(
        "“hands” in “rules” must be 0 or a positive whole number, not %(value)s."
    ),
    Cause.BAD_TEAMS: gettext_lazy("“teams” needs four seats."),
    Cause.BAD_PLAYERS: gettext_lazy(
        "“players” must be a list of %(seats)d names, or “seats” in “rules” must say how many play."
    ),
    Cause.UNKNOWN_CARD: gettext_lazy(
        "%(value)s is not a card. Cards are written like 3S, 10H, QD, BJ and RJ."
    ),
    Cause.UNKNOWN_ACTION: gettext_lazy(
        "The action must be “play”, “pass” or “give”, not %(value)s."
    ),
    Cause.BAD_SEAT: gettext_lazy("The seat must be from 0 to %(last)d, not %(value)s."),
    Cause.PASS_WITH_CARDS: gettext_lazy("A pass cannot have cards."),
}


def describe_malformed(error: MalformedRecordError) -> str:
    # The reader words these two values itself, in English.
    if error.cause is Cause.BAD_JSON and error.value == "the end":
        why = _("The JSON stops before it is complete.")
    else:
        value = "…" if error.value == "a number out of range" else error.value
        facts = {"key": error.key, "value": value, "seats": error.seats, "last": error.seats - 1}
        why = CAUSES[error.cause] % facts
    return _placed(why, error.hand, error.move, error.line, error.column)


def describe_fault(record: Record, fault: Fault) -> str:
    why = _why(fault.refusal, record)
    if fault.move:
        seat, _action, cards = record.hands[fault.hand - 1].moves[fault.move - 1]
        attempt = f" ({card_list(cards[:_MOST_CARDS])})" if cards else ""
        why = f"{record.players[seat]}{attempt}. {why}"
    return _placed(why, fault.hand, fault.move)


def _placed(why: str, hand: int, move: int, line: int = 0, column: int = 0) -> str:
    if move:
        why = _("Hand %(hand)d, move %(move)d: %(why)s") % {"hand": hand, "move": move, "why": why}
    elif hand:
        why = _("Hand %(hand)d: %(why)s") % {"hand": hand, "why": why}
    if column:
        return _("Line %(line)d, character %(column)d. %(why)s") % {
            "line": line,
            "column": column,
            "why": why,
        }
    return _("Line %(line)d. %(why)s") % {"line": line, "why": why} if line else why


def _why(refusal: Refusal, record: Record) -> str:
    """The table's own words, except where they would speak to the reader as the one who moved."""
    cards = {"cards": card_list(refusal.cards[:_MOST_CARDS])}
    match refusal:
        case Refusal(reason=Reason.BAD_DEAL, phase=Phase()):
            return _("The hand before it is unfinished.")
        case Refusal(reason=Reason.BAD_DEAL, cards=()) if record.rules.seats == MOST_SEATS:
            return _("A deal gives the four seats 14, 14, 13 and 13 cards.")
        case Refusal(reason=Reason.BAD_DEAL, cards=()):
            return _("A deal gives each of the %(seats)d seats 18 cards.") % {
                "seats": record.rules.seats
            }
        case Refusal(reason=Reason.BAD_DEAL):
            return _("Not dealt exactly once: %(cards)s.") % cards
        case Refusal(reason=Reason.UNVERIFIED_DEAL):
            return _("The deal does not follow from the record’s “deal_proof”.")
        case Refusal(reason=Reason.NOT_YOUR_TURN, turn=int(turn)):
            return _("Out of turn: %(name)s is to move.") % {"name": record.players[turn]}
        case Refusal(reason=Reason.CARDS_NOT_HELD):
            return _("Not held, or named twice: %(cards)s.") % cards
        case Refusal(reason=Reason.MUST_LEAD):
            return _("Whoever leads cannot pass.")
        case Refusal(reason=Reason.NOT_A_COMBINATION, cards=()):
            return _("A play needs cards.")
    return explain(refusal)
