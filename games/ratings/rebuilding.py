"""Counting again: everything from the logs, or what a log-in moves or takes out."""

import logging
from collections.abc import Callable
from functools import partial
from itertools import chain

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from accounts import locks
from accounts.models import Player
from games.play import chores
from games.play.log import DamagedError
from games.play.models import Ending, Game
from games.ratings.models import MonthlyGain, Pairing, Rating, Result, Rivalry, Settlement, Tally
from games.ratings.reading import read_game, recall
from games.ratings.settling import count
from games.ratings.totals import add_to_pairing, add_to_tally, lock_totals, tallies_of, write_rows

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
    """Let results follow the seats that went from a guest to an account. None of them is rated.

    They are added to the account's totals, whose own history is never read.
    """
    lock_totals([guest.pk, heir.pk])
    moving = guest.results.exclude(Exists(heir.results.filter(settlement=OuterRef("settlement"))))
    if not moving.exists():
        return
    _add(heir, moving)
    moving.update(player=heir)
    guest.tallies.all().delete()
    Pairing.objects.filter(Q(player=guest) | Q(other=guest)).delete()
    _add(guest, guest.results.all())


def _add(player: Player, results: QuerySet[Result]) -> None:
    """Count these as the player's, whoever's they are."""
    own = {result.settlement_id: result for result in results.select_related("settlement")}
    tallies = tallies_of([player.pk])
    for result in own.values():
        result.player_id = player.pk
        add_to_tally(tallies, result)
    write_rows(list(tallies.values()), "player", "seats", "rated")

    mates = Result.objects.filter(settlement__in=results.values("settlement"))
    met = mates.values("player")
    stored = chain(
        Pairing.objects.filter(player=player, other__in=met),
        Pairing.objects.filter(player__in=met, other=player),
    )
    pairings = {(pairing.player_id, pairing.other_id): pairing for pairing in stored}
    for mate in mates.select_related("settlement"):
        mine = own[mate.settlement_id]
        if mine.seat == mate.seat:  # Their own, or one came after the other had gone.
            continue
        for one, other in ((mine, mate), (mate, mine)):
            first = Pairing(player_id=one.player_id, other_id=other.player_id)
            add_to_pairing(pairings.setdefault((one.player_id, other.player_id), first), one, other)
    write_rows(list(pairings.values()), "player", "other")


def discount(game: Game) -> None:
    """Take one person's game against bots out of their history and figures, or keep it out."""
    people = list(Player.objects.filter(seats__game=game).values_list("pk", flat=True))
    lock_totals(people)
    Game.objects.filter(pk=game.pk, rated=False).update(discounted=True)
    settled = Settlement.objects.filter(game=game, game__discounted=True)
    tallies = tallies_of(people)
    for result in Result.objects.filter(settlement__in=settled):
        tally = add_to_tally(tallies, result, -1)
        if tally.games + tally.joined > 0:
            tally.save()
        else:
            Tally.objects.filter(pk=tally.pk).delete()
    settled.delete()


def unlist(player: Player) -> None:
    """Take a deleted account off the leaderboards. Others' ratings still rest on its own."""
    Rating.objects.filter(player=player).update(listed=False)
    MonthlyGain.objects.filter(player=player).update(listed=False)
