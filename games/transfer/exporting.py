"""All of one person's games, one record a line."""

import json
from collections.abc import Iterator

from django.db.models import QuerySet

from accounts.models import Player
from games.play.log import export_record
from games.play.models import UNCOUNTED_KINDS, Ending, Game
from games.play.streaming import batched


def games_of(player: Player) -> QuerySet[Game]:
    # A game in progress would give away the others' cards, and its secret.
    ended = Game.objects.filter(seats__player=player, ended_at__isnull=False)
    return ended.exclude(kind__in=UNCOUNTED_KINDS).exclude(ending=Ending.DAMAGED)


def record_lines(player: Player) -> Iterator[str]:
    for game in batched(games_of(player)):
        yield json.dumps(export_record(game), ensure_ascii=False, separators=(",", ":")) + "\n"
