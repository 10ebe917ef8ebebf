"""What each kind of room allows. Code asks a policy what may be done, never which one it is."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Final

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


@dataclass(frozen=True, kw_only=True)
class Policy:
    kind: str
    """Stored with rooms, games and results, so it never changes. At most 10 characters."""
    label: "StrOrPromise"
    passes_for: str = ""
    """Another kind, which its games' records give instead."""
    slot: str = "company"
    """A person has one seat in each slot. Empty: each room is a slot of its own."""
    open_seats: bool = False
    """Anyone with the code may take a free seat. Otherwise there are only reserved ones."""
    watchable: bool = True
    """Otherwise the room exists only for those with a seat in it, and for its keeper's members."""
    public: bool = False
    """Its games are listed, and anyone reads its chat."""
    matched: bool = False
    """The site seats strangers together.

    A full table starts, and anyone at it may start sooner. Bots suit the people's ratings.
    """
    strangers: bool = False
    """The home page and the Play button lead to it, so blocks apply and a cool-down bars it.

    Whoever is not there at a deal, or has not asked for the rematch, loses their seat.
    """
    latecomers: bool = False
    """They may take a bot's seat in its games, or a seat for the next game while they watch."""
    hosted: bool = False
    """Whoever sits first sets the room up, starts it and may remove people."""
    friends: bool = False
    """An evening under one link: a bench, further tables, a tally, pauses and a relaxed clock."""
    twin: str = ""
    """The kind that its host can turn it into, by opening or closing it to strangers."""
    stand_ins: bool = True
    """A bot plays for whoever is away. Otherwise the game waits a day for them."""
    rematches: bool = False
    counted: bool = True
    """In histories and statistics."""
    rated: bool = False
    """Where four play, and a member faces a member."""
    played_here: bool = True
    same_cards: bool = False
    """Other tables are dealt them too, so there are no hints, and browsers add no seeds."""
    open_to_finishers: bool = False
    """Before its time of revealing, a game opens for whoever has played its cards to the end."""
    summons: bool = False
    """The site seats people here unasked, takes them to the table, and afterwards to `page`.

    No bot gives them hints.
    """
    page: str = ""
    """The name of a route that takes a game's id, and leads to what the game is a part of."""

    @property
    def by_invitation(self) -> bool:
        return self.hosted and self.open_seats


_registered: Final[dict[str, Policy]] = {}
_UNKNOWN: Final = Policy(kind="", label="?", watchable=False, counted=False)


def register(policy: Policy) -> Policy:
    if _registered.setdefault(policy.kind, policy) != policy or len(policy.kind) > 10:
        raise ValueError(f"The kind {policy.kind!r} is taken, or too long.")
    return policy


def policy_of(kind: str) -> Policy:
    """A row of no known kind allows the least."""
    return _registered.get(kind, _UNKNOWN)


def kinds(having: Callable[[Policy], bool]) -> list[str]:
    """For queries."""
    return [kind for kind, policy in _registered.items() if having(policy)]


def kind_choices() -> list[tuple[str, str]]:
    return [(kind, kind) for kind in _registered]


QUICK: Final = register(
    Policy(
        kind="quick",
        label=_("Public game"),
        open_seats=True,
        public=True,
        matched=True,
        strangers=True,
        latecomers=True,
        rematches=True,
        rated=True,
    )
)
PRIVATE: Final = register(
    Policy(
        kind="private",
        label=pgettext_lazy("room", "Private"),
        open_seats=True,
        latecomers=True,
        hosted=True,
        friends=True,
        twin="open",
        rematches=True,
    )
)
OPEN: Final = register(
    replace(
        PRIVATE, kind="open", label=_("Open table"), twin="private", strangers=True, friends=False
    )
)
"""A private room that its host has opened. Like one, it shows nobody what came before them."""
PRACTICE: Final = register(
    Policy(
        kind="practice",
        label=pgettext_lazy("a kind of game", "Practice"),
        slot="alone",
        hosted=True,
        stand_ins=False,
        rematches=True,
    )
)
TRIAL: Final = register(
    Policy(
        kind="trial",
        label=_("Trial from a replay"),
        slot="alone",
        hosted=True,
        stand_ins=False,
        counted=False,
    )
)
"""One hand of an ended game, played on from a position against bots."""
IMPORTED: Final = register(
    Policy(kind="imported", label=_("Imported game"), counted=False, played_here=False)
)
"""Someone's record. It never has a room."""
