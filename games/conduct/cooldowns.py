"""The cool-down that follows from abandoning strangers again and again, and whom it bars."""

from datetime import datetime, timedelta
from math import inf
from typing import Final

from accounts.models import Player, Sanction, SanctionKind, Strike
from accounts.standing import standing_of
from games.play import chores
from games.play.models import Attendance, Ending, Game
from games.play.policies import Policy
from games.ratings.models import Outcome, Settlement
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
    if standing.cool_down and policy.matched:
        raise RoomError(Problem.COOLING_DOWN)


def price_of_abandoning(player: Player, game: Game, now: datetime) -> timedelta | None:
    """The cool-down that it would earn, which is zero at first; None if it would not count."""
    if not game.policy.matched or game.ending == Ending.DAMAGED or not _is_missed(player, game):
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
    if not (game.policy.matched and game.policy.counted) or game.ended_at is None:
        return
    if game.ending in (Ending.MODERATED, Ending.DAMAGED):
        _forgive(game, game.ended_at)
        return
    # Who gave up their seat was struck at that moment, and who was removed is not to blame.
    kept_seat = game.seats.exclude(attendance=Attendance.GONE).values("player")
    # If settling has failed, so does this, and both are tried again.
    abandoned = Settlement.objects.get(game=game).results.filter(outcome=Outcome.ABANDONED)
    for result in abandoned.filter(player__in=kept_seat).select_related("player"):
        strike(result.player, game, game.ended_at)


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
    """Another person was still playing when this one went. Bots do not mind being left."""
    went: dict[int, float] = {}
    for change in game.attendance_changes.order_by("pk"):
        if change.attendance == Attendance.PRESENT:
            went.pop(change.seat, None)
        else:
            went.setdefault(change.seat, change.pk)
    people = game.seats.filter(player__isnull=False).values_list("player", "number")
    stayed_until = {person: went.get(number, inf) for person, number in people}
    own = stayed_until.pop(player.pk, None)
    return own is not None and any(other >= own for other in stayed_until.values())
