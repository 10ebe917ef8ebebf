"""What a club's page and its card on the home page show by themselves.

These are plain values, so that a server reads them once for all its pages of a club.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import date, datetime, timedelta
from typing import Final, NamedTuple

from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Coalesce

from accounts.models import Avoidance
from accounts.privacy import Fact, hidden
from games.clubs import standings
from games.clubs.models import ALL_TIME, CLUB, Club, Member, memberships
from games.clubs.standings import Evening, Standing
from games.lobby.panels import Parts
from games.play.log import DamagedError, read_rules
from games.play.models import Game
from games.rooms.models import Room, RoomSeat
from games.rules import STANDARD, Rules
from games.rules.ruleset import MOST_SEATS
from games.table.fragments import Region, Worded, region, render

SEEN_LASTS: Final = timedelta(seconds=25)
"""After the club's page was last known to be open."""
_CARD: Final = "clubs/card.html"
CHANGE_OF_PAGE: Final = timedelta(seconds=5)
MOST_NAMED: Final = 12
MOST_RANKED: Final = 10
GONE: Final[Parts] = {"club": Worded(render, region("clubs/gone.html"))}
_NO_CARD: Final[Parts] = {"club_card": Worded(render, region(_CARD))}


class Person(NamedTuple):
    player_id: int
    name: str
    shown: bool
    """They are there now, and do not hide it."""
    table: str = ""
    """Its code."""
    seated: bool = False
    playing: bool = False
    size: int = MOST_SEATS


class Company(NamedTuple):
    """Who is in one club now: on its page, or with a place at one of its tables."""

    people: tuple[Person, ...] = ()
    blocks: frozenset[tuple[int, int]] = frozenset()
    """By these people: who blocks, and whom."""

    def seen_by(self, viewer_id: int | None) -> list[Person]:
        blockers = {blocker for blocker, blocked in self.blocks if blocked == viewer_id}
        return [one for one in self.people if one.shown and one.player_id not in blockers]


class Table(NamedTuple):
    code: str
    names: tuple[str, ...]
    free: int
    benched: int
    playing: bool


class Book(NamedTuple):
    """A club at one revision."""

    revision: int
    deaf: frozenset[int]
    """Those who have muted the note's author."""
    members: Mapping[int, str]
    """By player, their roles."""
    evening: Evening | None
    month: date
    standings: tuple[Standing, ...]


def read_book(club: Club, now: datetime) -> Book:
    """The standings are the month's, or all time's until the month has a game."""
    month = standings.this_month(club, now)
    ranked = standings.standings(club, month)
    deaf = Avoidance.objects.filter(avoided=club.noted_by_id or 0).values_list("player", flat=True)
    return Book(
        revision=club.revision,
        deaf=frozenset(deaf if club.note else ()),
        members=dict(memberships().filter(club=club).values_list("player", "role")),
        evening=standings.last_evening(club, now),
        month=month if ranked else ALL_TIME,
        standings=ranked or standings.standings(club),
    )


def read_company(now: datetime, club_ids: Collection[int] | None = None) -> dict[int, Company]:
    """Of these clubs, or of all where someone is. It takes three queries at most."""
    seats = RoomSeat.objects.filter(room__kind=CLUB.kind, room__closed_at=None).exclude(player=None)
    looking = memberships().filter(seen_at__gt=now - SEEN_LASTS)
    if club_ids is not None:
        seats = seats.filter(Q(room__club__in=club_ids) | Q(room__main__club__in=club_ids))
        looking = looking.filter(club__in=club_ids)
    hides = hidden(Fact.ONLINE, None)
    found: defaultdict[int, dict[int, Person]] = defaultdict(dict)
    for club, player, name, hiding in looking.values_list("club", "player", "player__name", hides):
        found[club][player] = Person(player, name, not hiding)
    rows = seats.annotate(
        club=Coalesce("room__club", "room__main__club"),
        hides=hides,
    ).select_related("player", "room__game")
    for seat in sorted(rows, key=lambda seat: seat.room_id):
        assert seat.player is not None
        people, who = found[seat.club], seat.player
        there = people.pop(who.pk, None) is not None or seat.absence(now) < CHANGE_OF_PAGE
        room = seat.room
        size = _rules(room.game).seats if room.game and room.is_playing else MOST_SEATS
        place = (room.code, seat.number is not None, room.is_playing, size)
        people[who.pk] = Person(who.pk, who.name, there and not seat.hides, *place)
    everyone = [player for people in found.values() for player in people]
    blocks = Avoidance.objects.filter(player__in=everyone, blocked=True)
    pairs = list(blocks.values_list("player", "avoided"))
    return {
        club: Company(tuple(people.values()), frozenset(p for p in pairs if p[0] in people))
        for club, people in found.items()
    }


def page_parts(
    club: Club, book: Book, company: Company, viewer_id: int | None, origin: str
) -> Parts:
    """For anyone who is not in the club, one part that takes the place of all."""
    if viewer_id is None or viewer_id not in book.members:
        return GONE
    here = company.seen_by(viewer_id)
    others = [one.name for one in here if one.player_id != viewer_id]
    own = next((one for one in company.people if one.player_id == viewer_id and one.table), None)
    top = [row for row in book.standings if row.place <= MOST_RANKED or row.player_id == viewer_id]
    tonight = book.evening.lines if book.evening and book.evening.is_tonight else ()
    return _parts(
        club_head=region(
            "clubs/head.html",
            name=club.name,
            moderated=club.moderated,
            note="" if viewer_id in book.deaf else club.note,
            note_removed=club.note_removed,
        ),
        club_here=region("clubs/here.html", names=tuple(others[:MOST_NAMED]), count=len(others)),
        club_seat=region(
            "clubs/seat.html",
            own=own and own.table,
            rules=_rules(club.room),
            clock=club.room.turn_seconds,
        ),
        club_role=region("clubs/role.html", role=book.members[viewer_id], public_id=club.public_id),
        club_invite=region("clubs/invite.html", link=origin + club.link),
        club_tables=region("clubs/tables.html", tables=tuple(_tables(company, here))),
        club_lead=region(
            "clubs/lead.html",
            leaders=tuple(row for row in book.standings if row.place == 1)[:MOST_NAMED],
            month=book.month != ALL_TIME,
            tonight=tuple(one.name for one in tonight if 0 < one.wins == tonight[0].wins)[
                :MOST_NAMED
            ],
        ),
        club_evening=region("clubs/evening.html", evening=book.evening, me=viewer_id),
        club_standings=region(
            "clubs/month.html",
            rows=tuple(top),
            month=book.month if book.month != ALL_TIME else None,
            me=viewer_id,
        ),
    )


def _parts(**regions: Region) -> Parts:
    return {name: Worded(render, part) for name, part in regions.items()}


def _rules(row: Room | Game) -> Rules:
    try:
        return read_rules(row.rules)
    except DamagedError:  # Whoever reads the room next sets it aside.
        return STANDARD


def _tables(company: Company, shown: list[Person]) -> Iterable[Table]:
    """Every seat counts, and only those who are shown are named."""
    for code in dict.fromkeys(one.table for one in company.people if one.table):
        people = [one for one in company.people if one.table == code]
        seated = sum(one.seated for one in people)
        names = tuple(one.name for one in people if one in shown)
        if names:
            free = max(0, people[0].size - seated)
            yield Table(code, names, free, len(people) - seated, people[0].playing)


def read_cards(player_ids: Collection[int], now: datetime) -> dict[int, Region]:
    """For those of these players who are in a club where someone else is: the liveliest."""
    companies = read_company(now)
    places = memberships().filter(club__in=list(companies)).order_by("club")
    if len(player_ids) == 1:  # For a crowd, the ORM does much work for each value in a list.
        places = places.filter(player__in=player_ids)
    best: dict[int, tuple[int, Region]] = {}
    for player, club, key, name in places.values_list(
        "player", "club", "club__public_id", "club__name"
    ):
        seen = companies[club].seen_by(player) if player in player_ids else ()
        others = [one.name for one in seen if one.player_id != player]
        if len(others) > (best[player][0] if player in best else 0):
            card = region(_CARD, public_id=key, name=name, first=others[0], more=len(others) - 1)
            best[player] = (len(others), card)
    return {player: card for player, (_, card) in best.items()}


def card_parts(card: Region | None) -> Parts:
    return _parts(club_card=card) if card else _NO_CARD


def note_seen(club_id: int, player_ids: Collection[int], now: datetime) -> None:
    """One whose row is locked is renewed the next time."""
    free = Member.objects.filter(club=club_id, player__in=player_ids, left_at=None)
    with transaction.atomic():
        keys = list(free.select_for_update(skip_locked=True).values_list("pk", flat=True))
        Member.objects.filter(pk__in=keys).update(seen_at=now)
