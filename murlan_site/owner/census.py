"""Counting people and games: each seat once, in order, a few at a time.

Nothing is counted afresh, so no log-in or deletion changes a past day. A site that has just been
upgraded starts from its first seat.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta
from itertools import combinations, takewhile
from typing import Final, NamedTuple

from django.db import transaction
from django.db.models import Max, Min, Q, QuerySet

from games.daily.days import day_at
from games.play import chores
from games.play.attendance import CROSSING
from games.play.models import Attendance, AttendanceChange, Seat
from murlan_site.owner.models import Bookmark, add_to_day

FIRST_VISIT: Final = timedelta(hours=12)
"""Not the first day, or whoever played past midnight would have come back."""
TIME_TO_RETURN: Final = timedelta(days=7)
SETTLED: Final = 3 * CROSSING
"""By then a seat can no longer be withdrawn, and every seat before it is committed."""
BATCH: Final = 100
"""Moves wait for the same database thread."""
_LATE: Final = timedelta(minutes=5)
_UNKNOWN: Final = datetime.fromisoformat("2000-01-01T00:00Z")
"""For a time that cannot be read. No chart goes back so far."""


class _Sitting(NamedTuple):
    id: int
    player: int
    game: int
    number: int
    at: datetime


_Meeting = tuple[_Sitting, _Sitting]
"""Two people in one game: who sat first, and who then."""
_Count = tuple[datetime, str]
"""When it counts, and the field of its day."""


@chores.in_steps(seconds=30)
def count_some(now: datetime) -> bool:
    """Whether there may be more."""
    after = _bookmark()
    # A seat from the future is from before the clock was set back, and would hold up all others.
    batch = list(takewhile(lambda one: abs(now - one.at) > SETTLED, _next(after, BATCH)))
    if not batch:
        return False
    gains: defaultdict[date, Counter[str]] = defaultdict(Counter)
    for at, field in _counts(batch):
        gains[day_at(at)][field] += 1
    with transaction.atomic():
        Bookmark.objects.get_or_create(pk=1)
        if not Bookmark.objects.filter(seat=after).update(seat=batch[-1].id):
            return False  # Another server is counting.
        for day in sorted(gains):
            add_to_day(day, gains[day])
    return len(batch) == BATCH


def is_behind(now: datetime) -> bool:
    return any(now - one.at > _LATE for one in _next(_bookmark(), 1))


def _bookmark() -> int:
    return Bookmark.objects.values_list("seat", flat=True).first() or 0


def _next(after: int, most: int) -> list[_Sitting]:
    return _sittings(Q(pk__gt=after), most)


def _sittings(which: Q, most: int | None = None) -> list[_Sitting]:
    """People's alone: neither a bot's seat nor one in an imported game has a player."""
    seats = Seat.objects.filter(which, player__isnull=False).order_by("pk")
    rows = seats.values_list("pk", "player", "game", "number", "joined_at", "game__started_at")
    return [
        _Sitting(pk, player, game, number, joined or started or _UNKNOWN)
        for pk, player, game, number, joined, started in rows[:most]
    ]


def _counts(batch: list[_Sitting]) -> Iterator[_Count]:
    start, so_far = batch[0].id, Q(pk__lte=batch[-1].id)
    tables = _sittings(so_far & Q(game__in={one.game for one in batch}))
    firsts, lasts = _ends(Seat.objects.filter(player__in={s.player for s in tables}, pk__lt=start))
    for one in batch:
        last, first = lasts.get(one.player), firsts.setdefault(one.player, one)
        lasts[one.player] = one
        if last is None:
            yield one.at, "newcomers"
        elif last.at < first.at + FIRST_VISIT <= one.at <= first.at + TIME_TO_RETURN:
            yield first.at, "came_back"
        if last is None or day_at(last.at) < day_at(one.at):
            yield one.at, "people"

    openers = {one.game: one for one in reversed(tables)}
    yield from ((one.at, "games") for one in openers.values() if one.id >= start)

    # Whether a meeting is someone's first shows in their other games. Only newcomers' are read.
    earliest = min(one.at for one in batch)
    new = [player for player, first in firsts.items() if first.at + FIRST_VISIT > earliest]
    theirs = Seat.objects.filter(so_far, player__in=new).values("game")
    shared, met = set[int](), set[int]()
    for earlier, later in _meetings({*tables, *_sittings(so_far & Q(game__in=theirs))}):
        is_news = later.id >= start
        if is_news and later.game not in shared:
            yield openers[later.game].at, "shared_games"
        for player in {earlier.player, later.player} - met if is_news else ():
            if later.at < firsts[player].at + FIRST_VISIT:
                yield firsts[player].at, "met"
        shared.add(later.game)
        met |= {earlier.player, later.player}


def _ends(seats: QuerySet[Seat]) -> tuple[dict[int, _Sitting], dict[int, _Sitting]]:
    """Each player's first and last."""
    spans = seats.order_by().values_list("player").annotate(Min("pk"), Max("pk"))
    ends = _sittings(Q(pk__in=[pk for _, *both in spans for pk in both]))
    return {one.player: one for one in reversed(ends)}, {one.player: one for one in ends}


def _meetings(sittings: Iterable[_Sitting]) -> list[_Meeting]:
    """In the order in which they came about. A latecomer meets nobody who has left for good."""
    tables = defaultdict(list)
    for one in sorted(sittings):
        tables[one.game].append(one)
    pairs = [
        (earlier, later)
        for table in tables.values()
        for earlier, later in combinations(table, 2)
        if earlier.number != later.number
    ]
    joined = {later.game for earlier, later in pairs if later.at > earlier.at}
    changes = defaultdict(list)
    for change in AttendanceChange.objects.filter(game__in=joined).order_by("pk"):
        changes[change.game_id, change.seat].append(change)

    def were_together(earlier: _Sitting, later: _Sitting) -> bool:
        own = changes[earlier.game, earlier.number]
        since = [one.attendance for one in own if earlier.at <= (one.at or _UNKNOWN) <= later.at]
        return not since or since[-1] not in (Attendance.GONE, Attendance.REMOVED)

    return sorted((pair for pair in pairs if were_together(*pair)), key=lambda pair: pair[::-1])
