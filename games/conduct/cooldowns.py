"""The cool-down that follows from abandoning strangers again and again, and whom it bars."""

from datetime import datetime, timedelta
from typing import Final

from accounts.models import Player, Sanction, SanctionKind, Strike
from accounts.standing import standing_of
from games.play import chores
from games.play.holders import Holders
from games.play.models import Attendance, AttendanceChange, Ending, Game, Mover, Seat
from games.play.policies import Policy
from games.ratings.models import Outcome, Settlement
from games.ratings.reading import left_company
from games.table.broadcast import announce_player
from games.table.problems import Problem, RoomError

REMEMBERED_FOR: Final = timedelta(days=7)
COOL_DOWNS: Final = tuple(timedelta(minutes=minutes) for minutes in (0, 5, 15, 60, 240, 1440))
"""By the number of earlier strikes."""


def refuse_if_barred(policy: Policy, player_id: int, now: datetime) -> None:
    """A ban keeps a player from any new game, and a cool-down from one among strangers."""
    standing = standing_of(player_id, now)
    if standing.ban:
        raise RoomError(Problem.BANNED)
    if standing.cool_down and policy.strangers:
        raise RoomError(Problem.COOLING_DOWN)


def price_of_abandoning(player: Player, game: Game, now: datetime) -> timedelta | None:
    """The cool-down that it would earn, which is zero at first; None if it would not count."""
    if not game.policy.strangers or game.ending == Ending.DAMAGED or not _is_missed(player, game):
        return None
    if player.strikes.filter(game=game.public_id).exists():
        return None
    earlier = player.strikes.filter(at__gt=now - REMEMBERED_FOR, cool_down__lifted_at=None).count()
    return COOL_DOWNS[min(earlier, len(COOL_DOWNS) - 1)]


def strike(player: Player, game: Game, now: datetime) -> Sanction | None:
    """Count a locked game against its abandoner, once. Returns the cool-down that this earns."""
    price = price_of_abandoning(player, game, now)
    if price is None:
        return None
    cool_down = None
    if price:
        cool_down = player.sanctions.create(
            kind=SanctionKind.COOL_DOWN, given_at=now, until=now + price
        )
        announce_player(player.pk)
    player.strikes.create(game=game.public_id, at=now, cool_down=cool_down)
    return cool_down


@chores.after_game("conduct", policy=None)
def review_ended_game(game: Game) -> None:
    """Follows settling, but is no part of it: ratings can be rebuilt, and sanctions must not be."""
    if not (game.policy.strangers and game.policy.counted) or game.ended_at is None:
        return
    if game.ending in (Ending.MODERATED, Ending.DAMAGED):
        _forgive(game, game.ended_at)
        return
    # If settling has failed, so does this, and both are tried again.
    results = Settlement.objects.get(game=game).results
    suspects = results.filter(outcome__in=(Outcome.ABANDONED, Outcome.JOINED))
    players = set(suspects.values_list("player", flat=True))
    for seat in left_company(game) if players else ():
        # Who gave up their seat was struck at that moment, and who was removed is not to blame.
        if seat.player and seat.player_id in players and seat.attendance != Attendance.GONE:
            strike(seat.player, game, game.ended_at)


def _forgive(game: Game, now: datetime) -> None:
    strikes = Strike.objects.filter(game=game.public_id)
    running = Sanction.objects.filter(
        pk__in=strikes.values("cool_down"), lifted_at=None, until__gt=now
    )
    for player_id in running.values_list("player", flat=True):
        announce_player(player_id)
    running.update(lifted_at=now)
    strikes.delete()


def _is_missed(player: Player, game: Game) -> bool:
    """Another person was playing when this one went. Bots do not mind being left."""
    holders = Holders.of(game)
    own = holders.held_by(player.pk)
    if own is None or (own.joined_at and not _has_moved(own, holders, game)):
        return False
    went: dict[Seat, AttendanceChange] = {}
    for seat, changes in holders.attendance(game).items():
        for change in changes:
            if change.attendance in (Attendance.PRESENT, Attendance.WAITING):
                went.pop(seat, None)
            else:
                went.setdefault(seat, change)
    others = [seat for seat in holders if seat.player_id and seat.number != own.number]
    if (left := went.get(own)) is None:
        return any(seat not in went for seat in others)
    there = (seat for seat in others if not seat.joined_at or seat.joined_at <= left.at)
    return any(seat not in went or went[seat].pk > left.pk for seat in there)


def _has_moved(seat: Seat, holders: Holders, game: Game) -> bool:
    """Until then a latecomer has promised nobody anything."""
    made = game.moves.filter(seat=seat.number, by=Mover.PLAYER).values_list("seq", flat=True)
    return any(holders.at(seat.number, seq) == seat for seq in made)
