"""One hand's moves. Each row is a region, so a step renders only the two that change."""

from games.play.models import Mover
from games.replays.timeline import Moment, Timeline
from games.table.fragments import Region, region
from games.table.scene import Scene


def move_rows(timeline: Timeline, scene: Scene, moment: Moment, *, timed: bool) -> list[Region]:
    """A seat's list holds only the moves in its view: later ones would show others' cards."""
    seat = scene.view.seat
    entries = timeline.hands[moment.hand - 1].entries
    known = [entry.logged.move for entry in entries] if seat is None else scene.view.moves
    rows = []
    for number, (entry, move) in enumerate(zip(entries, known, strict=False), 1):
        by, seconds = entry.logged.by, entry.seconds
        label = scene.labels[move.seat]
        rows.append(
            region(
                "replays/move.html",
                number=number,
                query=Moment(moment.hand, number).query(seat),
                current=number == moment.move,
                round=entry.opens_round,
                name=label.name,
                action=move.action.value,
                cards=entry.play.cards if entry.play else move.cards,
                # A bot in its own seat needs no mark.
                by="" if by == Mover.BOT and label.bot else by,
                seconds=seconds if timed and by != Mover.SITE else None,
            )
        )
    return rows
