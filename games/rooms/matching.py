"""Bringing strangers to one table: someone who presses Play, and two tables between games.

A table is chosen without locking it, and then locked and judged again. So its room and game are
locked in the usual order, and no other game's move waits for the choice.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Final

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import Player
from games.conduct.blocks import blocks_between, unwelcome
from games.play.lifecycle import is_contest
from games.play.log import DamagedError, read_rules
from games.play.models import Ending, Seat
from games.play.pacing import paced
from games.play.policies import kinds
from games.rooms import arrivals, lifecycle, seats, vacancies
from games.rooms.arrivals import TableSpec
from games.rooms.models import Happening, Removal, Room, RoomSeat
from games.rooms.vacancies import ABOUT_TO_DEAL, BETWEEN_GAMES, JOINABLE, RUNNING, Vacancy
from games.rules import Rules
from games.table.problems import RoomError

GATHER_SECONDS: Final = 3
"""After each further arrival at a table that has not begun, since more may be coming."""
COMPANY_WAIT: Final = timedelta(seconds=10)
"""For a person's answer: to the offer of a game to watch, or to a stranger at their table."""
LINGERS_FOR: Final = timedelta(minutes=5)
"""After a game. Until then, those who still have its result open may want another."""
SECOND_TAP: Final = timedelta(seconds=10)
_MOST_WEIGHED: Final = 20

Nearest = Callable[[dict[Room, list[Player]]], Room | None]


def match(spec: TableSpec, now: datetime, nearest: Nearest, *, give_up: str, seed: str) -> str:
    """Seat the spec's one person with others who want its game, or else open it. Returns the code.

    Where the best table has yet to begin, `nearest` picks among all such, or none of them.
    `give_up` is as for `join`.
    """
    (player,) = spec.reserved.values()
    with arrivals.seating():
        if not give_up and (own := _stay(spec, player, now)):
            return own
        tables = _tables_for([player], spec.rules, spec.clock, ABOUT_TO_DEAL | JOINABLE, now)
        tables = [one for one in tables if one.free]
        if tables and _gathers(tables[0].room):
            near = nearest({one.room: one.people for one in tables if _gathers(one.room)})
            tables = [one for one in tables if one.room == near]
        arrivals.hold(player.pk, code=tables[0].room.code if tables else "")
        arrivals.make_way(player, spec.policy, give_up, now)
        # Only the one that is held: to lock another now would be out of order.
        if tables and _seat_all([player], tables[0].room.code, seed, now, pressed=True):
            return tables[0].room.code
        room = arrivals.new_room(spec, now, seed)
        if not give_up and (watchable := _worth_watching(spec, player, now)):
            room.leads_to, room.starts_at = watchable, now + COMPANY_WAIT
        room.revise()
    return room.code


def _gathers(room: Room) -> bool:
    return room.is_waiting and room.policy.matched


def _stay(spec: TableSpec, player: Player, now: datetime) -> str:
    """The code of their own table, if an earlier tap has just led there or it is about to deal."""
    since = now - SECOND_TAP
    fresh = Seat.objects.filter(
        Q(joined_at__gt=since) | Q(game__started_at__gt=since),
        game=OuterRef("game"),
        game__ended_at=None,
        player=player,
    )
    own = Room.objects.filter(
        Q(starts_at__isnull=False) | Exists(fresh),
        kind__in=kinds(lambda policy: policy.strangers),
        seats__player=player,
        rules__teams=spec.rules.teams,
    ).first()
    if own is None:
        return ""
    with suppress(RoomError):  # They may have lost the seat in the last moment.
        if own.game_id and own.starts_at:
            lifecycle.ask_rematch(own.code, player.pk, now)
        return own.code
    return ""


def _tables_for(
    group: Sequence[Player], rules: Rules, clock: int | None, stage: Q, now: datetime
) -> list[Vacancy]:
    """Those with people who want this game: the most people first, then the youngest game."""
    same = Q(turn_seconds=clock, **{f"rules__{name}": it for name, it in asdict(rules).items()})
    matched = Q(kind__in=kinds(lambda policy: policy.matched), rules__teams=rules.teams)
    rooms = _welcoming(group, now).filter(stage, matched | same)
    alike = [
        one
        for one in vacancies.peopled(rooms[:_MOST_WEIGHED], now)
        if one.room.policy.matched or one.rules == rules
    ]
    return sorted(alike, key=lambda one: (-len(one.present(now)), one.room.is_playing))


def _welcoming(group: Sequence[Player], now: datetime) -> QuerySet[Room]:
    """Never their own table, a game that one of them has left, nor people kept from them."""
    rooms = vacancies.with_company(now, room_for=len(group))
    seated = RoomSeat.objects.filter(room=OuterRef(OuterRef("pk"))).values("player")
    for player in group:
        own = RoomSeat.objects.filter(room=OuterRef("pk"), player=player)
        rooms = rooms.exclude(Exists(blocks_between(player.pk, seated)))
        rooms = rooms.exclude(Exists(Removal.objects.filter(room=OuterRef("pk"), player=player)))
        rooms = rooms.filter(~Exists(own), BETWEEN_GAMES | ~seats.has_left_game(player))
    return rooms


def _worth_watching(spec: TableSpec, player: Player, now: datetime) -> Room | None:
    """A game that cannot be joined, with a seat to spare for the next. One near its end is best."""
    tables = _tables_for([player], spec.rules, spec.clock, RUNNING & ~JOINABLE, now)
    rooms = [one.room for one in tables if one.empty]
    return max(rooms, key=lambda room: bool(room.game and room.game.closing), default=None)


class _NoSeatError(Exception):
    """The table has changed since it was chosen."""


def _seat_all(
    group: Sequence[Player], code: str, seed: str, now: datetime, *, pressed: bool = False
) -> bool:
    """All of them or none. They are ready to play, so the table's next deal is not far."""
    with suppress(_NoSeatError, DamagedError), transaction.atomic():
        for player in group:
            approach = seats.approach(player, code)
            room = approach.room
            if approach.refusal(now) or not approach.at_once:
                raise _NoSeatError
            if _gathers(room):
                room.starts_at, room.leads_to = now + paced(GATHER_SECONDS), None
            elif not room.is_playing:
                room.starts_at = room.starts_at or now + COMPANY_WAIT
            ready = not (room.is_playing or _gathers(room))
            approach.sit(None, seed, now, ready=ready, pressed=pressed)
            room.revise()
        return True
    return False


@transaction.atomic
def merge_if_due(code: str, now: datetime) -> None:
    """Before a rematch among strangers that would need bots, look for people instead.

    Its people move to a table that has room for them all. Or else its deal is put off a little,
    if another table's people have yet to say whether they play on.
    """
    due = Room.objects.filter(BETWEEN_GAMES, code=code, starts_at__lte=now, locked=False)
    if not any(room.policy.matched for room in due):
        return
    for own in vacancies.peopled(due, now):
        ready = [seat for seat in own.present(now) if seat.wants_rematch]
        group = [seat.player for seat in ready if seat.player]
        if 0 < len(group) < own.room.size and not unwelcome([player.pk for player in group]):
            _merge(own, ready, group, now)


def _merge(own: Vacancy, ready: list[RoomSeat], group: list[Player], now: datetime) -> None:
    # A game that is joined is unrated. Members do not give up a rated one for that, and people who
    # met under way were told that their next would be a normal one.
    rated = _is_contest(own.rules, ready)
    late = Seat.objects.filter(game=own.room.game_id, player__in=group, joined_at__isnull=False)
    fresh_deal = rated or (len(group) > 1 and late.exists())
    stage = ABOUT_TO_DEAL if fresh_deal else ABOUT_TO_DEAL | JOINABLE
    lingering = BETWEEN_GAMES & Q(starts_at=None, game__ended_at__gt=now - LINGERS_FOR)

    def others(stage: Q) -> list[Room]:
        found = _tables_for(group, own.rules, own.room.turn_seconds, stage, now)
        return [one.room for one in found if one.free >= len(group) and one.room.policy.matched]

    target = next(iter(others(stage)), None)
    if target:
        arrivals.hold(*(player.pk for player in group), code=target.code)
    room = Room.objects.select_for_update().get(pk=own.room.pk)
    if room.revision != own.room.revision:
        return
    if target and _move(room, group, target, now, rated=rated):
        return
    if now < room.active_at + COMPANY_WAIT and others(lingering):
        room.starts_at = room.active_at + COMPANY_WAIT
        room.revise()


def _is_contest(rules: Rules, taken: Iterable[RoomSeat]) -> bool:
    by_seat = {seat.number: seat.player for seat in taken}
    return is_contest(rules, [by_seat.get(number) or "" for number in range(rules.seats)])


def _move(room: Room, group: list[Player], target: Room, now: datetime, *, rated: bool) -> bool:
    with suppress(_NoSeatError), transaction.atomic():
        for seat in room.people():
            why = Happening.MOVED if seat.player in group else Happening.SILENT
            room.unseat(seat.player_id, why, now)
        if not _seat_all(group, target.code, "", now):
            raise _NoSeatError
        if rated and not _is_contest(read_rules(room.rules), target.seats.select_related("player")):
            raise _NoSeatError
        lifecycle.close(room, Ending.DESERTED, now)
        room.leads_to = target
        room.revise()
        return True
    return False
