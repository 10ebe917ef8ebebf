"""Counting again: everything from the logs, or one person's totals from their results."""

from collections import defaultdict
from collections.abc import Callable

from django.db import transaction
from django.db.models import F, Q

from accounts import locks
from accounts.models import Player
from games.play.models import UNCOUNTED_KINDS, Game
from games.ratings.models import MonthlyGain, Pairing, Rating, Result, Settlement, Tally
from games.ratings.settling import settle
from games.ratings.totals import add_to_pairing, add_to_tally, lock_totals


@transaction.atomic
def rebuild(progress: Callable[[int, int], None] = lambda done, total: None) -> int:
    """Settle every ended game afresh, in the order in which they were settled."""
    ended = Game.objects.filter(ended_at__isnull=False).exclude(kind__in=UNCOUNTED_KINDS)
    # In the order of `rooms.holding`. Games that end meanwhile wait, and are counted on top.
    locks.take(locks.Lock.SEATING)
    list(ended.select_for_update().order_by("pk").values_list("pk"))
    locks.take(locks.Lock.RATINGS)
    order = ended.order_by(F("settlement").asc(nulls_last=True), "ended_at", "pk")
    game_ids = list(order.values_list("pk", flat=True))
    for model in (Result, Settlement, Tally, Pairing, Rating, MonthlyGain):
        model.objects.all().delete()
    for done, game_id in enumerate(game_ids, 1):
        settle(game_id)
        progress(done, len(game_ids))
    return len(game_ids)


def transfer_results(guest: Player, heir: Player) -> None:
    """Let results follow the seats that went from a guest to an account. None of them is rated."""
    lock_totals([guest.pk, heir.pk])
    shared = Result.objects.filter(player=heir).values("settlement")
    if Result.objects.filter(player=guest).exclude(settlement__in=shared).update(player=heir):
        _recount(guest)
        _recount(heir)


def _recount(player: Player) -> None:
    tallies = {rated: Tally(player=player, rated=rated) for rated in (False, True)}
    own = Result.objects.filter(player=player).select_related("settlement")
    by_game = {result.settlement_id: result for result in own}
    for result in by_game.values():
        add_to_tally(tallies[result.rating is not None], result)
    pairings: dict[tuple[int, int], Pairing] = defaultdict(Pairing)
    mates = Result.objects.filter(settlement__in=own.values("settlement")).exclude(player=player)
    for mate in mates.select_related("settlement"):
        mine = by_game[mate.settlement_id]
        for one, other in ((mine, mate), (mate, mine)):
            pairing = pairings[one.player_id, other.player_id]
            pairing.player_id, pairing.other_id = one.player_id, other.player_id
            add_to_pairing(pairing, one, other)
    Tally.objects.filter(player=player).delete()
    Pairing.objects.filter(Q(player=player) | Q(other=player)).delete()
    Tally.objects.bulk_create(tally for tally in tallies.values() if tally.games)
    Pairing.objects.bulk_create(pairings.values())


def unlist(player: Player) -> None:
    """Take a deleted account off the leaderboards. Others' ratings still rest on its own."""
    Rating.objects.filter(player=player).update(listed=False)
    MonthlyGain.objects.filter(player=player).update(listed=False)
