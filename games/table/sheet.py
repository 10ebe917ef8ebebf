"""The score: the line above the table, the standings after a hand, and the whole sheet."""

from typing import NamedTuple

from games.rules import HandResult, Phase
from games.rules.scoring import side_scores
from games.table.fragments import Region, region
from games.table.scene import Scene


class Line(NamedTuple):
    """One seat in the standings."""

    seat: int
    name: str
    has_profile: bool
    mine: bool
    place: int
    points: int
    score: int
    won: bool
    stand_in: str
    was_away: bool


class Side(NamedTuple):
    total: int
    lines: tuple[Line, ...]


def score_region(scene: Scene) -> Region:
    view = scene.view
    totals = side_scores(view.scores, view.rules)
    near = scene.bottom % 2
    teams = view.rules.sides if view.rules.teams else ()
    return region(
        "table/score.html",
        hand_number=view.hand_number,
        hands=view.rules.hands,
        target=view.target,
        teams=(totals[near], totals[1 - near]) if teams else None,
        rated=scene.rated,
        seated=view.seat is not None,
        initials=tuple("+".join(_initial(scene, seat) for seat in side) for side in teams),
    )


def _initial(scene: Scene, seat: int) -> str:
    return scene.name(seat).removeprefix("Bot ")[:1].upper()


def standings_region(scene: Scene) -> Region:
    """Shown over the table between hands and at the end; empty otherwise."""
    view = scene.view
    if not view.results or view.phase not in (Phase.BETWEEN, Phase.OVER):
        return region("table/standings.html")
    rules, result = view.rules, view.results[-1]
    reached = not rules.hands and max(side_scores(result.scores, rules)) >= result.target
    return region(
        "table/standings.html",
        hand_number=view.hand_number,
        hands=rules.hands,
        sides=_sides(scene, result),
        teams=rules.teams,
        target=result.target,
        raised=result.raised,
        tied=reached and not view.winners,
        winners=tuple(map(scene.name, view.winners)),
        draw=rules.is_draw(view.winners),
        all_level=len(view.winners) == rules.seats,
        i_won=view.seat in view.winners,
    )


def _sides(scene: Scene, result: HandResult) -> tuple[Side, ...]:
    def line(seat: int) -> Line:
        return Line(
            seat=seat,
            name=scene.name(seat),
            has_profile=bool(result.winners) and scene.labels[seat].has_profile,
            mine=seat == scene.view.seat,
            place=result.places.index(seat),
            points=result.points[seat],
            score=result.scores[seat],
            won=seat in result.winners,
            stand_in=scene.labels[seat].stand_in,
            was_away=scene.labels[seat].was_away,
        )

    rules = scene.view.rules
    sides = (
        Side(total, tuple(map(line, seats)))
        for total, seats in zip(side_scores(result.scores, rules), rules.sides, strict=True)
    )
    return tuple(sorted(sides, key=lambda side: (-side.total, side.lines[0].place)))


def sheet_region(scene: Scene, handovers: tuple[tuple[int, str, str], ...] = ()) -> Region:
    """Every hand so far, with partners in neighbouring columns.

    Each of `handovers` says in which hand who took whose seat.
    """
    view = scene.view
    seats = [seat for side in view.rules.sides for seat in side]
    return region(
        "table/sheet.html",
        names=tuple(map(scene.name, seats)),
        rows=tuple(
            (tuple(result.points[seat] for seat in seats), result.raised and result.target)
            for result in view.results
        ),
        handovers=handovers,
        totals=side_scores(view.scores, view.rules),
        span=len(view.rules.sides[0]),
        hands=view.rules.hands,
        target=view.target,
        scoring=view.rules.points[:-1],
    )
