"""All of one person's games, one record a line."""

import json
from collections.abc import Iterator

from django.db.models import QuerySet

from accounts.models import Player
from games.play.log import export_records
from games.play.models import Ending, Game


def _offered(player: Player) -> QuerySet[Game]:
    return Game.objects.revealed(to=player).counted().exclude(ending=Ending.DAMAGED)


def games_of(player: Player) -> QuerySet[Game]:
    return _offered(player).filter(seats__player=player)


def record_lines(player: Player) -> Iterator[str]:
    for record in export_records(_offered(player), player):
        yield json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n"
