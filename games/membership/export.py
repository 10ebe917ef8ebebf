"""Everything that the site keeps about a player, as one JSON document in pieces."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, Final

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import F, Model

from accounts import dossiers
from accounts.limits import Limit
from accounts.models import Follow, Player
from games.play.log import export_records
from games.play.models import Game
from games.play.streaming import batched
from games.ratings.models import Figures, MonthlyGain, Rating, Result
from games.rooms.models import ChatMessage

DOWNLOADS: Final = Limit("downloads", most=3, seconds=3600)
_ACCOUNT: Final = (
    "email", "pending_email", "country", "bio", "language", "preferences", "date_joined",
    "last_login", "history_for", "shows_online", "on_leaderboard", "email_changed_at",
)  # fmt: skip
_RESULT: Final = (
    "seat", "ended_at", "kind", "seats", "teams", "outcome", "rating", "change",
    *(field.name for field in Figures._meta.fields),
)  # fmt: skip
_MESSAGE: Final = ("phrase", "text", "sent_at", "deleted_at")
_SANCTION: Final = ("id", "kind", "reason", "removed", "given_at", "until", "lifted_at", "seen_at")


def everything_of(player: Player) -> Iterator[str]:
    account = {"name": player.name, "avatar": player.avatar, "relaxed": player.relaxed}
    if player.user:
        account |= _fields(player.user, _ACCOUNT)
    yield f'{{"account": {_json(account)}'
    for name, items in chain(_lists(player).items(), _dossiers(player)):
        yield f',\n"{name}": ['
        for number, item in enumerate(items):
            yield f"{',' if number else ''}\n{_json(item)}"
        yield "]"
    yield "}\n"


def _lists(player: Player) -> dict[str, Iterable[object]]:
    follows = Follow.objects.filter(follower=player).select_related("followed")
    results = Result.objects.filter(player=player).select_related("settlement__game")
    rivalries = player.rivalries.select_related("other")
    said = ChatMessage.objects.filter(player=player).select_related("room")
    return {
        "follows": ({"name": f.followed.name, "since": f.created_at} for f in batched(follows)),
        "ratings": Rating.objects.filter(player=player).values("teams", "mu", "sigma", "games"),
        "rivals": (
            {**_fields(rivalry, ("teams", "games", "gain")), "name": rivalry.other.name}
            for teams in (False, True)
            for rivalry in batched(rivalries.filter(teams__in=[teams]), "other_id")
        ),
        "months": MonthlyGain.objects.filter(player=player).values(
            "teams", "month", "gain", "games"
        ),
        "results": (
            {"game": result.settlement.game.public_id, **_fields(result, _RESULT)}
            for result in batched(results, "settlement_id")
        ),
        "games": export_records(Game.objects.revealed(to=player), player),
        "chat": ({"room": line.room.code, **_fields(line, _MESSAGE)} for line in batched(said)),
        "avoidances": player.avoidances.values(
            "blocked", name=F("avoided__name"), since=F("created_at")
        ),
        "sanctions": player.sanctions.values(*_SANCTION),
        "strikes": player.strikes.values("game", "at"),
    }


def _dossiers(player: Player) -> Iterator[tuple[str, Iterable[object]]]:
    """Each is asked only once the download has come to it."""
    for dossier in dossiers.registered:
        yield from dossier.export(player).items()


def _fields(row: Model, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}


def _json(value: object) -> str:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False)
