"""All of one person's games, one record a line."""

import json
from collections.abc import Iterator

from django.db.models import QuerySet

from accounts.models import Player
from games.play.log import export_records
from games.play.models import Ending, Game
from games.play.policies import kinds
from games.play.streaming import batched


def games_of(player: Player) -> QuerySet[Game]:
    own = Game.objects.revealed().filter(seats__player=player).exclude(ending=Ending.DAMAGED)
    return own.filter(kind__in=kinds(lambda policy: policy.counted))


def record_lines(player: Player) -> Iterator[str]:
    for record in export_records(batched(games_of(player))):
        yield json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n"
