"""All of one person's games, one record a line."""

import json
from collections.abc import Iterator

from django.db.models import QuerySet

from accounts.models import Player
from games.play.log import export_records
from games.play.models import Ending, Game
from games.play.streaming import batched


def games_of(player: Player) -> QuerySet[Game]:
    own = Game.objects.revealed(to=player).counted().filter(seats__player=player)
    return own.exclude(ending=Ending.DAMAGED)


def record_lines(player: Player) -> Iterator[str]:
    for record in export_records(batched(games_of(player)), player):
        yield json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n"
