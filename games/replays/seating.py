"""Who sits where at each moment of a replay."""

from itertools import pairwise
from typing import NamedTuple

from games.play.holders import Holders
from games.play.log import seat_name
from games.play.models import Seat
from games.replays.timeline import Moment, Timeline
from games.table.scene import Label


class Handover(NamedTuple):
    moment: Moment
    """The first at which the newcomer has the seat."""
    seat: int
    name: str
    whose: str


class Seating:
    def __init__(self, holders: Holders, timeline: Timeline) -> None:
        self._holders, self._timeline = holders, timeline
        self._numbers = [seat.number for seat in holders.first]

    def maker(self, seat: int, moment: Moment) -> Label:
        """Of the move that led to this moment."""
        return _label(self.holder(seat, moment))

    def holder(self, seat: int, moment: Moment) -> Seat:
        """When the move that led to this moment was made."""
        return self._holders.at(seat, self._timeline.seq(moment))

    def labels(self, moment: Moment) -> tuple[Label, ...]:
        """Someone who came between two hands appears with the deal."""
        timeline = self._timeline
        between = moment.move == timeline.moves_in(moment.hand) and moment != timeline.end
        seq = timeline.seq(moment) + (not between)
        return tuple(_label(self._holders.at(number, seq)) for number in self._numbers)

    def handovers(self) -> list[Handover]:
        """In order, as far as the log can be read."""
        found = [
            Handover(moment, number, seat_name(later), seat_name(earlier))
            for number in self._numbers
            for earlier, later in pairwise(self._holders.in_seat(number))
            if (moment := self._timeline.after_moves(later.after_seq))
        ]
        return sorted(found, key=lambda handover: handover.moment)


def _label(seat: Seat) -> Label:
    player = seat.player
    return Label(
        seat_name(seat),
        seat.bot_level,
        avatar=player.avatar if player else "",
        has_profile=player is not None and player.user_id is not None,
    )
