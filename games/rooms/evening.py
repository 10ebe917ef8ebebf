"""The regions that only friends have: the bench, tonight's tally, other tables and patience."""

from collections.abc import Hashable

from accounts.handles import handle_of
from games.play.patience import is_brisk
from games.play.snapshots import TIMED_OUT, GameSnapshot
from games.ratings.standings import Line
from games.rooms import bench
from games.rooms.models import Happening
from games.rooms.state import RoomSnapshot, Sitter
from games.rules.ruleset import MOST_SEATS
from games.table.fragments import Region, region


def _changes(room: RoomSnapshot) -> list[bench.Change[Sitter]]:
    return bench.rotation(room.seats, room.bench, room.game)


def turn_of(room: RoomSnapshot, player_id: int | None) -> int:
    """Their place on the bench, from 1, as all who come in next have; 0 for anyone else."""
    me = room.sitter(player_id)
    if me is None or me not in room.bench:
        return 0
    if any(change.comes == me for change in _changes(room)):
        return 1
    return 1 + sum(one.online for one in room.bench[: room.bench.index(me)])


def split_offer(room: RoomSnapshot) -> str:
    """The sizes of the two tables, such as "4 + 3"; empty while there are too few people."""
    playing = room.game is not None and not room.game.ending
    going = len(bench.split_off(room.seated, room.bench, room.host_id, playing=playing))
    staying = len(room.seated) + sum(one.online for one in room.bench) - going
    sizes = (min(size, MOST_SEATS) for size in (staying, going))
    return " + ".join(map(str, sizes)) if going and not room.locked else ""


def may_found_club(room: RoomSnapshot, player_id: int | None) -> str:
    """Empty; or "member", or "guest" for one who would first have to sign up."""
    me = room.sitter(player_id)
    if me is None or room.keep or len(room.tally) < 2:
        return ""
    return "guest" if me.guest else "member"


def tally(room: RoomSnapshot, player_id: int | None) -> Region:
    """With everyone who is here, once a game has been counted."""
    counted = {line.player_id for line in room.tally}
    new = (Line(one.player_id, one.name) for one in room.people if one.player_id not in counted)
    lines = (*room.tally, *new) if room.tally else ()
    return region(
        "rooms/tally.html",
        lines=lines,
        me=player_id if lines else None,
        club=room.club,
        founder=may_found_club(room, player_id),
    )


def regions(room: RoomSnapshot, player_id: int | None) -> dict[str, Region]:
    me, game = room.sitter(player_id), room.game
    is_host = me is not None and player_id == room.host_id
    tables = tuple(table for table in room.neighbours if table.open and table.people)
    playing = game is not None and not game.ending
    split = split_offer(room) if is_host else ""
    sign = region(
        "rooms/bench_sign.html",
        first=room.bench[0].name if room.bench else "",
        more=len(room.bench[1:]),
        tables=len(tables) + 1,
        split=bool(split),
    )
    return {
        **({"bench_sign": sign} if game else {}),
        "bench": region(
            "rooms/bench.html",
            bench=tuple((one, is_host and handle_of(one.player_id or 0)) for one in room.bench),
            me=me if me in room.bench else None,
            host=room.sitter(room.host_id) if room.bench else None,
            teams=room.rules_in_play.teams,
            waiting=game is None,
            split=split if game else "",
        ),
        "tables": region(
            "rooms/tables.html",
            tables=tables,
            may_move=me is not None and not (playing and me not in room.bench),
            is_host=is_host,
            playing=playing,
        ),
        "tally": tally(room, player_id),
        "relax": region("rooms/relax.html", name=_timed_out(game) if is_host and game else ""),
    }


def _timed_out(game: GameSnapshot) -> str:
    """Who first ran out of time, while a slower clock could still help."""
    late = (game.seats[one.seat].name for one in game.absences if one.kind == TIMED_OUT)
    return next(late, "") if is_brisk(game.turn_seconds) and not game.ending else ""


def at_table(room: RoomSnapshot, game: GameSnapshot, player_id: int | None) -> dict[str, Region]:
    me, paused = room.sitter(player_id), game.paused and not game.ending
    asked = (line.name for line in reversed(room.events) if line.kind == Happening.PAUSED)
    return {
        "pause": region(
            "rooms/pause.html",
            paused=paused,
            name=next(asked, "") if paused else "",
            may_act=me is not None and not game.ending,
        ),
        "slow_down": region(
            "rooms/slow_down.html",
            offered=player_id == room.host_id and is_brisk(game.turn_seconds),
        ),
    }


def after_game(
    room: RoomSnapshot, game: GameSnapshot, player_id: int | None
) -> dict[str, Hashable]:
    """What the result says of the next game and its people."""
    planned = _changes(room)
    going = [change.goes for change in planned if change.goes]
    staying = [one for one in room.seated if one not in going]
    people = len(staying) + len(planned)
    asked = any(one.wants_rematch for one in room.people)
    return {
        "coming": tuple(change.comes.name for change in planned),
        "going": tuple(one.name for one in going),
        "gets_up": room.sitter(player_id) in going,
        "turn": turn_of(room, player_id),
        "dozing": room.bench[0].name if room.bench and not room.bench[0].online else "",
        "asked": asked,
        "ready": sum(one.wants_rematch for one in staying) + len(planned),
        "people": people,
        "grows_to": people if people > len(game.seats) else 0,
        "split": split_offer(room) if player_id == room.host_id else "",
        "tally": room.tally,
        "club": room.club,
        "founder": may_found_club(room, player_id),
    }


def arranging(room: RoomSnapshot, *, is_host: bool) -> dict[str, Region]:
    """The host's ways to say who sits where."""
    if not is_host:
        return {"partners": region("rooms/partners.html"), "places": region("rooms/places.html")}
    seats = tuple((one, one and one.player_id and handle_of(one.player_id)) for one in room.seats)
    first, *others = [n for n, (_, handle) in enumerate(seats) if handle] or [0]
    opposite = room.rules.partner(first)
    return {
        "partners": region(
            "rooms/partners.html",
            first=room.seats[first],
            opposite=opposite,
            others=tuple((n, *seats[n]) for n in others) if room.rules.teams else (),
        ),
        "places": region(
            "rooms/places.html",
            seats=seats,
            bench=tuple((one, handle_of(one.player_id or 0)) for one in room.bench),
        ),
    }
