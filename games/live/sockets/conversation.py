"""What one browser is shown of a room's chat, of its people and of the viewer's own sanctions.

These parts lie outside the stage, and the field that is typed in is in none of them, so no push
disturbs a half-typed message.
"""

import heapq
from bisect import bisect
from collections.abc import Hashable, Sequence
from datetime import UTC, datetime
from typing import Final, NamedTuple

from django.utils import translation
from django.utils.html import format_html

from accounts.handles import handle_of
from accounts.models import SanctionKind
from accounts.standing import Standing
from games.chat.messages import Voice
from games.chat.phrases import PHRASES, REACTIONS
from games.invitations import notices as invitations
from games.live.sockets.admission import Viewer
from games.live.sockets.notices import Cause, describe
from games.play.snapshots import SeatSnapshot
from games.rooms.snapshots import RoomSnapshot, Said, Sitter, Watching
from games.table.fragments import Region, region, render
from games.table.problems import Problem
from games.table.scene import Line, position

_MOST_NAMED: Final = 8
_MOST_LINES: Final = 200
_LONG_AGO: Final = datetime.min.replace(tzinfo=UTC)


class Person(NamedTuple):
    handle: str
    name: str
    muted: bool
    blocked: bool
    watches: bool
    welcome: bool | None
    """For the host alone, of those whom they can remove or let in."""


class Conversation:
    def __init__(self, language: str, socket: str) -> None:
        self.lists_people = False
        self._listed: dict[int | None, str] = {}
        """While the list is open nobody leaves it, so that no Block slides under a finger."""
        self._socket = socket
        self._listening_after: int | None = None
        self._language = language
        self._basis: Hashable = None
        self._lines: tuple[Said | Line, ...] | None = None
        self._latest: int | None = None
        self._sent: dict[str, Region] = {}

    def frame(self, room: RoomSnapshot, viewer: Viewer | None) -> str:
        """The HTML that brings the browser up to date; empty after most moves."""
        game = room.game
        table = game and (game.id, game.ending, game.state.turn is None, game.seats)
        basis = (room.reading, table, viewer, self.lists_people and (room.revision,))
        if basis == self._basis:
            return self._newer_chat(room, viewer)
        self._basis = basis
        heard = self._heard(room, viewer)
        regions = {"voice": _voice(room, viewer), "sanction": _sanction(viewer)}
        if viewer or "invitation" in self._sent:
            regions["invitation"] = invitations.region(viewer.invitation if viewer else None)
        if not room.policy.public:
            regions["listeners"] = _listeners(room)
        if self.lists_people:
            self._listed |= _met(room, viewer, heard)
            regions["people"] = _people(room, viewer, self._listed)
        else:
            self._listed = {}
        changed = [part for name, part in regions.items() if self._sent.get(name) != part]
        self._sent = regions
        log = self._log(room, viewer, _unmuted(room, viewer, heard))
        return log + "".join(render(part, self._language) for part in changed)

    def _newer_chat(self, room: RoomSnapshot, viewer: Viewer | None) -> str:
        """Nothing else has changed, so the log is only added to."""
        latest = self._latest or 0
        if room.last_said <= latest:
            return ""
        self._latest = room.last_said
        news = _unmuted(room, viewer, self._heard(room, viewer, since=latest))
        if not news:
            return ""
        self._lines = (*(self._lines or ()), *news)[-_MOST_LINES:]
        lines = (render(_line(room, viewer, one, fresh=True), self._language) for one in news)
        return f'<ol id="chat-log" hx-swap-oob="beforeend">{"".join(lines)}</ol>'

    def _heard(self, room: RoomSnapshot, viewer: Viewer | None, since: int = 0) -> tuple[Said, ...]:
        """Outside public rooms, nobody reads unseen, nor what was said before they came."""
        player_id = viewer.player_id if viewer else None
        if room.overlooks(self._socket, player_id):
            return ()
        if self._listening_after is None or viewer:
            self._listening_after = room.last_said
        after = room.reads_after(player_id, self._listening_after)
        return () if after is None else room.chat[bisect(room.chat, (max(after, since) + 1,)) :]

    def _log(self, room: RoomSnapshot, viewer: Viewer | None, chat: tuple[Said, ...]) -> str:
        """The chat, with the lines of the table's log in between."""
        told = room.log_for(viewer.player_id if viewer else None)
        both: tuple[Sequence[Said | Line], ...] = (chat, told)
        lines = tuple(heapq.merge(*both, key=lambda one: one.at or _LONG_AGO))
        before, self._lines = self._lines, lines
        # What was said before this socket opened, or was hidden when said, gets no bubble.
        latest, self._latest = self._latest, max(self._latest or 0, room.last_said)
        if lines == before:
            return ""
        fresh = {said for said in chat if latest is not None and said.id > latest}
        oldest = room.chat[0].id if room.chat else 0
        kept = tuple(one for one in before or () if isinstance(one, Line) or one.id >= oldest)
        appended = before is not None and kept != lines and lines[: len(kept)] == kept
        parts = (
            _told(one) if isinstance(one, Line) else _line(room, viewer, one, fresh=one in fresh)
            for one in (lines[len(kept) :] if appended else lines)
        )
        swap = ' hx-swap-oob="beforeend"' if appended else ""
        return f'<ol id="chat-log"{swap}>{"".join(render(p, self._language) for p in parts)}</ol>'


def _told(line: Line) -> Region:
    key = f"{line.kind}-{line.at.timestamp():.3f}"
    return region("chat/told.html", key=key, kind=line.kind, name=line.name, other=line.other)


def render_result(cause: Cause | None, language: str) -> str:
    """The answer to a chat message. The browser empties its field only once that was said."""
    if cause is None:
        return '<p id="chat-result" data-said></p>'
    with translation.override(language):
        return format_html('<p id="chat-result" data-reason="{}">{}</p>', *describe(cause))


def _unmuted(
    room: RoomSnapshot, viewer: Viewer | None, heard: tuple[Said, ...]
) -> tuple[Said, ...]:
    if viewer is None:
        return heard
    game = room.game
    plays = game and not game.ending and game.seat_of(viewer.player_id) is not None
    return tuple(
        said
        for said in heard
        if said.player_id not in viewer.avoids and not (game and plays and said.aside_in == game.id)
    )


def _line(room: RoomSnapshot, viewer: Viewer | None, said: Said, *, fresh: bool) -> Region:
    me = viewer.player_id if viewer else None
    return region(
        "chat/line.html",
        id=str(said.id),
        name=said.name,
        words=PHRASES.get(said.phrase) or REACTIONS.get(said.phrase) or said.text,
        reaction=said.phrase if said.phrase in REACTIONS else "",
        notice=said.player_id is None,
        aside=said.aside_in is not None,
        mine=me is not None and said.player_id == me,
        fresh=fresh,
        position=_position(room, me, said.player_id) if fresh and said.player_id else None,
    )


def _position(room: RoomSnapshot, viewer_id: int | None, speaker_id: int) -> int | None:
    """Where the speaker's seat is drawn; None for a spectator."""
    if room.game is None:
        sitter = room.sitter(speaker_id)
        return room.seats.index(sitter) if sitter and sitter in room.seats else None
    seat = room.game.seat_of(speaker_id)
    bottom = room.game.seat_of(viewer_id) or 0
    return None if seat is None else position(seat, bottom, len(room.game.seats))


def _voice(room: RoomSnapshot, viewer: Viewer | None) -> Region:
    silenced: Problem | None = Problem.NAMELESS
    held = None
    if viewer:
        voice = Voice(room, viewer.player_id, viewer.guest, viewer.standing)
        silenced, held = voice.silenced, voice.held_to_phrases
    problem = Problem.CLOSED if room.closed else silenced or held
    return region(
        "chat/voice.html",
        may="text" if problem is None else "phrases" if problem is held else "nothing",
        reason=problem.name.lower() if problem else "",
        words=problem.value if problem else "",
        code=room.code if problem else "",
    )


def _sanction(viewer: Viewer | None) -> Region:
    standing = viewer.standing if viewer else Standing()
    sanction = standing.ban or standing.unseen
    if not sanction:
        return region("chat/sanction.html")
    return region(
        "chat/sanction.html",
        id=sanction.pk,
        kind="answer" if standing.answered and not standing.ban else sanction.kind,
        title=SanctionKind(sanction.kind).label,
        reason=sanction.reason,
        until=sanction.until,
    )


def _listeners(room: RoomSnapshot) -> Region:
    names = [one.name for one in room.watchers if one.player_id is not None]
    return region(
        "chat/listeners.html",
        names=tuple(names[:_MOST_NAMED]),
        more=len(names[_MOST_NAMED:]),
        nameless=len(room.watchers) - len(names),
    )


def _met(
    room: RoomSnapshot, viewer: Viewer | None, heard: tuple[Said, ...]
) -> dict[int | None, str]:
    """Everyone whom the viewer could have a complaint about here."""
    met: tuple[SeatSnapshot | Sitter | Watching | Said, ...] = (
        *(room.game.seats if room.game else ()),
        *room.people,
        *room.watchers,
        *heard,
    )
    names = {one.player_id: one.name for one in met}
    if viewer is not None and viewer.player_id == room.host_id:
        names.update(room.removed.items())
    return names


def _people(room: RoomSnapshot, viewer: Viewer | None, names: dict[int | None, str]) -> Region:
    avoids = viewer.avoids if viewer else {}
    hosts = viewer is not None and viewer.player_id == room.host_id
    watching = {one.player_id for one in room.watchers}

    def welcome(other: int) -> bool | None:
        known = other in watching or other in room.visits or other in room.removed
        open_to_host = hosts and known and not (room.sitter(other) or other in room.expelled)
        return other in room.visits if open_to_host else None

    people = tuple(
        Person(
            handle_of(other),
            name,
            other in avoids,
            avoids.get(other, False),
            other in watching,
            welcome(other),
        )
        for other, name in names.items()
        if other is not None and not (viewer and other == viewer.player_id)
    )
    return region(
        "chat/people.html",
        people=people,
        nameless=sum(one.player_id is None for one in room.watchers),
        code=room.code,
        known=viewer is not None,
    )
