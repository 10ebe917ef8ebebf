"""What one viewer's page of a room consists of."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from django.utils.safestring import SafeString

from accounts.handles import handle_of
from games.play import lengths
from games.play.attendance import PATIENCE
from games.play.models import Attendance, Ending
from games.play.policies import Policy
from games.play.snapshots import GameSnapshot
from games.rooms import lifecycle
from games.rooms.snapshots import RoomSnapshot
from games.rules import STANDARD, Phase, Rules
from games.rules.ruleset import TABLE_SIZES
from games.table.fragments import Region, region, render_all, render_compact
from games.table.regions import move_regions, newcomer_region, table_regions
from games.table.scene import Label, Scene
from games.table.wording import BOT_LEVELS, rule_set_of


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


def screen_for(room: RoomSnapshot, player_id: int | None, before: Screen | None = None) -> Screen:
    """With this room's screen from `before`, only what can have changed is worked out again."""
    game = room.game
    if room.closed:
        closed = region(
            "rooms/closed_note.html",
            game_id=game.public_id if game else None,
            why=Ending.DAMAGED if room.damaged else room.closed_for or (game and game.ending),
            stopped=game is not None and game.ending == Ending.MODERATED,
            lost=room.seat_lost(player_id),
        )
        return Screen("closed", "rooms/closed.html", {"note": closed})
    if game is None:
        return _waiting(room, player_id)
    state = game.state
    seating = (room.revision, room.long_absent, player_id, game.id, game.seats)
    number = game.seat_of(player_id)
    is_new = number is not None and game.is_new_to(number)
    basis = (seating, state.hand_number, state.phase, game.ending, is_new and (game.seq,))
    if before and before.scene and before.basis == basis and not game.ending:
        view = state.view(before.scene.view.seat)
        scene = before.scene._replace(view=view, seq=game.seq)
        regions = {**before.regions, **move_regions(scene)}
        return Screen(before.stage, before.template, regions, _countdown(room, game), scene, basis)
    scene = scene_for(room, game, player_id)
    regions = {**table_regions(scene), **_around_the_table(room, game, player_id)}
    if number is not None and (joined := game.seats[number].joined):
        regions["newcomer"] = newcomer_region(scene, joined.whose if is_new else "")
    stage = f"table-{game.public_id}-{scene.view.seat}"
    return Screen(stage, "rooms/table.html", regions, _countdown(room, game), scene, basis)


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
    return Scene(game.state.view(game.seat_of(player_id)), labels, game.seq)


def render_stage(screen: Screen, room: RoomSnapshot, origin: str, language: str) -> SafeString:
    """The frame with all its regions. `origin` is the scheme and host that the viewer uses."""
    number = screen.scene.view.seat if screen.scene else None
    proof = room.game.proof if room.game else None
    context = {
        "stage": screen.stage,
        "r": render_all(screen.regions, language),
        "code": room.code,
        "policy": room.policy,
        "link": f"{origin}/r/{room.code}/",
        "seated": number is not None,
        "joined": room.game and number is not None and room.game.seats[number].joined is not None,
        "commitment": proof.commitment if proof else None,
        "locked": room.locked,
        "clockless": room.game is not None and room.game.turn_seconds is None,
        "rated": room.game is not None and room.game.rated,
        "unrated": room.game and _why_unrated(room.policy, room.game, number),
        "game_id": room.game.public_id if room.game else None,
    }
    return render_compact(screen.template, context, language)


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
    if game.deadline and game.waits_for_person:
        return Countdown(game.deadline, game.turn_seconds or 0)
    if game.waits_for_person and room.policy.stand_ins:
        return Countdown(game.turn_began_at + PATIENCE)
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
    elif game.ending:
        new_bots, smaller = _new_bots(room, game), _smaller_table(room)
        after = region(
            "rooms/after_game.html",
            game_id=game.public_id,
            code=room.code,
            me=me,
            played=number is not None,
            commitment=room.commitment,
            rating=room.ratings.get(player_id),
            may_sign_up=number is not None and not game.seats[number].has_profile,
            ready=sum(seat.wants_rematch for seat in room.people),
            people=len(room.people),
            in_company=room.policy.by_invitation or sum(not s.bot_level for s in game.seats) > 1,
            policy=room.policy,
            is_host=me is not None and room.host_id == player_id,
            may_join=may_join,
            grows_to=room.taken if room.taken > len(game.seats) else 0,
            new_bots=new_bots,
            smaller=smaller.seats if smaller and new_bots else 0,
            lost=lost,
            unrated=_why_unrated(room.policy, game, number),
            chore_failed=room.chore_failed,
        )
    else:
        between = game.state.phase is Phase.BETWEEN
        after = region(
            "rooms/after_hand.html", between=between, may_skip=between and game.is_alone(player_id)
        )
    late = number is not None and game.seats[number].timeouts == 1 and not game.ending
    waiting = number is not None and game.seats[number].attendance is Attendance.WAITING
    regions = {
        "away": region("rooms/away.html", away=away, waiting=waiting),
        "late": region("rooms/late.html", late=late, long_absent=number in room.long_absent),
        "after": after,
    }
    if number is None:
        # After a lost seat, Play leads back to a matched table, but not to a host's.
        welcome = may_join and (room.policy.hosted or not lost)
        offered = _seat_to_have(room, game, player_id) if welcome else ""
        regions["watching"] = region(
            "rooms/watching.html",
            lost=lost,
            code=room.code,
            strangers=room.policy.strangers,
            seat="kept" if me else offered,
        )
    return regions | _watchers(room)


def _seat_to_have(room: RoomSnapshot, game: GameSnapshot, player_id: int | None) -> str:
    """What someone who watches is offered, where the room has a seat to spare."""
    if game.ending:
        return ""
    if not room.policy.latecomers:
        return "later" if room.policy.by_invitation else ""
    free = [seat for seat, taken in zip(game.seats, room.seats, strict=False) if taken is None]
    if player_id and game.has_seated(player_id):
        free = [seat for seat in free if seat.player_id == player_id]
    return "now" if free and not (game.rated or game.state.may_end_soon) else "next"


def _new_bots(room: RoomSnapshot, game: GameSnapshot) -> int:
    """How many bots a rematch among friends would seat in place of those who have left."""
    left = sum(not seat.bot_level for seat in game.seats) - len(room.people)
    return max(0, left) if room.policy.by_invitation else 0


def _why_unrated(policy: Policy, game: GameSnapshot, number: int | None = None) -> str:
    seat = None if number is None else game.seats[number]
    if seat and seat.joined:
        return "joined"
    if policy.rated and seat and seat.has_profile and seat.began_as_guest:
        return "newcomer"
    if policy.rated and game.ending and any(one.joined for one in game.seats):
        return "latecomer"
    return "" if game.rated else "company" if policy.rated else "policy"


def _watchers(room: RoomSnapshot) -> dict[str, Region]:
    if room.policy.public:
        return {}
    count = len(room.watchers)
    first = room.watchers[0].name if count else ""
    return {"watchers": region("rooms/watchers.html", count=count, first=first)}


def _waiting(room: RoomSnapshot, player_id: int | None) -> Screen:
    me = room.sitter(player_id)
    host = room.sitter(room.host_id)
    is_host = me is not None and me is host
    quick = room.policy.matched
    may_sit = room.policy.open_seats and not (room.locked or player_id in room.expelled)
    smaller = _smaller_table(room)
    regions = {
        "heading": region(
            "rooms/heading.html",
            quick=quick,
            opened=room.policy.strangers,
            seated=me is not None,
            host=host.name if host else None,
            rules=room.rules,
            size_is_open=smaller is not None,
            clock=room.turn_seconds,
            unrated=not room.policy.rated,
        ),
        "seats": region(
            "rooms/seats.html",
            code=room.code,
            seats=tuple(
                (s, s and s.player_id and is_host and handle_of(s.player_id)) for s in room.seats
            ),
            may_sit=may_sit,
            me=me,
            host=host,
            is_host=is_host,
            teams=room.rules.teams,
            fixed=not room.policy.by_invitation,
        ),
        "next": region(
            "rooms/next_step.html",
            seated=me is not None,
            may_start=is_host or (quick and me is not None),
            quick=quick,
            opened=room.policy.strangers,
            smaller=smaller and smaller.seats,
            smaller_minutes=smaller and lengths.usual_minutes(smaller),
            minutes=lengths.usual_minutes(room.rules),
            teams=room.rules.teams,
            free=room.seats.count(None) if room.policy.open_seats else 0,
            may_sit=may_sit,
            locked=room.locked,
            timed=room.starts_at is not None,
            to_watch=room.leads_to,
            code=room.code if room.leads_to else "",
            lost=room.seat_lost(player_id),
            host=host.name if host else None,
        ),
        "next_deal": region(
            "rooms/next_deal.html", commitment=room.commitment, seated=me is not None
        ),
    }
    if room.policy.by_invitation:
        regions |= _settings(room, smaller, editable=is_host)
    if room.policy.twin:
        regions["opening"] = region(
            "rooms/opening.html",
            is_host=is_host,
            opened=room.policy.strangers,
            teams=room.rules.teams,
        )
    countdown = Countdown(room.starts_at) if room.starts_at else None
    stage = "locked" if room.locked else "waiting"
    return Screen(stage, "rooms/waiting.html", regions | _watchers(room), countdown)


def _smaller_table(room: RoomSnapshot) -> Rules | None:
    """The game that those who are seated could play without filling the room."""
    offered = room.policy.by_invitation and None in room.seats and room.taken in TABLE_SIZES
    return lifecycle.at_size(room.rules, room.taken) if offered else None


def _settings(room: RoomSnapshot, smaller: Rules | None, *, editable: bool) -> dict[str, Region]:
    rules = room.rules
    tables = [replace(one, target=STANDARD.target) for one in (rules, smaller) if one]
    quick, full = (
        lengths.span_of_minutes(*(replace(one, hands=hands) for one in tables))
        for hands in (lengths.QUICK_HANDS, 0)
    )
    target = 0 if rules.hands else rules.target
    return {
        "lengths": region(
            "rooms/lengths.html",
            editable=editable,
            rules=rules,
            target=target,
            quick_hands=lengths.QUICK_HANDS,
            quick_minutes=quick,
            full_target=STANDARD.target,
            full_minutes=full,
        ),
        "settings": region(
            "rooms/settings.html",
            editable=editable,
            rules=rules,
            clock=room.turn_seconds or 0,
            clocks=lifecycle.CLOCKS,
            bot_level=room.bot_level,
            levels=tuple(BOT_LEVELS),
        ),
        "house_rules": region(
            "rooms/house_rules.html",
            editable=editable,
            rules=rules,
            target=target,
            rule_set=rule_set_of(rules),
            other_hands=lengths.OTHER_HANDS,
            other_targets=lengths.OTHER_TARGETS,
        ),
    }
