"""Who held each seat of a game, and from when."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Final, Self

from games.play.models import Attendance, AttendanceChange, Game, Seat

_FOR_GOOD: Final = (Attendance.GONE, Attendance.REMOVED)


class Holders:
    """A game's `Seat` rows. Each is one holder's time in a seat, their stand-in's included."""

    def __init__(self, rows: Iterable[Seat]) -> None:
        self._lines: dict[int, list[Seat]] = {}
        for row in rows:
            self._lines.setdefault(row.number, []).append(row)

    @classmethod
    def of(cls, game: Game) -> Self:
        return cls(game.seats.select_related("player"))

    def __iter__(self) -> Iterator[Seat]:
        return (row for line in self._lines.values() for row in line)

    @property
    def first(self) -> list[Seat]:
        """By seat."""
        return [line[0] for line in self._lines.values()]

    @property
    def latest(self) -> list[Seat]:
        """By seat."""
        return [line[-1] for line in self._lines.values()]

    @property
    def latecomers(self) -> list[Seat]:
        return [row for line in self._lines.values() for row in line[1:]]

    def in_seat(self, number: int) -> list[Seat]:
        """In the order in which they came."""
        return self._lines.get(number, [])

    def at(self, number: int, seq: int) -> Seat:
        """Who held this seat when move `seq` of the game was made."""
        first, *later = self._lines[number]
        return next((row for row in reversed(later) if row.after_seq < seq), first)

    def held_by(self, player_id: int | None) -> Seat | None:
        return next((row for row in self if player_id and row.player_id == player_id), None)

    def attendance(self, game: Game) -> dict[Seat, list[AttendanceChange]]:
        """Each person's leaving and returning, in order."""
        own: dict[Seat, list[AttendanceChange]] = defaultdict(list)
        for change in game.attendance_changes.order_by("pk"):
            for row in self.in_seat(change.seat):
                if row.bot_level or (row.joined_at and change.at < row.joined_at):
                    continue
                # Times can tie, but one who has given a seat up can do nothing except return.
                gave_up = own[row] and own[row][-1].attendance in _FOR_GOOD
                if not (gave_up and row.replaced) or change.attendance == Attendance.PRESENT:
                    own[row].append(change)
                    break
        return own
