"""Writing simulated games in bulk."""

import random
from collections.abc import Callable
from dataclasses import asdict
from datetime import datetime, timedelta
from string import ascii_lowercase
from typing import Final, NamedTuple

from django.db import transaction

from accounts.models import Player, User
from games.play.lifecycle import BOT_NAMES, DEFAULT_BOT, is_contest
from games.play.models import Ending, Game, Occupant, Seat
from games.play.policies import PRACTICE, PRIVATE, QUICK
from games.ratings.models import Result, Settlement
from games.ratings.reading import Reading
from games.rules.ruleset import RULES_VERSION
from murlan_site.keys import has_rows
from scripts.scratch.crowd import create_players, draw_table
from scripts.scratch.ledger import Ledger
from scripts.scratch.pool import Played, play_pool

_BATCH: Final = 2000
_SPAN: Final = timedelta(days=365)
_POLICIES: Final = (*[QUICK] * 7, *[PRIVATE] * 2, PRACTICE)
_ABANDONED_SHARE: Final = 0.06


class _Rows(NamedTuple):
    game: Game
    seats: list[Seat]
    settlement: Settlement
    results: list[Result]


def database_is_empty() -> bool:
    return not has_rows(User, Player, Game)


@transaction.atomic
def fill(games: int, seed: int, now: datetime, progress: Callable[[int], None]) -> None:
    """Games that ended at even intervals over the year up to now."""
    rng = random.Random(seed)
    pool, players, ledger = play_pool(games, seed), create_players(games), Ledger()
    for start in range(0, games, _BATCH):
        end = min(start + _BATCH, games)
        batch = [
            _draw_game(rng.choice(pool), players, now - _SPAN * (1 - n / games), ledger, rng)
            for n in range(start + 1, end + 1)
        ]
        Game.objects.bulk_create(rows.game for rows in batch)
        Seat.objects.bulk_create(seat for rows in batch for seat in rows.seats)
        Settlement.objects.bulk_create(rows.settlement for rows in batch)
        Result.objects.bulk_create(result for rows in batch for result in rows.results)
        progress(end)
    ledger.save()


def _draw_game(
    played: Played, players: list[Player], ended_at: datetime, ledger: Ledger, rng: random.Random
) -> _Rows:
    state, policy = played.state, rng.choice(_POLICIES)
    size = state.rules.seats
    table = draw_table(players, size, 1 if policy is PRACTICE else rng.randint(2, size), rng)
    people = {number: player for number, player in enumerate(table) if player}
    game = Game(
        public_id="".join(rng.choices(ascii_lowercase, k=12)),
        kind=policy.kind,
        rated=policy.rated and is_contest(state.rules, [player or DEFAULT_BOT for player in table]),
        rules=asdict(state.rules),
        rules_version=RULES_VERSION,
        secret="",
        started_at=ended_at - timedelta(minutes=2 * len(state.results)),
        ended_at=ended_at,
        ending=Ending.WON,
    )
    seats = [_seat(game, number, player) for number, player in enumerate(table)]
    abandoned = frozenset(seat for seat in people if rng.random() < _ABANDONED_SHARE)
    reading = Reading(seats, state.rules, state.scores, state.winners, abandoned, played.figures)
    settlement = Settlement(game=game, scores=state.scores, winners=state.winners)
    results = [
        Result(
            settlement=settlement,
            player_id=player.pk,
            seat=number,
            ended_at=ended_at,
            kind=policy.kind,
            seats=size,
            teams=state.rules.teams,
            outcome=reading.outcome(number),
            **played.figures[number],
        )
        for number, player in people.items()
    ]
    if game.rated:
        ledger.rate(reading, results)
    ledger.count(results)
    return _Rows(game, seats, settlement, results)


def _seat(game: Game, number: int, player: Player | None) -> Seat:
    if player:
        return Seat(game=game, number=number, player_id=player.pk, occupant=Occupant.REGISTERED)
    name = BOT_NAMES[number]
    return Seat(game=game, number=number, name=name, occupant=Occupant.BOT, bot_level=DEFAULT_BOT)
