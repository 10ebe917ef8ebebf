"""What one viewer's page of a room consists of."""

import zlib
from collections.abc import Mapping
from datetime import datetime
from typing import Final, NamedTuple

from django.http import HttpRequest
from django.utils.safestring import SafeString

from games.play.attendance import PATIENCE
from games.play.models import Attendance, Ending
from games.play.policies import Policy
from games.play.snapshots import GameSnapshot
from games.rooms import evening
from games.rooms.bench import MOST_BENCHED
from games.rooms.snapshots import RoomSnapshot, Sitter
from games.rooms.state import Neighbour
from games.rooms.waiting import smaller_table, waiting_regions
from games.rules import Phase
from games.rules.ruleset import MOST_SEATS
from games.table.fragments import Region, region, render, render_all, render_compact
from games.table.highlights import highlights
from games.table.regions import move_regions, newcomer_region, table_regions
from games.table.scene import Label, Scene

BESIDE_THE_STAGE: Final = ("late", "door", "relax", "word")
"""These regions lie in the page itself, where no change of stage disturbs a typed name."""


class Countdown(NamedTuple):
    ends_at: datetime
    seconds: int = 0
    """The whole of a move's time; 0 for any other wait."""


class Screen(NamedTuple):
    stage: str
    """Names the frame around the regions. While it stays the same, only regions are sent."""
    template: str
    regions: Mapping[str, Region]
    countdown: Countdown | None = None
    scene: Scene | None = None
    basis: tuple[object, ...] = ()
    """All that goes into the regions which no mere move changes."""
    me: Sitter | None = None
    """In a waiting room."""
    invites: bool = False
    """Its frame holds the invitation."""


def screen_for(room: RoomSnapshot, player_id: int | None, before: Screen | None = None) -> Screen:
    """With this room's screen from `before`, only what can have changed is worked out again."""
    game = room.game
    if game and before and before.scene and not game.ending:
        old = before.scene
        if before.basis == _basis(room, game, player_id, old.view.seat):
            return _after_moves(room, game, before, old)
    if room.leads_back(player_id):
        return Screen("moved", "rooms/moved_back.html", {})
    if room.leads_on(player_id):
        return Screen("moved", "rooms/moved.html", {})
    if room.asleep:
        return _asleep(room, player_id)
    if room.closed:
        closed = region(
            "rooms/closed_note.html",
            game_id=game.public_id if game else None,
            why=Ending.DAMAGED if room.damaged else room.closed_for or (game and game.ending),
            stopped=game is not None and game.ending == Ending.MODERATED,
            lost=room.seat_lost(player_id),
            policy=room.policy,
        )
        return Screen("closed", "rooms/closed.html", {"note": closed, **_door(room, player_id)})
    if game is None:
        me = room.sitter(player_id)
        invites = me is not None and room.policy.by_invitation and not room.locked
        regions = waiting_regions(room, player_id, invites=invites) | _company(room, player_id)
        countdown = Countdown(room.starts_at) if room.starts_at else None
        stage = _waiting_stage(room, invites=invites)
        return Screen(stage, "rooms/waiting.html", regions, countdown, me=me, invites=invites)
    number = game.seat_of(player_id)
    scene = scene_for(room, game, player_id)
    regions = {**table_regions(scene), **_around_the_table(room, game, player_id)}
    regions["highlights"] = _highlights(scene, game)
    regions |= room.part.regions if room.part else {}
    if number is not None and (joined := game.seats[number].joined):
        whose = joined.whose if game.is_new_to(number) else ""
        regions["newcomer"] = newcomer_region(scene, whose, tallied=room.policy.friends)
    stage, basis = f"table-{game.public_id}-{number}", _basis(room, game, player_id, number)
    return Screen(stage, "rooms/table.html", regions, _countdown(room, game), scene, basis)


def _basis(
    room: RoomSnapshot, game: GameSnapshot, player_id: int | None, number: int | None
) -> tuple[object, ...]:
    newcomer = number is not None and game.is_new_to(number) and (game.seq,)
    table = (game.id, game.seats, game.paused, game.state.hand_number, game.state.phase)
    return (room.reading, player_id, table, newcomer)


def _after_moves(room: RoomSnapshot, game: GameSnapshot, before: Screen, old: Scene) -> Screen:
    scene, regions = old, before.regions
    if game.seq != old.seq:
        scene = Scene(game.state.view(old.view.seat), old.labels, game.seq)
        regions = {**regions, **move_regions(scene, old.view)}
    countdown = _countdown(room, game)
    return Screen(before.stage, before.template, regions, countdown, scene, before.basis)


def _highlights(scene: Scene, game: GameSnapshot) -> Region:
    """A trial's earlier hands were someone else's."""
    shared = {n for n, seat in enumerate(game.seats) if seat.joined or game.was_absent(n)}
    found = () if game.branch else highlights(scene.view, shared)
    named = tuple((one, "" if one.seat is None else scene.name(one.seat)) for one in found)
    return region("rooms/highlights.html", highlights=named, game_id=found and game.public_id)


def _waiting_stage(room: RoomSnapshot, *, invites: bool) -> str:
    if room.locked:
        return "locked"
    return f"waiting-{zlib.crc32(f'{room.link}{room.club}'.encode())}" if invites else "waiting"


def _asleep(room: RoomSnapshot, player_id: int | None) -> Screen:
    """Only those who played its last game are told how that ended."""
    game = room.game if room.game and player_id and room.game.has_seated(player_id) else None
    note = region(
        "rooms/asleep.html",
        inviter=room.inviter,
        club=room.club,
        rules=room.rules,
        game_id=game.public_id if game else None,
        cut_short=game is not None and game.ending != Ending.WON,
        lost=room.seat_lost(player_id),
        idle=player_id is not None and room.closed_for == Ending.IDLE,
        locked=room.locked,
    )
    regions = {"note": note, "tally": evening.tally(room, player_id), **_door(room, player_id)}
    return Screen("asleep", "rooms/closed.html", regions)


def scene_for(room: RoomSnapshot, game: GameSnapshot, player_id: int | None) -> Scene:
    """The only place where a live game's state becomes something to show, by way of a view."""
    offline = {seat.player_id for seat in room.people if not seat.online}
    went = {one.seat for one in game.absences if one.kind in (Attendance.AWAY, Attendance.LEFT)}
    labels = tuple(
        Label(
            name=seat.name,
            bot=seat.bot_level,
            stand_in="" if seat.attendance is Attendance.PRESENT else seat.attendance.value,
            was_away=number in went,
            offline=seat.player_id in offline and seat.player_id != player_id,
            avatar=seat.avatar,
            has_profile=seat.has_profile,
        )
        for number, seat in enumerate(game.seats)
    )
    return Scene(
        game.state.view(game.seat_of(player_id)), labels, game.seq, ended=bool(game.ending)
    )


def origin_of(request: HttpRequest) -> str:
    """The scheme and host that the viewer uses, for the links that they pass on."""
    return f"{request.scheme}://{request.get_host()}"


def render_stage(screen: Screen, room: RoomSnapshot, origin: str, language: str) -> SafeString:
    """The frame with all its regions."""
    number = screen.scene.view.seat if screen.scene else None
    proof = room.game.proof if room.game else None
    context = {
        "stage": screen.stage,
        "r": render_all(screen.regions, language),
        "code": room.code,
        "policy": room.policy,
        "link": f"{origin}{room.link}",
        "link_code": "" if room.keep else room.link_code,
        "club": room.club,
        "me": screen.me,
        "seated": number is not None,
        "joined": room.game and number is not None and room.game.seats[number].joined is not None,
        "commitment": proof.commitment if proof else None,
        "invites": screen.invites,
        "rules": room.rules_in_play,
        "clockless": room.game is not None and room.game.turn_seconds is None,
        "rated": room.game is not None and room.game.rated,
        "counted": room.counted,
        "unrated": room.game and _why_unrated(room.policy, room.game, number),
        "game_id": room.game.public_id if room.game else None,
    }
    return render_compact(screen.template, context, language)


def render_door(screen: Screen, language: str) -> SafeString:
    door = screen.regions.get("door")
    return SafeString(render(door, language) if door else "")


def render_countdown(countdown: Countdown | None, now: datetime) -> SafeString:
    """The time left rather than the deadline, so a phone whose clock is wrong counts right."""
    if countdown is None:
        return SafeString('<i id="clock" hidden></i>')
    left = max(0, round((countdown.ends_at - now).total_seconds() * 1000))
    whole = countdown.seconds * 1000
    return SafeString(f'<i id="clock" data-left="{left:d}" data-of="{whole:d}" hidden></i>')


def _countdown(room: RoomSnapshot, game: GameSnapshot) -> Countdown | None:
    if game.ending:
        return Countdown(room.starts_at) if room.starts_at else None
    if game.paused:
        return Countdown(room.part.held_until) if room.part and room.part.held_until else None
    if game.waits_for_person:
        if game.deadline:
            return Countdown(game.deadline, game.turn_seconds or 0)
        return Countdown(game.turn_began_at + PATIENCE) if room.policy.stand_ins else None
    return Countdown(game.deadline) if game.deadline and game.state.turn is None else None


def _around_the_table(
    room: RoomSnapshot, game: GameSnapshot, player_id: int | None
) -> dict[str, Region]:
    number = game.seat_of(player_id)
    away = number is not None and not game.seats[number].person_plays and not game.ending
    me = room.sitter(player_id)
    expelled, lost = player_id in room.expelled, room.seat_lost(player_id)
    may_join = None in room.seats and not (expelled or room.locked)
    if game.ending and game.branch:
        after = region("rooms/after_trial.html", branch=game.branch if me else None)
    elif game.ending and room.part:
        after = room.part.after
    elif game.ending and room.policy.page:
        after = region("rooms/after_part.html", page=room.policy.page, game_id=game.public_id)
    elif game.ending:
        new_bots, smaller = _new_bots(room, game), smaller_table(room)
        after = region(
            "rooms/after_game.html",
            **evening.after_game(room, game, player_id),
            game_id=game.public_id,
            won=game.ending == Ending.WON,
            code=room.code,
            me=me,
            played=number is not None,
            commitment=room.commitment,
            rating=room.ratings.get(player_id),
            may_sign_up=number is not None and not game.seats[number].has_profile,
            in_company=room.policy.by_invitation or sum(not s.bot_level for s in game.seats) > 1,
            policy=room.policy,
            is_host=me is not None and room.host_id == player_id,
            may_join=may_join,
            new_bots=new_bots,
            smaller=smaller.seats if smaller and new_bots else 0,
            lost=lost,
            unrated=_why_unrated(room.policy, game, number),
            chore_failed=room.chore_failed,
        )
    else:
        between = game.state.phase is Phase.BETWEEN and not game.paused
        may_skip = between and game.is_alone(player_id)
        after = region("rooms/after_hand.html", between=between, may_skip=may_skip)
    late = number is not None and game.seats[number].timeouts == 1 and not game.ending
    waiting = number is not None and game.seats[number].attendance is Attendance.WAITING
    regions = {
        "away": region("rooms/away.html", away=away, waiting=waiting),
        "late": region("rooms/late.html", late=late, long_absent=number in room.long_absent),
        "after": after,
    }
    if number is None:
        # After a lost seat, Play leads back to a matched table. A host's has its door.
        welcome = may_join and (me or not (lost or room.policy.by_invitation))
        offered = _seat_to_have(room, game, player_id) if welcome else ""
        turn = evening.turn_of(room, player_id)
        regions["watching"] = region(
            "rooms/watching.html",
            lost=lost,
            code=room.code,
            strangers=room.policy.strangers,
            seat="kept" if me and not turn else offered,
            turn=turn,
        )
    if room.policy.friends:
        regions |= evening.at_table(room, game, player_id)
    return regions | _company(room, player_id)


def _company(room: RoomSnapshot, player_id: int | None) -> dict[str, Region]:
    """Who else is here, and the way in."""
    if room.policy.public:
        return {}
    count = len(room.watchers)
    first = room.watchers[0].name if count else ""
    regions = {"watchers": region("rooms/watchers.html", count=count, first=first)}
    if room.policy.by_invitation:  # An open table may be made private again.
        regions |= evening.regions(room, player_id)
    return regions | _door(room, player_id)


def _door(room: RoomSnapshot, player_id: int | None) -> dict[str, Region]:
    """The button beside a visitor's name, which says what they will get."""
    if not room.policy.by_invitation:
        return {}
    game, friends = room.game, room.policy.friends
    barred = room.locked or player_id in room.expelled or (room.closed and not room.asleep)
    free = len(room.seated) < len(room.seats) if friends else None in room.seats
    free = free and not any(one.online for one in room.bench)
    if barred or room.sitter(player_id):
        offer = ""
    elif room.asleep or any(_has_seat(table) for table in room.neighbours):
        offer = "sit"
    else:
        running = free and game and _seat_to_have(room, game, player_id)
        offer = running or ("sit" if free else "")
        if friends and offer in ("", "next"):
            offer = "bench" if len(room.bench) < MOST_BENCHED else ""
    return {"door": region("rooms/door.html", offer=offer)}


def _has_seat(table: Neighbour) -> bool:
    return not table.playing and 0 < len(table.people) < MOST_SEATS


def _seat_to_have(room: RoomSnapshot, game: GameSnapshot, player_id: int | None) -> str:
    """What someone who watches is offered, where the room has a seat to spare."""
    if game.ending or not room.policy.latecomers:
        return ""
    free = [seat for seat, taken in zip(game.seats, room.seats, strict=False) if taken is None]
    if player_id and game.has_seated(player_id):
        free = [seat for seat in free if seat.player_id == player_id]
    too_late = game.state.may_end_soon and not room.policy.friends
    return "now" if free and not (game.rated or too_late) else "next"


def _new_bots(room: RoomSnapshot, game: GameSnapshot) -> int:
    """How many bots a rematch among friends would seat in place of those who have left."""
    left = sum(not seat.bot_level for seat in game.seats) - len(room.people)
    return max(0, left) if room.policy.by_invitation else 0


def _why_unrated(policy: Policy, game: GameSnapshot, number: int | None = None) -> str:
    seat = None if number is None else game.seats[number]
    if seat and seat.joined and not policy.friends:
        return "joined"
    if policy.rated and seat and seat.has_profile and seat.began_as_guest:
        return "newcomer"
    if policy.rated and game.ending and any(one.joined for one in game.seats):
        return "latecomer"
    return "" if game.rated else "company" if policy.rated else "policy"
