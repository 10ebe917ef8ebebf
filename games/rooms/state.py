"""A room at one revision: all that is needed to draw it, with no further query."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Final, NamedTuple

from games.play.policies import Policy
from games.play.snapshots import GameSnapshot
from games.ratings import standings
from games.rooms.keepers import Keep, Part
from games.rooms.log import LINES_SHOWN, lines_of_game
from games.rooms.models import UNUSED, Happening
from games.rules import Rules
from games.table.scene import Line

CHAT_SHOWN: Final = 50
_UNCHOSEN: Final = (
    Happening.ABSENT,
    Happening.SILENT,
    Happening.EXPELLED,
    Happening.ONE_SEAT,
    Happening.MOVED,
)


class Sitter(NamedTuple):
    name: str
    player_id: int | None
    guest: bool
    bot_level: str
    online: bool
    connected: bool
    wants_rematch: bool


class Said(NamedTuple):
    """A chat message."""

    id: int
    player_id: int | None
    name: str
    phrase: str
    text: str
    aside_in: int | None
    at: datetime | None


class Spoken(NamedTuple):
    """A message, and the revision of the room that it made."""

    said: Said
    revision: int


class Came(NamedTuple):
    after: int
    """The last message from before."""
    at: datetime | None


class Watching(NamedTuple):
    player_id: int | None
    name: str


class Elsewhere(NamedTuple):
    code: str
    ends_soon: bool


class Neighbour(NamedTuple):
    """An open table under the same link, or the one whose link it is."""

    code: str
    people: tuple[Watching, ...]
    open: bool
    playing: bool


class NewRating(NamedTuple):
    rating: int
    change: int
    provisional: bool
    abandoned: bool
    capped: bool


@dataclass(frozen=True, kw_only=True)
class RoomSnapshot:
    id: int
    code: str
    policy: Policy
    revision: int
    closed: bool
    closed_for: str
    asleep: bool
    """It has closed, and whoever sits down opens it again."""
    damaged: bool
    host_id: int | None
    inviter: str
    rules: Rules
    """With every seat filled. A game may be of fewer: see `rules_in_play`."""
    turn_seconds: int | None
    bot_level: str
    commitment: str
    """To the next game's secret, which itself stays in the database."""
    starts_at: datetime | None
    leads_to: Elsewhere | None
    """While it waits, a game to watch instead. Once it has closed, where its people went."""
    seats: tuple[Sitter | None, ...]
    bench: tuple[Sitter, ...]
    link_code: str
    neighbours: tuple[Neighbour, ...]
    tally: tuple[standings.Line, ...]
    keep: Keep | None
    part: Part | None
    locked: bool
    removed: Mapping[int, str]
    """By the host; with their names."""
    expelled: frozenset[int]
    """Removed by a moderator."""
    chat: tuple[Said, ...]
    """Not for everyone: see `reads_after`."""
    events: tuple[Line, ...]
    """Not for everyone: see `log_for`."""
    visits: Mapping[int, Came]
    """By player. Empty in a public room."""
    watching: Mapping[str, Watching]
    """By socket. Empty in a public room."""
    game: GameSnapshot | None
    counted: bool
    """Its game is."""
    ratings: Mapping[int | None, NewRating]
    """By player, after a rated game."""
    long_absent: frozenset[int]
    """In a rated game, the seats that would count as abandoned if it ended now."""
    chore_failed: bool
    """Something that should have followed the game has been set aside."""
    reading: object = field(default_factory=object, init=False, compare=False, repr=False)
    """Snapshots that share it differ only by their game's moves and by newer chat."""

    def with_game(self, game: GameSnapshot) -> "RoomSnapshot":
        """A later revision of its own game."""
        return self._changed(game=game)

    def with_message(self, spoken: Spoken) -> "RoomSnapshot":
        assert spoken.revision == self.revision + 1
        return self._changed(chat=(*self.chat, spoken.said)[-CHAT_SHOWN:], revision=spoken.revision)

    def _changed(self, **changes: object) -> "RoomSnapshot":
        """Unlike `replace`, it keeps `reading` and the cached properties."""
        changed = object.__new__(RoomSnapshot)
        vars(changed).update(vars(self), **changes)
        return changed

    @property
    def seated(self) -> list[Sitter]:
        return [seat for seat in self.seats if seat and seat.player_id is not None]

    @property
    def people(self) -> list[Sitter]:
        return [*self.seated, *self.bench]

    @property
    def link(self) -> str:
        """The path that invites people."""
        return self.keep.link if self.keep else f"/r/{self.link_code}/"

    @property
    def club(self) -> tuple[str, str] | None:
        """Its name and its page."""
        return (self.keep.name, self.keep.page) if self.keep else None

    @property
    def invited_by(self) -> str:
        """Whoever made the room, until they leave it to another host."""
        host = self.sitter(self.host_id)
        return host.name if host and not self.neighbours else self.inviter

    def leads_on(self, player_id: int | None) -> str:
        """The code of the table under this link that they should see instead, if any."""
        for table in self.neighbours:
            if any(one.player_id == player_id for one in table.people):
                return table.code
        others = [table.code for table in self.neighbours if table.open] or [self.link_code]
        return others[0] if self.closed_for in UNUSED and others[0] != self.code else ""

    def leads_back(self, player_id: int | None) -> str:
        """The page of what this table is a part of, once the table is over for them."""
        over = self.closed or self._has_got_up(player_id)
        return self.part.page if self.part and over else ""

    def _has_got_up(self, player_id: int | None) -> bool:
        played = player_id and self.game and self.game.has_seated(player_id)
        return bool(played) and not self.sitter(player_id)

    @property
    def taken(self) -> int:
        return len(self.seats) - self.seats.count(None)

    @property
    def rules_in_play(self) -> Rules:
        return self.game.state.rules if self.game else self.rules

    def sitter(self, player_id: int | None) -> Sitter | None:
        return self._sitters.get(player_id)

    @cached_property
    def _sitters(self) -> dict[int | None, Sitter]:
        return {seat.player_id: seat for seat in self.people}

    @property
    def last_said(self) -> int:
        return self.chat[-1].id if self.chat else 0

    @cached_property
    def watchers(self) -> tuple[Watching, ...]:
        """Each person once, in the order of their names; then each visitor without a name."""
        seated = {seat.player_id for seat in self.people}
        named = {one for one in self.watching.values() if one.player_id not in (None, *seated)}
        nameless = (one for one in self.watching.values() if one.player_id is None)
        return (*sorted(named, key=lambda one: (one.name.casefold(), one.player_id)), *nameless)

    def overlooks(self, socket: str, player_id: int | None) -> bool:
        """This socket has a room open that is not public, and the people in it do not know."""
        if self.policy.public or self.closed or self.sitter(player_id):
            return False
        if socket not in self.watching or self.watching[socket].player_id != player_id:
            return True
        # They were kept waiting by a removal that has since ended.
        return player_id is not None and player_id not in self.visits and not self.is_guarded

    @property
    def is_guarded(self) -> bool:
        """Someone has been removed, so strangers join the chat only by a seat or the host."""
        return not self.policy.public and bool(self.removed or self.expelled)

    def reads_after(self, player_id: int | None, listening_after: int) -> int | None:
        """The last message that is not for this person; None if no message is.

        Someone without a name has only what was said while their socket was `listening`.
        """
        if player_id in self.removed or player_id in self.expelled:
            return None
        if self.policy.public:
            return 0
        if player_id is None:
            return None if self.closed or self.is_guarded else listening_after
        return self.visits[player_id].after if player_id in self.visits else None

    def log_for(self, player_id: int | None) -> list[Line]:
        """Outside public rooms, nobody learns who came and went before they did."""
        visit = self.visits.get(player_id or 0)
        came = visit.at if visit else None
        lines = [
            line
            for line in self.events
            if self.policy.public
            or line.player_id in (None, player_id)
            or (came and came < line.at)
        ]
        lines += lines_of_game(self.game) if self.game else []
        return sorted(lines, key=lambda line: line.at)[-LINES_SHOWN:]

    def seat_lost(self, player_id: int | None) -> str:
        """Why someone has no seat, if that was not their choice: a `Happening`."""
        if player_id is None or self.sitter(player_id):
            return ""
        if player_id in self.expelled:
            return Happening.EXPELLED
        if player_id in self.removed:
            return Happening.SHOWN_OUT
        last = self.last_line(player_id)
        return last if last in _UNCHOSEN and (last != Happening.MOVED or self.leads_to) else ""

    def last_line(self, player_id: int | None) -> str:
        """The kind of the log's latest line about them."""
        return next((one.kind for one in reversed(self.events) if one.player_id == player_id), "")

    def is_open_to(self, player_id: int | None) -> bool:
        audience = self.part.audience if self.part else None
        may_watch = self.policy.watchable and (audience is None or player_id in audience)
        if may_watch or self.sitter(player_id):
            return True
        if self.policy.friends:
            return self.keep is not None and player_id in self.keep.members
        return self.closed or bool(self.leads_back(player_id))

    def is_behind(self, revision: int, game_revision: int | None) -> bool:
        shown = self.game.revision if self.game else 0
        return not self.damaged and (revision, game_revision or 0) > (self.revision, shown)
