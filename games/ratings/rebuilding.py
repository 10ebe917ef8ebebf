"""Counting again: everything from the logs, or one person's totals from their results."""

import logging
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from django.db import transaction
from django.db.models import F, Q

from accounts import locks
from accounts.models import Player
from games.play import chores
from games.play.log import DamagedError
from games.play.models import Ending, Game
from games.ratings.models import MonthlyGain, Pairing, Rating, Result, Rivalry, Settlement, Tally
from games.ratings.reading import read_game, recall
from games.ratings.settling import count
from games.ratings.totals import Tallies, add_to_pairing, add_to_tally, lock_totals

logger = logging.getLogger(__name__)


@transaction.atomic
def rebuild(progress: Callable[[int, int], None] = lambda done, total: None) -> int:
    """Settle every ended game afresh, in the order in which they were settled. Returns how many."""
    ended = Game.objects.counted().filter(ended_at__isnull=False).exclude(ending=Ending.DAMAGED)
    # In the order of `rooms.api.hold`. Games that end meanwhile wait, and are counted on top.
    locks.take(locks.Lock.SEATING)
    list(ended.select_for_update().order_by("pk").values_list("pk"))
    locks.take(locks.Lock.RATINGS)
    order = ended.order_by(F("settlement").asc(nulls_last=True), "ended_at", "pk")
    game_ids = list(order.values_list("pk", flat=True))
    for model in (Tally, Pairing, Rating, Rivalry, MonthlyGain):
        model.objects.all().delete()
    counted = 0
    for done, game_id in enumerate(game_ids, 1):
        game = Game.objects.get(pk=game_id)
        counted += chores.attempt(f"Counting game {game}", partial(_count_again, game))
        progress(done, len(game_ids))
    return counted


def _count_again(game: Game) -> None:
    settled = Settlement.objects.filter(game=game)
    try:
        reading = read_game(game)
    except DamagedError as damage:
        if not settled:
            raise
        logger.warning("Counted from its earlier results: %s", damage)
        reading = recall(settled[0])
    settled.delete()
    count(game, reading)


def transfer_results(guest: Player, heir: Player) -> None:
    """Let results follow the seats that went from a guest to an account. None of them is rated."""
    lock_totals([guest.pk, heir.pk])
    shared = Result.objects.filter(player=heir).values("settlement")
    if Result.objects.filter(player=guest).exclude(settlement__in=shared).update(player=heir):
        _recount(guest)
        _recount(heir)


def discount(game: Game) -> None:
    """Take an unrated game out of its people's histories and figures, or keep it from them."""
    people = list(Player.objects.filter(seats__game=game))
    lock_totals(one.pk for one in people)
    Game.objects.filter(pk=game.pk, rated=False).update(discounted=True)
    if Settlement.objects.filter(game=game, game__discounted=True).delete()[0]:
        for player in people:
            _recount(player)


def _recount(player: Player) -> None:
    tallies: Tallies = {}
    own = Result.objects.filter(player=player).select_related("settlement")
    by_game = {result.settlement_id: result for result in own}
    for result in by_game.values():
        add_to_tally(tallies, result)
    pairings: dict[tuple[int, int], Pairing] = defaultdict(Pairing)
    mates = Result.objects.filter(settlement__in=own.values("settlement")).exclude(player=player)
    for mate in mates.select_related("settlement"):
        mine = by_game[mate.settlement_id]
        if mine.seat == mate.seat:
            continue
        for one, other in ((mine, mate), (mate, mine)):
            pairing = pairings[one.player_id, other.player_id]
            pairing.player_id, pairing.other_id = one.player_id, other.player_id
            add_to_pairing(pairing, one, other)
    Tally.objects.filter(player=player).delete()
    Pairing.objects.filter(Q(player=player) | Q(other=player)).delete()
    Tally.objects.bulk_create(tallies.values())
    Pairing.objects.bulk_create(pairings.values())


def unlist(player: Player) -> None:
    """Take a deleted account off the leaderboards. Others' ratings still rest on its own."""
    Rating.objects.filter(player=player).update(listed=False)
    MonthlyGain.objects.filter(player=player).update(listed=False)
