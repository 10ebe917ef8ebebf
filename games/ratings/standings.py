"""How a game went for each person in it, as a tally or a notebook counts it."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from games.play.holders import Holders
from games.play.log import DamagedError, read_rules
from games.play.models import Ending, Game, Seat
from games.ratings.models import Settlement


class Finish(NamedTuple):
    """A seat's end of a game, which counts for whoever held it for most of the moves."""

    player_id: int
    seat: int
    side: int
    points: int
    side_points: int
    won: bool
    """A draw is nobody's win."""


class Line(NamedTuple):
    """One person's games, added up."""

    player_id: int | None
    name: str
    games: int = 0
    wins: int = 0
    points: int = 0


class Row(NamedTuple):
    """A line of a club's or a tournament's standings, as `ranking.html` shows it."""

    place: int
    key: int
    names: tuple[str, ...]
    score: float
    second: float
    third: float
    gone: bool = False


def finishes(game: Game, seats: Iterable[Seat]) -> list[Finish]:
    """Bots have none. Nor has anyone in a game that was closed, or is not yet settled."""
    try:
        settlement, rules = game.settlement, read_rules(game.rules)
    except (Settlement.DoesNotExist, DamagedError):
        return []
    if game.ending != Ending.WON or not settlement.is_readable(rules.seats):
        return []
    holders, scores = Holders(seats), settlement.scores
    winners = () if rules.is_draw(settlement.winners) else settlement.winners
    return [
        Finish(player_id, seat, number, scores[seat], sum(scores[n] for n in side), seat in winners)
        for number, side in enumerate(rules.sides)
        for seat in side
        if (player_id := _longest_holder(holders.in_seat(seat), game.seq))
    ]


def _longest_holder(line: list[Seat], moves: int) -> int | None:
    ends = [*(seat.after_seq for seat in line[1:]), moves]
    spans = [(end - seat.after_seq, seat.player_id) for seat, end in zip(line, ends, strict=False)]
    return max(spans, key=lambda span: span[0], default=(0, None))[1]


def places(merits: Iterable[Hashable]) -> list[int]:
    """For the lines of any standings, the best first. Those that are level share a place.

    >>> places([9, 7, 7, 2])
    [1, 2, 2, 4]
    """
    first: dict[Hashable, int] = {}
    return [first.setdefault(merit, place) for place, merit in enumerate(merits, 1)]


def in_order(lines: Iterable[Line]) -> tuple[Line, ...]:
    """Of one evening: by wins, then points."""
    return tuple(sorted(lines, key=lambda one: (-one.wins, -one.points, one.name.casefold())))
