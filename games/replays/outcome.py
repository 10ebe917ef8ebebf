"""How a game came out, as it may be told to anyone: in its picture and its link preview."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from accounts.avatars import AVATARS, bot_face
from accounts.privacy import Fact, hidden
from games.play.holders import Holders
from games.play.log import seat_name
from games.play.models import Attendance, Ending, Game, Seat
from games.replays.timeline import Timeline
from games.rules.scoring import side_scores
from games.table import wording


class Holder(NamedTuple):
    name: str
    face: str = ""
    """A symbol of img/avatars.svg."""
    bot_level: str = ""
    named: bool = True
    """Otherwise `name` only stands in for theirs."""
    absent: bool = False
    """A bot was playing for them at the end."""


class Side(NamedTuple):
    seats: dict[int, list[Holder]]
    """Each seat's holders, in the order in which they came."""
    score: int
    place: int
    """From 0. Level sides share one."""
    won: bool


class Outcome(NamedTuple):
    sides: list[Side]
    """The best first."""
    draw: bool
    terms: str
    caveat: str
    """Why it does not count, if it does not."""


def has_outcome(game: Game, timeline: Timeline) -> bool:
    played_out = bool(timeline.results and timeline.results[-1].winners)
    return played_out and game.ending == Ending.WON and not timeline.damage


def outcome_of(game: Game, timeline: Timeline, holders: Holders) -> Outcome:
    """Of a game that has one."""
    rules, last = timeline.hands[0].dealt.rules, timeline.results[-1]
    lines = public_holders(game, holders)
    totals = dict(zip(rules.sides, side_scores(last.scores, rules), strict=True))
    sides = [
        Side(
            seats={seat: lines.get(seat, [Holder(unnamed(seat), named=False)]) for seat in seats},
            score=total,
            place=sum(other > total for other in totals.values()),
            won=seats[0] in last.winners,
        )
        for seats, total in totals.items()
    ]
    uncounted = _("%(kind)s: not counted") % {"kind": game.policy.label}
    return Outcome(
        sides=sorted(sides, key=lambda side: side.place),
        draw=rules.is_draw(last.winners),
        terms=wording.rules_summary(rules),
        caveat="" if game.is_counted else uncounted,
    )


def public_holders(game: Game, holders: Holders) -> dict[int, list[Holder]]:
    """By seat. A preview travels to anyone, so privacy is asked with no viewer."""
    private = set(game.seats.filter(hidden(Fact.HISTORY, None)).values_list("pk", flat=True))
    return {
        first.number: [_holder(row, row.pk in private) for row in holders.in_seat(first.number)]
        for first in holders.first
    }


def unnamed(seat: int) -> str:
    return _("Player %(number)d") % {"number": seat + 1}


def _holder(row: Seat, private: bool) -> Holder:
    name, player = str(seat_name(row)), row.player
    if row.bot_level:
        return Holder(name, bot_face(name), row.bot_level)
    absent = row.attendance != Attendance.PRESENT
    if private:
        return Holder(unnamed(row.number), named=False, absent=absent)
    if player and player.is_deleted:
        return Holder(name, named=False, absent=absent)
    return Holder(name, player.avatar if player and player.avatar in AVATARS else "", absent=absent)
