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
    rules = view.rules
    totals = [(0,) * len(rules.sides), *(side_scores(r.scores, rules) for r in results)]
    if rules.hands:
        # With no target, the scale is the most that a side could score, which spoils nothing.
        top = hands * sum(rules.points[: len(rules.sides[0])])
    else:
        top = results[-1].target if results else view.target
    highest = max(top, *totals[-1])

    def x(hand: int) -> int:
        return LEFT + (RIGHT - LEFT) * hand // hands

    def y(score: int) -> int:
        return BOTTOM - (BOTTOM - TOP) * score // highest

    now = side_scores(view.scores, rules)
    curves = tuple(
        Curve(
            tuple(map(scene.name, seats)),
            # Teams keep the colours that they have at the table.
            scene.position(seats[0]) % 2 if rules.teams else side,
            " ".join(f"{x(hand)},{y(scores[side])}" for hand, scores in enumerate(totals)),
            now[side],
        )
        for side, seats in enumerate(rules.sides)
    )
    begins = x(view.hand_number - 1)
    return region(
        "replays/chart.html",
        curves=curves,
        levels=((0, BOTTOM), (top, y(top))),
        band=(begins, x(view.hand_number) - begins),
    )
