"""Writing the notebook: entering a game, striking one, and keeping the totals in step.

Like every change to a club, each of these runs under the seating lock.
"""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from itertools import permutations
from typing import Final
from zoneinfo import ZoneInfo

from django.db.models import F

from games.clubs.models import ALL_TIME, CLUB, Club, Entry, Meeting, Member, Score, Total
from games.play import chores
from games.play.models import Game
from games.play.policies import PRIVATE
from games.ratings.standings import finishes
from games.ratings.totals import write_rows
from games.rooms import api as rooms

DAWN: Final = timedelta(hours=6)
"""Until then it is still the evening before."""
PLAYING_ON: Final = timedelta(hours=1)
WHOLE: Final = 12
"""A share of one, two or three opponents, with ties as halves, is a whole number of twelfths."""


def evening_at(club: Club, moment: datetime) -> date:
    return (moment.astimezone(ZoneInfo(club.zone)).replace(tzinfo=None) - DAWN).date()


def _evening_of(club: Club, game: Game) -> date:
    """Those who play on through the dawn have until noon."""
    last = club.last_entry()
    plays_on = last and last.game.ended_at and game.started_at - last.game.ended_at < PLAYING_ON
    if last and plays_on and last.evening == evening_at(club, game.started_at - DAWN):
        return last.evening
    return evening_at(club, game.started_at)


# A game that began in a private room may end in the club that was made of it.
@chores.after_game("notebook", CLUB)
@chores.after_game("notebook-of-a-new-club", PRIVATE)
def follow_game(game: Game) -> None:
    rooms.hold()
    if club := Club.objects.filter(room__games__game=game, closed_at=None).first():
        enter(club, game)
        Club.objects.filter(pk=club.pk).update(revision=F("revision") + 1)
        club.room.tell_tables()


def enter(club: Club, game: Game) -> None:
    """Once, and only if it was played to its end."""
    ends = finishes(game, game.seats.all())
    if not ends or Entry.objects.filter(game=game).exists():
        return
    entry = club.entries.create(game=game, evening=_evening_of(club, game))
    members = club.members.filter(player__in=[end.player_id for end in ends])
    places = {member.player_id: member.moved_to_id or member.pk for member in members}
    scores = []
    # One who lost their phone may have sat down twice.
    for place, end in {places[e.player_id]: e for e in ends if e.player_id in places}.items():
        others = [other.side_points for other in ends if other.side != end.side]
        scores.append(
            Score(
                entry=entry,
                member_id=place,
                side=end.side,
                points=end.points,
                side_points=end.side_points,
                won=end.won,
                opponents=len(others),
                beaten=sum(points < end.side_points for points in others),
                level=others.count(end.side_points),
            )
        )
    Score.objects.bulk_create(scores)
    _book(club, [entry.pk], 1)


def set_struck(entry: Entry, by: Member, now: datetime, *, struck: bool) -> None:
    """In a club that is being edited. A struck game stays listed, and counts for nothing."""
    row = Entry.objects.filter(pk=entry.pk, struck_at__isnull=struck)
    if row.update(struck_at=now if struck else None, struck_by=by if struck else None):
        _book(by.club, [entry.pk], -1 if struck else 1)


def merge(old: Member, new: Member) -> None:
    """Give one place's results to another, but for games in which both played."""
    own = old.scores.exclude(entry__in=new.scores.values("entry"))
    counted = list(own.filter(entry__struck_at=None).values_list("entry", flat=True))
    _book(old.club, counted, -1)
    own.update(member=new)
    _book(old.club, counted, 1)
    Entry.objects.filter(struck_by=old).update(struck_by=new)


def _book(club: Club, entry_ids: Sequence[int], sign: int) -> None:
    """Add these games to the totals, or take them off."""
    entries = Entry.objects.filter(pk__in=entry_ids).prefetch_related("scores")
    games = [(entry.evening.replace(day=1), list(entry.scores.all())) for entry in entries]
    people = {score.member_id for _, scores in games for score in scores}
    months = {ALL_TIME, *(month for month, _ in games)}
    stored = Total.objects.filter(member__in=people, month__in=months)
    totals = {(total.member_id, total.month): total for total in stored}
    met = Meeting.objects.filter(member__in=people, other__in=people)
    meetings = {(meeting.member_id, meeting.other_id): meeting for meeting in met}
    for month, scores in games:
        ranked = [score for score in scores if score.opponents]
        for score in ranked:
            for period in (month, ALL_TIME):
                fresh = Total(club=club, member_id=score.member_id, month=period)
                total = totals.setdefault((score.member_id, period), fresh)
                total.games += sign
                total.wins += sign * score.won
                total.twelfths += sign * _twelfths(score)
        for mine, theirs in permutations(ranked, 2):
            first = Meeting(club=club, member_id=mine.member_id, other_id=theirs.member_id)
            _meet(
                meetings.setdefault((mine.member_id, theirs.member_id), first), mine, theirs, sign
            )
    write_rows(list(totals.values()), "member", "month")
    write_rows(list(meetings.values()), "member", "other")


def _meet(meeting: Meeting, mine: Score, theirs: Score, sign: int) -> None:
    if mine.side == theirs.side:
        meeting.together += sign
        meeting.wins += sign * mine.won
        meeting.twelfths += sign * _twelfths(mine)
    else:
        meeting.ahead += sign * (mine.side_points > theirs.side_points)
        meeting.level += sign * (mine.side_points == theirs.side_points)
        meeting.behind += sign * (mine.side_points < theirs.side_points)


def _twelfths(score: Score) -> int:
    return WHOLE * (2 * score.beaten + score.level) // (2 * score.opponents)
