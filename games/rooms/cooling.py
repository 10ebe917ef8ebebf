"""The quick-play cool-down that follows from abandoning games again and again."""

from datetime import datetime, timedelta
from math import inf
from typing import Final

from accounts.models import Player, Sanction, SanctionKind, Strike
from games.play.models import Attendance, Ending, Game, GameKind
from games.ratings.models import Outcome, Result
from games.table.broadcast import announce_player

REMEMBERED_FOR: Final = timedelta(days=7)
COOL_DOWNS: Final = tuple(timedelta(minutes=minutes) for minutes in (0, 5, 15, 60, 240, 1440))
"""By the number of earlier strikes."""


def price_of_abandoning(player: Player, game: Game, now: datetime) -> timedelta | None:
    """The cool-down that it would earn, which is zero at first; None if it would not count."""
    if game.kind != GameKind.QUICK or not _is_missed(player, game):
        return None
    if player.strikes.filter(game=game.public_id).exists():
        return None
    earlier = player.strikes.filter(at__gt=now - REMEMBERED_FOR, cool_down__lifted_at=None).count()
    return COOL_DOWNS[min(earlier, len(COOL_DOWNS) - 1)]


def strike(player: Player, game: Game, now: datetime) -> None:
    """Count an abandoned game against a player, once. The caller has locked the game."""
    price = price_of_abandoning(player, game, now)
    if price is None:
        return
    cool_down = None
    if price:
        cool_down = player.sanctions.create(
            kind=SanctionKind.COOL_DOWN, given_at=now, until=now + price
        )
        announce_player(player.pk)
    player.strikes.create(game=game.public_id, at=now, cool_down=cool_down)


def review_ended_game(game_id: int) -> None:
    """Follows settling, but is no part of it: ratings can be rebuilt, and sanctions must not be."""
    game = Game.objects.filter(pk=game_id, kind=GameKind.QUICK).first()
    if game is None or game.ended_at is None:
        return
    if game.ending == Ending.MODERATED:
        _forgive(game, game.ended_at)
        return
    # Who gave up their seat was struck at that moment, and who was removed is not to blame.
    kept_seat = game.seats.exclude(attendance=Attendance.GONE).values("player")
    abandoned = Result.objects.filter(settlement__game=game, outcome=Outcome.ABANDONED)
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
