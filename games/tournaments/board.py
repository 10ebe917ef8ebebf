"""What a tournament's page and its projector show by themselves.

A server reads a board once for all its pages. The long lists are the same for every viewer, so
they are rendered once, and js/tournament.js marks the viewer's line.
"""

from collections import defaultdict
from collections.abc import Hashable
from datetime import datetime, timedelta
from functools import cached_property, lru_cache
from typing import Final, NamedTuple

from django.db.models import Count, OuterRef, Subquery
from django.urls import reverse
from django.utils import timezone

from games.lobby.panels import Parts
from games.play.models import Hand
from games.rooms.models import RoomSeat
from games.rooms.screens import Countdown, render_countdown
from games.table.fragments import Region, Worded, region, render, render_compact
from games.table.wording import RULE_SET_NAMES, rule_set_of
from games.tournaments import api, rounds
from games.tournaments.models import Close, Table, Tournament
from games.tournaments.results import Results
from games.tournaments.standings import Field, Person
from games.tournaments.tables import is_gathering

COUNTED_DOWN: Final = timedelta(hours=1)
"""A start that is further off is given as a date."""
GONE: Final[Parts] = {"tournament": Worded(render, region("tournaments/parts/gone.html"))}


class TableLine(NamedTuple):
    number: int
    code: str
    """Empty unless it is open."""
    sides: tuple[tuple[int, tuple[str, ...]], ...]
    """Each entry's id and names."""
    bots: int
    hand: int
    finished: bool


class Board:
    def __init__(self, tournament: Tournament, now: datetime) -> None:
        self.tournament, self.field = tournament, Field(tournament)
        self.round = tournament.last_round()
        self.begun = self.round.number if self.round else 0
        self.standings = self.field.standings()
        self.scored = len(self.standings[0].by_round) if self.standings else 0
        self.people = sum(not person.left for person in self.field.people.values())
        self.door = api.closed_door(tournament, self.begun, self.people)
        self._places = {one.entry_id: one for one in self.standings}
        self._gathering = bool(self.round and is_gathering(self.round, now))
        self._next_at = self._next_moment()
        self._is_near = bool(self._next_at and self._next_at - now < COUNTED_DOWN)
        self._enough = rounds.has_enough(tournament, self.field, begun=self.begun > 0)
        self._tokens = (
            dict(tournament.entries.filter(seatings=None).values_list("pk", "token"))
            if self.field.rules.teams
            else {}
        )
        self._members = tournament.audience()
        self._tables = self._read_tables() if self.phase == "playing" else {}
        seats = RoomSeat.objects.filter(room__in=api.open_rooms(tournament))
        self._seated = frozenset(seats.values_list("player", flat=True) if self._tables else ())
        self._results = None
        if self.round and self.round.scored:
            self._results = Results(self.round, list(self.round.tables.all()), self.field)

    @property
    def phase(self) -> str:
        if self.tournament.ended_at:
            return "ended"
        if self.round and not self.round.ended_at:
            return "playing"
        return "between" if self.round else "waiting"

    def _next_moment(self) -> datetime | None:
        """When a round starts, or the running one's time is up."""
        due_at = self.tournament.due_at
        if self.round and self.phase == "playing":
            return self.round.starts_at if self._gathering else due_at
        return due_at and due_at + rounds.time_to_gather(self.field)

    def _read_tables(self) -> dict[int, TableLine]:
        dealt = Hand.objects.filter(game=OuterRef("room__game")).order_by("-number")
        rows = Table.objects.filter(round=self.round).values_list(
            *("pk", "number", "seats", "room__code", "finished_at", "room__starts_at"),
            *(Subquery(dealt.values("number")[:1]), Count("games")),
        )
        lines = {}
        for key, number, seats, code, finished, dealing, hand, earlier in rows.order_by("number"):
            sides = tuple(
                (s.entry_id, self.field.names(s.entry_id)) for s in self.field.tables[key]
            )
            lines[key] = TableLine(
                number,
                "" if finished else code or "",
                sides,
                seats - len(sides) * self.field.entry_size,
                max(1, (hand or 0) + earlier - bool(dealing)),
                finished is not None,
            )
        return lines

    def is_open_to(self, viewer_id: int | None) -> bool:
        closed = self.tournament.ending == Close.MODERATED
        return not closed and (self._members is None or viewer_id in self._members)

    def organises(self, viewer_id: int | None) -> bool:
        return viewer_id is not None and viewer_id == self.tournament.organiser_id

    def may_enter(self, viewer_id: int | None) -> bool:
        me = self.field.people.get(viewer_id or 0)
        return not self.door and (me is None or (me.left and not me.removed))

    def parts(self, viewer_id: int | None, origin: str, *, projector: bool = False) -> Parts:
        if not self.is_open_to(viewer_id):
            return GONE
        link = "" if self.door else origin + self.tournament.get_absolute_url()
        code = self.tournament.code
        if projector:
            way_in = _part("way_in", link=link, host=origin.partition("://")[2], code=code)
            return self._shared | {"way_in": Worded(render, way_in)}
        own, partner_link = self._own(viewer_id, origin)
        personal = {
            "own": own,
            "run": self._controls if self.organises(viewer_id) else _part("run"),
            "invite": _part("invite", link="" if partner_link else link, code=code),
        }
        return self._shared | {name: Worded(render, part) for name, part in personal.items()}

    @cached_property
    def _shared(self) -> Parts:
        tournament, field = self.tournament, self.field
        lines = tuple(self._tables.values())
        head = _part(
            "head",
            name=tournament.name,
            rules=field.rules,
            rule_set=RULE_SET_NAMES[rule_set_of(field.rules)],
            rounds=tournament.round_count,
            duplicate=tournament.duplicate,
            for_club=tournament.club_id is not None,
            phase=self.phase,
            begun=self.begun,
            upcoming=self.begun + (not self._gathering),
            gathering=self._gathering,
            scored=self.scored,
            due_at=self._next_at,
            is_near=self._is_near,
            overdue=tournament.starts_at is not None,
            paused=tournament.paused,
            ending=tournament.ending,
        )
        podium = tuple(one for one in self.standings if one.is_on_podium and tournament.ended_at)
        lists = {
            "tables": _part(
                "tables",
                tables=lines,
                done=sum(one.finished for one in lines),
                hands=field.rules.hands,
                watchable=tournament.policy.watchable,
            ),
            "standings": _part(
                "standings",
                code=tournament.code,
                lines=self.standings if self.scored or not tournament.ended_at else (),
                rounds=tuple(range(1, self.scored + 1)),
                scored=self.scored,
                final=tournament.ended_at is not None,
                pairs=field.rules.teams,
                people=self.people,
                single=() if self.door else self._single,
            ),
        }
        return {
            "head": Worded(render, head),
            "clock": Worded(_render_clock, self._next_at if self._is_near else None),
            "word": Worded(render, _part("word", notice=tournament.notice)),
            "podium": Worded(render, _part("podium", lines=podium)),
            **{name: Worded(_render_long, part) for name, part in lists.items()},
        }

    @cached_property
    def _partners(self) -> dict[int, list[Person]]:
        """By entry, with those who were removed."""
        found = defaultdict(list)
        for person in self.field.people.values():
            if person.entry_id:
                found[person.entry_id].append(person)
        return dict(found)

    @cached_property
    def _single(self) -> tuple[str, ...]:
        """Those who have no partner yet."""
        entries = self.field.entries.items()
        return tuple(some[0].name for key, some in entries if not self.field.is_formed(key))

    @property
    def _controls(self) -> Region:
        return _part(
            "run",
            code=self.tournament.code,
            phase=self.phase,
            begun=self.begun,
            upcoming=self.begun + 1,
            is_last=self.begun == self.tournament.round_count,
            is_timed=self.tournament.due_at is not None,
            paused=self.tournament.paused,
            enough=self._enough,
            single=len(self._single),
            has_notice=self.tournament.notice != "",
        )

    def _own(self, viewer_id: int | None, origin: str) -> tuple[Region, str]:
        """With the link that invites their partner, if they need one."""
        me = self.field.people.get(viewer_id or 0)
        entry_id = me.entry_id if me and not me.removed else None
        is_in, code = me is not None and not me.left, self.tournament.code
        standing = self._places.get(entry_id or 0) if self.scored else None
        sat = self.field.sat.get(entry_id or 0, [])
        table = self._tables.get(sat[-1].table_id) if sat else None
        if table and table.code and viewer_id not in self._seated:
            table = None  # They have given up their seat in this round.
        last = self._results.seat_of(entry_id) if self._results else None
        link = ""
        if entry_id in self._tokens and not (self.field.is_formed(entry_id) or self.door):
            link = origin + reverse("tournament_partner", args=[code, self._tokens[entry_id]])
        others = (one for one in self._partners.get(entry_id or 0, ()) if one != me)
        own = _part(
            "own",
            code=code,
            phase=self.phase,
            key=entry_id,
            name=me.name if me else "",
            is_in=is_in,
            is_far=self._next_at is not None and not (self._is_near or self.begun),
            may_enter=self.may_enter(viewer_id),
            organises=self.organises(viewer_id),
            has_left=me is not None and me.left,
            removed=me is not None and me.removed,
            door=self.door and self.door.value,
            link=link,
            partner=next(others, None),
            is_formed=entry_id is not None and self.field.is_formed(entry_id),
            table=(table.number, table.code, table.finished) if table and is_in else None,
            upcoming=self.begun + 1 if self.begun < self.tournament.round_count else 0,
            row=standing.row if standing else None,
            entries=len(self.standings) if standing else 0,
            last=last and (last.round, (last.tenths or 0) / 10, last.missed),
            verdicts=self._results.verdicts(entry_id) if self._results else (),
        )
        return own, link


def _part(part: str, /, **context: Hashable) -> Region:
    return region(f"tournaments/parts/{part}.html", **context)


def _render_clock(due_at: datetime | None, language: str) -> str:
    return render_countdown(Countdown(due_at) if due_at else None, timezone.now())


@lru_cache(maxsize=64)
def _render_long(part: Region, language: str) -> str:
    """These are too long, and change too often, for the cache that all regions share."""
    return render_compact(part.template, dict(part.context), language)
