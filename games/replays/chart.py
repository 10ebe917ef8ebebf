"""Each side's score across the hands, as coordinates for an SVG."""

from typing import Final, NamedTuple

from games.rules import HandResult
from games.rules.scoring import side_scores
from games.table.fragments import Region, region
from games.table.scene import Scene

# The plot's edges inside a view box of 640 by 200.
LEFT: Final = 44
RIGHT: Final = 630
TOP: Final = 14
BOTTOM: Final = 188


class Curve(NamedTuple):
    names: tuple[str, ...]
    colour: int
    points: str
    score: int
    """At the position shown."""


def chart_region(scene: Scene, results: tuple[HandResult, ...], hands: int) -> Region:
    """`results` are those that the viewer may know; `hands` is how many the game has."""
    view = scene.view
    totals = [
        side_scores(scores, view.rules) for scores in ((0,) * 4, *(r.scores for r in results))
    ]
    target = results[-1].target if results else view.target
    highest = max(target, *totals[-1])

    def x(hand: int) -> int:
        return LEFT + (RIGHT - LEFT) * hand // hands

    def y(score: int) -> int:
        return BOTTOM - (BOTTOM - TOP) * score // highest

    now = side_scores(view.scores, view.rules)
    curves = tuple(
        Curve(
            tuple(map(scene.name, seats)),
            # Teams keep the colours that they have at the table.
            scene.position(seats[0]) % 2 if view.rules.teams else side,
            " ".join(f"{x(hand)},{y(scores[side])}" for hand, scores in enumerate(totals)),
            now[side],
        )
        for side, seats in enumerate(view.rules.sides)
    )
    begins = x(view.hand_number - 1)
    return region(
        "replays/chart.html",
        curves=curves,
        levels=((0, BOTTOM), (target, y(target))),
        band=(begins, x(view.hand_number) - begins),
    )
