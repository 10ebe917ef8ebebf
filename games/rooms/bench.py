"""The bench: who waits for a seat among friends, who gets up for them, and the host's swaps."""

import random
from collections.abc import Mapping, Sequence
from typing import Final, Generic, NamedTuple, TypeVar

from django.db.models import Max, Min

from games.play.snapshots import GameSnapshot, lock_game
from games.rooms.models import Room, RoomSeat
from games.rooms.state import Sitter

MOST_BENCHED: Final = 12
FEWEST_TO_SPLIT_OFF: Final = 3


_P = TypeVar("_P", bound=RoomSeat | Sitter)


class Change(NamedTuple, Generic[_P]):
    seat: int
    comes: _P
    goes: _P | None


def rotation(
    seats: Sequence[_P | None],
    bench: Sequence[_P],
    game: GameSnapshot | None,
    absent: Sequence[int | None] = (),
) -> list[Change[_P]]:
    """What the next deal will do, after this game. A page and the deal itself both ask here.

    Those on the bench who are online take, in their order: seats that no person has, the seats of
    people who have gone away, and then the losers'. Before a first game, those are the `absent`.
    """
    held: dict[int | None, int] = {
        one.player_id: n for n, one in enumerate(seats) if one and one.player_id
    }
    offered = [n for n in range(len(seats)) if n not in held.values()]
    offered += (held[one] for one in absent if one in held)
    if game and game.ending:
        offline = {one.player_id for one in seats if one and not one.online}
        away = [s.player_id for s in game.seats if s.player_id in offline and not s.person_plays]
        offered += (
            held[one] for one in dict.fromkeys([*away, *_losers(game, held)]) if one in held
        )
    waiting = (one for one in bench if one.online)
    return [
        Change(n, comes, seats[n] if n in held.values() else None)
        for n, comes in zip(offered, waiting, strict=False)
    ]


def _losers(game: GameSnapshot, held: Mapping[int | None, int]) -> list[int | None]:
    """The losing pair, the one with fewer points first; or else the last of the people.

    The last hand settles a tie. Whoever took over a seat late does not answer for its score.
    """
    state = game.state
    if not state.winners:
        return []

    def strength(side: Sequence[int]) -> tuple[int, int]:
        return sum(state.scores[n] for n in side), -min(map(state.results[-1].places.index, side))

    for side in sorted(state.rules.sides, key=strength)[:-1]:
        seats = (game.seats[n] for n in sorted(side, key=lambda n: strength([n])))
        own = (one for one in seats if not (one.joined and 2 * one.joined.after_seq > game.seq))
        if losers := [one.player_id for one in own if one.player_id in held]:
            return losers
    return []


def split_off(
    seated: Sequence[_P], bench: Sequence[_P], host_id: int | None, *, playing: bool
) -> list[_P]:
    """Who would go to another table: half of all, from the bench's front. None if too few."""
    waiting = [one for one in bench if one.online]
    others = (one for one in (*waiting, *reversed(seated)) if one.player_id != host_id)
    free = waiting if playing else [one for one in others if one.online]
    count = min((len(seated) + len(waiting)) // 2, len(free))
    return free[:count] if count >= FEWEST_TO_SPLIT_OFF else []


# The rest is for a room that is locked.


def changes_in(
    room: Room, taken: Sequence[RoomSeat], absent: Sequence[int | None] = ()
) -> list[Change[RoomSeat]]:
    bench = [seat for seat in taken if seat.number is None]
    if not bench:
        return []
    by_number = {seat.number: seat for seat in taken}
    game = lock_game(room.game_id) if room.game_id else None
    return rotation([by_number.get(n) for n in range(room.size)], bench, game, absent)


def rotate(room: Room, absent: Sequence[int | None] = ()) -> None:
    """Whoever comes in has been waiting for it, and is not asked again."""
    if not room.policy.friends:
        return
    for number, comes, goes in changes_in(room, list(room.seats.all()), absent):
        if goes:
            room.seats.filter(pk=goes.pk).update(number=None, turn=last_turn(room))
        room.seats.filter(number=number).delete()  # A bot keeps no seat from a person.
        comes.number, comes.wants_rematch = number, room.game_id is not None
        comes.save(update_fields=["number", "wants_rematch"])


def last_turn(room: Room) -> int:
    turn: int = room.seats.aggregate(last=Max("turn", default=0))["last"]
    return turn + 1


def place(room: Room, seat: RoomSeat, number: int | None) -> None:
    """Whoever has that seat gets the place that is left. Without a number: first on the bench."""
    if number is None:
        first = room.seats.aggregate(first=Min("turn"))["first"]
        room.seats.filter(pk=seat.pk, number=None).update(turn=first - 1)
    elif number != seat.number:
        room.seats.filter(pk=seat.pk).update(number=None)
        other = room.seats.filter(number=number)
        if seat.number is None:
            other.filter(player=None).delete()
        other.update(number=seat.number, turn=seat.turn)
        room.seats.filter(pk=seat.pk).update(number=number)


def draw_seats(room: Room, chance: random.Random) -> None:
    """Those who are seated stay so, and their seats, and thus their partners, go by lot."""
    seated = list(room.seats.exclude(number=None))
    room.seats.update(number=None)
    for seat, number in zip(seated, chance.sample(range(room.size), len(seated)), strict=True):
        room.seats.filter(pk=seat.pk).update(number=number)
