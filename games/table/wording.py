"""Cards, plays and rules in the reader's language."""

from collections.abc import Iterable
from typing import Final

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, pgettext, pgettext_lazy

from games.rules import CLASSIC, STANDARD, Card, Combination, Kind, Rank, Rules
from games.rules.cards import RANKS
from games.rules.ruleset import MOST_SEATS

# The variation selector keeps phones from drawing a suit as an emoji.
_SUIT_SYMBOLS: Final = {"S": "♠\ufe0e", "H": "♥\ufe0e", "D": "♦\ufe0e", "C": "♣\ufe0e"}
_OF_SUIT: Final = {
    "S": gettext_lazy("%(rank)s of spades"),
    "H": gettext_lazy("%(rank)s of hearts"),
    "D": gettext_lazy("%(rank)s of diamonds"),
    "C": gettext_lazy("%(rank)s of clubs"),
}
_RANK_NAMES: Final = {
    Rank.JACK: gettext_lazy("Jack"),
    Rank.QUEEN: gettext_lazy("Queen"),
    Rank.KING: gettext_lazy("King"),
    Rank.ACE: gettext_lazy("Ace"),
    Rank.BLACK_JOKER: gettext_lazy("Black joker"),
    Rank.RED_JOKER: gettext_lazy("Red joker"),
}
_RANK_PLURALS: Final = {
    Rank.JACK: pgettext_lazy("in a pair, triple or bomb", "jacks"),
    Rank.QUEEN: pgettext_lazy("in a pair, triple or bomb", "queens"),
    Rank.KING: pgettext_lazy("in a pair, triple or bomb", "kings"),
    Rank.ACE: pgettext_lazy("in a pair, triple or bomb", "aces"),
}
_PLAY_NAMES: Final = {
    Kind.PAIR: gettext_lazy("Pair of %(ranks)s"),
    Kind.TRIPLE: gettext_lazy("Three %(ranks)s"),
    Kind.BOMB: gettext_lazy("Bomb of %(ranks)s"),
    Kind.STRAIGHT: gettext_lazy("Straight, %(low)s to %(high)s"),
    Kind.FLUSH: gettext_lazy("Flush, %(low)s to %(high)s"),
}
_PLAY_ORDERS: Final = {
    Kind.SINGLE: gettext_lazy("Play the %(card)s"),
    Kind.PAIR: gettext_lazy("Play pair of %(ranks)s"),
    Kind.TRIPLE: gettext_lazy("Play three %(ranks)s"),
    Kind.BOMB: gettext_lazy("Play bomb of %(ranks)s"),
    Kind.STRAIGHT: gettext_lazy("Play straight, %(low)s to %(high)s"),
    Kind.FLUSH: gettext_lazy("Play flush, %(low)s to %(high)s"),
}
PLACE_NAMES: Final = (
    gettext_lazy("1st"),
    gettext_lazy("2nd"),
    gettext_lazy("3rd"),
    gettext_lazy("4th"),
)
SWITCHES: Final = {
    "stepped_straights": (
        gettext_lazy("Stepped straights"),
        gettext_lazy("Only the straight one step higher beats a straight."),
    ),
    "flushes": (
        gettext_lazy("Flushes"),
        gettext_lazy("A straight in one suit beats everything else, bombs too."),
    ),
    "open_exchange": (
        gettext_lazy("Open exchange"),
        gettext_lazy("The whole table sees the exchanged cards."),
    ),
    "forced_opening": (
        gettext_lazy("Forced opening"),
        gettext_lazy("The first play must contain the 3 of spades."),
    ),
    "split_jokers": (
        gettext_lazy("Split jokers"),
        gettext_lazy("No exchange when first and last hold one joker each."),
    ),
}
SWITCHES_FOR_TWO: Final = SWITCHES | {
    "forced_opening": (
        SWITCHES["forced_opening"][0],
        gettext_lazy("The first play must contain the lowest spade dealt."),
    )
}
BOT_LEVELS: Final = {
    "easy": gettext_lazy("Easy"),
    "medium": gettext_lazy("Medium"),
    "expert": gettext_lazy("Expert"),
}
"""The bots that people may choose."""
SEATED_LEVELS: Final = BOT_LEVELS | {"strong": pgettext_lazy("a bot's level", "Strong")}
RULE_SET_NAMES: Final = {
    "standard": gettext_lazy("Standard"),
    "classic": gettext_lazy("Classic"),
    "custom": gettext_lazy("House rules"),
}


def rank_index(rank: Rank) -> str:
    """What is printed in a card's corner; a joker has nothing."""
    return RANKS[rank] if rank < len(RANKS) else ""


def card_name(card: Card) -> str:
    rank = str(_RANK_NAMES.get(card.rank) or rank_index(card.rank))
    return _OF_SUIT[card.suit] % {"rank": rank} if card.suit else rank


def card_list(cards: Iterable[Card]) -> str:
    return ", ".join(
        rank_index(card.rank) + _SUIT_SYMBOLS[card.suit] if card.suit else card_name(card)
        for card in cards
    )


def play_name(play: Combination) -> str:
    if play.kind is Kind.SINGLE:
        return card_name(play.cards[0])
    return _PLAY_NAMES[play.kind] % _terms(play)


def play_order(play: Combination) -> str:
    """What the button says that would make this play."""
    return _PLAY_ORDERS[play.kind] % _terms(play)


def _terms(play: Combination) -> dict[str, object]:
    low, high = play.cards[0], play.cards[-1]
    number = pgettext("in a pair, triple or bomb", "%(number)ss") % {"number": rank_index(low.rank)}
    return {
        "card": card_name(low),
        "ranks": _RANK_PLURALS.get(low.rank) or number,
        "low": rank_index(low.rank),
        "high": rank_index(high.rank),
    }


def rule_set_of(rules: Rules) -> str:
    """Which named set the switches amount to, whatever the table and the length."""
    for name, known in (("standard", STANDARD), ("classic", CLASSIC)):
        if all(getattr(rules, switch) == getattr(known, switch) for switch in SWITCHES):
            return name
    return "custom"


def size_name(seats: int) -> str:
    return ngettext("%(count)d player", "%(count)d players", seats) % {"count": seats}


def table_name(rules: Rules) -> str:
    """Who plays whom: "2 vs 2", "Free-for-all" (of four) or "3 players"."""
    if rules.seats < MOST_SEATS:
        return size_name(rules.seats)
    return _("2 vs 2") if rules.teams else _("Free-for-all")


def length_name(rules: Rules) -> str:
    """When the game ends, inside a line: "3 hands" or "to 21"."""
    if rules.hands:
        return ngettext("%(count)d hand", "%(count)d hands", rules.hands) % {"count": rules.hands}
    return _("to %(target)d") % {"target": rules.target}


def terms_name(rules: Rules) -> str:
    """What holds however many play."""
    return f"{RULE_SET_NAMES[rule_set_of(rules)]} · {length_name(rules)}"


def rules_summary(rules: Rules) -> str:
    return f"{table_name(rules)} · {terms_name(rules)}"


DRAW: Final = pgettext_lazy("a game that ended level", "Draw")

ABSENCES: Final = {
    "waiting": pgettext_lazy("a bot plays their seat until then", "Next deal"),
    "away": pgettext_lazy("a bot plays their seat", "Away"),
    "left": pgettext_lazy("a bot plays their seat", "Away"),
    "gone": pgettext_lazy("a bot plays their seat", "Left"),
    "removed": pgettext_lazy("a bot plays their seat", "Removed"),
}
"""By attendance. Each must fit under a seat on a narrow phone."""

LOG_LINES: Final = {
    "joined": gettext_lazy("%(name)s takes over from %(other)s."),
    "waiting": gettext_lazy("%(name)s plays from the next deal."),
    "moved": gettext_lazy("%(name)s moved to another table."),
    "opened": gettext_lazy("%(name)s opened this table to everyone."),
    "unlisted": gettext_lazy("%(name)s made this room private again."),
    "timed-out": gettext_lazy("%(name)s ran out of time."),
    "away": gettext_lazy("%(name)s is away, so a bot plays."),
    "left": gettext_lazy("%(name)s left for now, so a bot plays."),
    "present": gettext_lazy("%(name)s is back."),
    "gone": gettext_lazy("%(name)s left the table for good."),
    "absent": gettext_lazy("%(name)s was not dealt in."),
    "silent": gettext_lazy("%(name)s did not join the rematch."),
    "shown-out": gettext_lazy("The host removed %(name)s."),
    "removed": gettext_lazy("A moderator removed %(name)s."),
    "one-seat": gettext_lazy("%(name)s left the table for good."),
    "reopened": gettext_lazy("%(name)s took everyone back to the waiting room."),
    "host": gettext_lazy("%(name)s is now the host."),
    "renamed": gettext_lazy("Two people here had one name, so one is now %(name)s."),
    "benched": gettext_lazy("%(name)s is on the bench."),
    "lot": gettext_lazy("%(name)s drew the seats by lot."),
    "split": gettext_lazy("%(name)s split the table in two."),
    "paused": gettext_lazy("%(name)s paused the game."),
    "resumed": gettext_lazy("%(name)s ended the pause."),
    "relaxed": gettext_lazy("%(name)s relaxed the clock: 60 seconds a move."),
    "kept": gettext_lazy("%(name)s made a club of this evening."),
    "locked": gettext_lazy("A moderator locked this room."),
    "unlocked": gettext_lazy("A moderator unlocked this room."),
}
"""By the kind of a line of the table's log."""
