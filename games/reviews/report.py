"""A finished review, arranged for its page."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Final, NamedTuple

from games.bots.judging import accuracy, is_obvious
from games.play.holders import Holders
from games.play.log import seat_name
from games.play.models import Seat
from games.replays.timeline import Moment, Timeline
from games.reviews.models import Judgement
from games.rules import GameState

KEY_MOMENTS: Final = 3
WIDTH, HEIGHT, MARGIN = 300, 72, 8


class Summary(NamedTuple):
    holder: Seat
    place: int
    """Among the seat's holders, from 1; 0 if it had only one."""
    name: str
    decisions: int
    accuracy: int | None
    mistakes: int

    @property
    def query(self) -> str:
        return f"?seat={self.holder.number}" + (f"&holder={self.place}" if self.place else "")


class Point(NamedTuple):
    x: int
    y: int
    judgement: Judgement | None
    """None for the hand's end."""


class Graph(NamedTuple):
    hand: int
    points: list[Point]
    start: float
    won: int | None
    """The points that the side took, if the hand was played out."""


def by_holder(
    judgements: Iterable[Judgement], holders: Holders, timeline: Timeline
) -> dict[Seat, list[Judgement]]:
    own: dict[Seat, list[Judgement]] = {holder: [] for holder in holders}
    for judgement in judgements:
        seq = timeline.seq(Moment(judgement.hand, judgement.move))
        own[holders.at(judgement.seat, seq)].append(judgement)
    return own


def summary(holder: Seat, holders: Holders, own: Sequence[Judgement]) -> Summary:
    line = holders.in_seat(holder.number)
    return Summary(
        holder,
        line.index(holder) + 1 if len(line) > 1 else 0,
        seat_name(holder),
        len(own),
        round(accuracy([judgement.loss for judgement in own])) if own else None,
        sum(judgement.mistake for judgement in own),
    )


def mistakes(own: Sequence[Judgement]) -> list[Judgement]:
    """The costliest first."""
    return sorted((j for j in own if j.mistake), key=lambda j: -j.loss)


def best_play(own: Sequence[Judgement], timeline: Timeline) -> Judgement | None:
    """The good play that gained most; an obvious one only for want of another."""

    def took_thought(one: Judgement) -> bool:
        view = timeline.at(Moment(one.hand, one.move - 1)).view(one.seat)
        return not is_obvious(view, timeline.move_to(Moment(one.hand, one.move)))

    good = sorted((j for j in own if j.gain), key=lambda j: -j.gain)
    return next(chain(filter(took_thought, good), good), None)


def points_range(game: GameState) -> tuple[int, int]:
    """The least and the most that a side can take from a hand."""
    points, size = game.rules.points, len(game.rules.sides[0])
    return sum(points[-size:]), sum(points[:size])


def graphs(own: Sequence[Judgement], game: GameState) -> list[Graph]:
    """For each hand: what the side could expect after each decision, and then what it got."""
    low, high = points_range(game)

    def height_of(points: float) -> int:
        below_top = min(1, max(0, (high - points) / (high - low)))
        return round(MARGIN + below_top * (HEIGHT - 2 * MARGIN))

    drawn = []
    for hand in sorted({judgement.hand for judgement in own}):
        judged = [judgement for judgement in own if judgement.hand == hand]
        steps: list[tuple[float, Judgement | None]] = [(j.expected, j) for j in judged]
        won = None
        if hand <= len(game.results):
            side = next(side for side in game.rules.sides if judged[0].seat in side)
            won = sum(game.results[hand - 1].points[seat] for seat in side)
            steps.append((won, None))
        gap = (WIDTH - 3 * MARGIN) / max(1, len(steps) - 1)
        points = [
            Point(round(2 * MARGIN + place * gap), height_of(value), judgement)
            for place, (value, judgement) in enumerate(steps)
        ]
        drawn.append(Graph(hand, points, judged[0].expected, won))
    return drawn
