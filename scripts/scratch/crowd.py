"""Simulated players, and who sits with whom."""

import random
from typing import Final

from django.contrib.auth.hashers import make_password

from accounts.models import Player, User
from accounts.names import name_key

GAMES_PER_PLAYER: Final = 20
REGULARS: Final = 2
"""The first players each sit in a fixed share of all games, so their histories grow with those."""
_REGULARS_SHARE: Final = 0.05
_CIRCLE: Final = 12


def create_players(games: int) -> list[Player]:
    count = max(games // GAMES_PER_PLAYER, REGULARS + _CIRCLE)
    names = [f"Simulated-{number}" for number in range(1, count + 1)]
    users = User.objects.bulk_create(
        User(username=name, name_key=name_key(name), password=make_password(None)) for name in names
    )
    return Player.objects.bulk_create(Player(user=user, name=user.username) for user in users)


def draw_table(
    players: list[Player], seats: int, people: int, rng: random.Random
) -> list[Player | None]:
    """By seat, with none for a bot. All but the regulars keep to a circle of neighbours."""
    start = rng.randint(REGULARS, len(players) - _CIRCLE)
    regulars = [player for player in players[:REGULARS] if rng.random() < _REGULARS_SHARE]
    seated = [*regulars, *rng.sample(players[start : start + _CIRCLE], people)][:people]
    table: list[Player | None] = [*seated, *[None] * (seats - people)]
    rng.shuffle(table)
    return table
