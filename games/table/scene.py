"""A table as one viewer sees it."""

from datetime import datetime
from typing import Final, NamedTuple

from accounts.avatars import bot_face
from games.rules import Card, View

_POSITIONS: Final = {2: (0, 2), 3: (0, 1, 3), 4: (0, 1, 2, 3)}
"""Those in use at a table of each size, in playing order."""


def position(seat: int, bottom: int, seats: int) -> int:
    """Where a seat is drawn: 0 at the bottom, 1 left, 2 opposite, 3 right."""
    return _POSITIONS[seats][(seat - bottom) % seats]


class Label(NamedTuple):
    """Who sits in a seat."""

    name: str
    bot: str = ""
    """Its level, if it is one."""
    stand_in: str = ""
    """Why a bot plays for this person: their attendance."""
    was_away: bool = False
    offline: bool = False
    avatar: str = ""
    has_profile: bool = False

    @property
    def face(self) -> str:
        """The portrait of whoever plays the seat now; empty for an initial."""
        if self.bot or self.stand_in:
            return bot_face(self.name if self.bot else "")
        return self.avatar


class Line(NamedTuple):
    """Of the table's log."""

    at: datetime
    kind: str
    """A key of `wording.LOG_LINES`."""
    player_id: int | None
    name: str
    other: str = ""
    """The one whose seat they took."""


class Scene(NamedTuple):
    """All that the table's regions are made from. Of the game it holds a view, never the state."""

    view: View
    labels: tuple[Label, ...]
    seq: int
    closed: bool = False
    """The game was stopped before anyone won."""
    ended: bool = False
    """No further hand will be dealt."""
    rated: bool = False
    """A replay says so beside the score. A live table has no room there."""
    replayed: bool = False
    """Nobody can move here, even in a seat's view."""
    open_hands: tuple[tuple[Card, ...], ...] = ()
    """Every seat's cards; only a replay has them."""
    near: int = 0
    """The seat at the bottom where the view is no seat's."""

    @property
    def bottom(self) -> int:
        """The seat drawn nearest the viewer."""
        return self.near if self.view.seat is None else self.view.seat

    def position(self, seat: int) -> int:
        return position(seat, self.bottom, self.view.rules.seats)

    def name(self, seat: int) -> str:
        return self.labels[seat].name
