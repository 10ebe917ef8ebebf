"""The score: the line above the table, the standings after a hand, and the whole sheet."""

from typing import NamedTuple

from games.rules import Phase
from games.rules.scoring import side_scores
from games.table.fragments import Region, region
from games.table.scene import Label, Scene


class Member(NamedTuple):
    """One seat of a side."""

    position: int
    label: Label
    points: int
    """Won in the last hand."""
    place: int | None
    """In the last hand, from 0."""


class Side(NamedTuple):
    members: tuple[Member, ...]
    total: int
    gain: int
    """In the last hand."""
    before: int
    colour: int | None
    """With teams: 0 for the viewer's, 1 for the other."""
    mine: bool
    won: bool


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


def race_region(scene: Scene) -> Region:
    """The bars that a wide screen keeps beside the table."""
    return region("table/race.html", sides=_sides(scene), finish=_finish(scene))


def standings_region(scene: Scene) -> Region:
    """The bars between hands and the result at the end; empty otherwise."""
    view = scene.view
    if not view.results or view.phase not in (Phase.BETWEEN, Phase.OVER):
        return region("table/standings.html")
    rules, result = view.rules, view.results[-1]
    if view.winners:
        return region(
            "table/result.html",
            sides=_sides(scene),
            winners=tuple(map(scene.name, view.winners)),
            draw=rules.is_draw(view.winners),
            all_level=len(view.winners) == rules.seats,
            i_won=view.seat in view.winners,
        )
    return region(
        "table/standings.html",
        hand_number=view.hand_number,
        hands=rules.hands,
        sides=_sides(scene),
        finish=_finish(scene),
        raised=result.raised,
        tied=not rules.hands and max(side_scores(result.scores, rules)) >= result.target,
    )


def _finish(scene: Scene) -> int:
    """The points of a full bar: the target, or else all that a side can win."""
    rules = scene.view.rules
    return rules.hands * sum(rules.points[: len(rules.sides[0])]) or scene.view.target


def _sides(scene: Scene) -> tuple[Side, ...]:
    """The leaders first."""
    view, rules = scene.view, scene.view.rules
    points = view.results[-1].points if view.results else view.scores
    places = {seat: n for result in view.results[-1:] for n, seat in enumerate(result.places)}
    sides = (
        Side(
            members=tuple(
                Member(scene.position(n), scene.labels[n], points[n], places.get(n)) for n in seats
            ),
            total=total,
            gain=gain,
            before=total - gain,
            colour=scene.position(seats[0]) % 2 if rules.teams else None,
            mine=view.seat in seats,
            won=seats[0] in view.winners,
        )
        for seats, total, gain in zip(
            rules.sides, side_scores(view.scores, rules), side_scores(points, rules), strict=True
        )
    )
    return tuple(sorted(sides, key=lambda side: (-side.total, -side.gain)))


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
