"""All that the replay page shows of one moment, to one seat or with every card open."""

from collections.abc import Callable, Mapping
from typing import Final, NamedTuple, Protocol

from django.utils import translation
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy

from games.play.log import seat_name
from games.play.models import Ending, Game, Mover, Seat
from games.replays.chart import chart_region
from games.replays.seating import Seating
from games.replays.timeline import Moment, Timeline
from games.table.fragments import Region, region, render, render_all
from games.table.regions import move_regions, table_regions
from games.table.scene import Label, Scene
from games.table.sheet import sheet_region

_JUMPS: Final = {
    "hand": (
        gettext_lazy("Hand"),
        (gettext_lazy("Previous hand"), "PageUp"),
        (gettext_lazy("Next hand"), "PageDown"),
    ),
    "round": (
        gettext_lazy("Round"),
        (gettext_lazy("Previous round"), "ArrowUp"),
        (gettext_lazy("Next round"), "ArrowDown"),
    ),
    "bomb": (
        gettext_lazy("Bomb"),
        (gettext_lazy("Previous bomb"), "V"),
        (gettext_lazy("Next bomb"), "B"),
    ),
    "exchange": (
        gettext_lazy("Exchange"),
        (gettext_lazy("Previous exchange"), "W"),
        (gettext_lazy("Next exchange"), "E"),
    ),
}


class Link(NamedTuple):
    name: str
    label: str
    key: str
    query: str
    """Empty where there is nowhere to go."""


class Note(Protocol):
    def __call__(self, *, own: bool) -> object:
        """A mistake, for `replays/notes.html`. `own` says that the reader made the move."""


Marks = Mapping[Moment, Note]
"""By the moment that the marked move leads to."""
Marker = Callable[[Game, Timeline], Marks]

_markers: list[Marker] = []


def register_marker(marker: Marker) -> None:
    """For the package above this one that knows a game's mistakes."""
    _markers[:] = [marker]


def viewer_context(
    game: Game,
    seating: Seating,
    timeline: Timeline,
    moment: Moment,
    seat: int | None,
    *,
    own: Seat | None,
) -> dict[str, object]:
    scene = _scene(game, seating.labels(moment), timeline, moment, seat)
    scene = scene._replace(near=own.number if own else 0)
    marks = _marks(game, timeline, seat)
    handovers = seating.handovers()
    so_far = [handover for handover in handovers if handover.moment <= moment]
    language, hands, turn = translation.get_language(), len(timeline.hands), scene.view.turn
    tried = seat if turn is not None and seat is not None and scene.view.cards else turn
    regions = table_regions(scene) | {
        "chart": chart_region(
            scene, timeline.results if seat is None else scene.view.results, hands
        ),
        "hands": region(
            "replays/hands.html", hands=range(1, hands + 1), now=moment.hand, seat=seat
        ),
    }
    if so_far:
        regions |= _credited(scene, seating, moment)
        changes = tuple((one.moment.hand, one.name, one.whose) for one in so_far)
        regions["sheet"] = sheet_region(scene, changes)
    if seat is None and (aside := timeline.hands[moment.hand - 1].set_aside):
        regions["aside"] = region("replays/aside.html", cards=aside)
    rows = _move_rows(timeline, scene, seating, moment, marks)
    for handover in reversed(handovers if seat is None else so_far):
        if handover.moment.hand == moment.hand:
            told = region("replays/handover.html", name=handover.name, whose=handover.whose)
            rows.insert(handover.moment.move, told)

    def query(to: Moment | None) -> str:
        return to.query(seat) if to and to != moment else ""

    jumps = []
    for landmark, (title, *ways) in _JUMPS.items():
        ends = zip(("previous", "next"), ways, timeline.around(moment, landmark), strict=True)
        links = [Link(name, str(label), key, query(to)) for name, (label, key), to in ends]
        jumps.append((landmark, title, links))
    return {
        "r": render_all(regions, language),
        "rows": SafeString("".join(render(row, language) for row in rows)),
        "rules": scene.view.rules,
        "sitting": [label.name for label in scene.labels],
        "arrivals": [handover for handover in so_far if handover.moment == moment],
        "moment": moment,
        "seat": seat,
        "playable": turn is not None,
        "tried_as": "" if tried is None else scene.name(tried),
        "to_move": "" if scene.closed or turn is None else scene.position(turn),
        "query": moment.query(seat),
        "moves": timeline.moves_in(moment.hand),
        "jumps": jumps,
        "notes": marks and _notes(marks, seating, timeline, moment, seat, own=own),
        "steps": {
            "first": query(Moment(1, 0)),
            "previous": query(timeline.before(moment)),
            "next": query(timeline.after(moment)),
            "last": query(timeline.end),
        },
    }


def _marks(game: Game, timeline: Timeline, seat: int | None) -> Marks:
    """A seat's view has only its own: that another's pass was a mistake tells of their cards."""
    marks = _markers[0](game, timeline) if _markers else {}
    if seat is None:
        return marks
    return {at: note for at, note in marks.items() if timeline.move_to(at).seat == seat}


def _notes(
    marks: Marks,
    seating: Seating,
    timeline: Timeline,
    moment: Moment,
    seat: int | None,
    *,
    own: Seat | None,
) -> dict[str, object]:
    """A mistake is shown while it is about to be made, and once it has been."""
    here = next((at for at in (moment, Moment(moment.hand, moment.move + 1)) if at in marks), None)

    def query(to: Moment | None) -> str:
        if to is None:
            return ""
        before = Moment(to.hand, to.move - 1)
        return (to if before in marks else before).query(seat)

    notes: dict[str, object] = {
        "first": query(min(marks)),
        "previous": query(max((at for at in marks if at < (here or moment)), default=None)),
        "next": query(min((at for at in marks if at > (here or moment)), default=None)),
    }
    if here:
        holder = seating.holder(timeline.move_to(here).seat, here)
        mistake = marks[here](own=holder == own)
        notes |= {"mistake": mistake, "name": seat_name(holder)}
    return notes


def _scene(
    game: Game, labels: tuple[Label, ...], timeline: Timeline, moment: Moment, seat: int | None
) -> Scene:
    state = timeline.at(moment)
    assert state.hand is not None
    view = state.view(seat)
    if seat is None:
        # With every hand face up, a closed exchange has nothing left to hide.
        view = view._replace(exchange=state.hand.exchange, moves=state.hand.moves)
    finished = bool(state.winners) or game.ending == Ending.TRIED
    return Scene(
        view,
        labels,
        timeline.seq(moment),
        closed=moment == timeline.end and not finished,
        rated=game.rated,
        replayed=True,
        open_hands=tuple(tuple(sorted(held)) for held in state.hand.held) if seat is None else (),
    )


def _credited(scene: Scene, seating: Seating, moment: Moment) -> dict[str, Region]:
    """What lies on the table keeps the name of its maker, who may since have lost the seat."""
    makers = list(scene.labels)
    for number, move in enumerate(scene.view.moves, 1):
        makers[move.seat] = seating.maker(move.seat, Moment(moment.hand, number))
    lying = move_regions(scene._replace(labels=tuple(makers)))
    if (turn := scene.view.turn) is not None:
        makers[turn] = scene.labels[turn]
    status = move_regions(scene._replace(labels=tuple(makers)))["status"]
    return {"pile": lying["pile"], "shown": lying["shown"], "status": status}


def _move_rows(
    timeline: Timeline, scene: Scene, seating: Seating, moment: Moment, marks: Marks
) -> list[Region]:
    """A region each, so a step renders two. A seat's end at its view, or they would show cards."""
    seat = scene.view.seat
    entries = timeline.hands[moment.hand - 1].entries
    known = [entry.logged.move for entry in entries] if seat is None else scene.view.moves
    rows = []
    for number, (entry, move) in enumerate(zip(entries, known, strict=False), 1):
        by, seconds = entry.logged.by, entry.seconds
        label = seating.maker(move.seat, Moment(moment.hand, number))
        rows.append(
            region(
                "replays/move.html",
                number=number,
                query=Moment(moment.hand, number).query(seat),
                current=number == moment.move,
                marked=(moment.hand, number) in marks,
                round=entry.opens_round,
                name=label.name,
                action=move.action.value,
                cards=entry.play.cards if entry.play else move.cards,
                # A bot in its own seat needs no mark.
                by="" if by == Mover.BOT and label.bot else by,
                seconds=seconds if by != Mover.SITE else None,
            )
        )
    return rows
