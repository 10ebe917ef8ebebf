"""Tonight's games under one link, and what they add up to."""

from datetime import datetime, timedelta
from typing import Final

from django.db.models import Prefetch

from games.play.models import Game, Seat
from games.ratings.standings import Line, finishes, in_order
from games.rooms.models import Room

EVENING_BREAK: Final = timedelta(hours=6)
"""After so long without a game, the next begins another evening."""
MOST_GAMES: Final = 100


def games_tonight(room: Room, now: datetime) -> list[Game]:
    """In the order in which they began, with their seats. Some may be running."""
    played = Game.objects.filter(played_under__room=room.link_id).order_by("-played_under")
    keys, since = [], now
    for pk, began, ended in played.values_list("pk", "started_at", "ended_at")[:MOST_GAMES]:
        if began is None or since - (ended or since) > EVENING_BREAK:
            break
        keys.append(pk)
        since = min(since, began)
    games = Game.objects.filter(pk__in=keys).select_related("settlement").order_by("pk")
    return list(games.prefetch_related(Prefetch("seats", Seat.objects.select_related("player"))))


def tally_of(room: Room, now: datetime) -> tuple[Line, ...]:
    lines: dict[int, Line] = {}
    for game in games_tonight(room, now):
        seats = game.seats.all()
        names = {seat.player_id: seat.player.name for seat in seats if seat.player}
        for one in finishes(game, seats):
            key, name, games, wins, points = lines.get(one.player_id) or Line(
                one.player_id, names[one.player_id]
            )
            lines[one.player_id] = Line(key, name, games + 1, wins + one.won, points + one.points)
    return in_order(lines.values())
