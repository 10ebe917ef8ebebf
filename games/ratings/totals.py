"""Adding results to the running totals."""

from collections.abc import Iterable, Sequence
from itertools import permutations

from django.db.models import Model

from accounts import locks
from accounts.models import Player
from games.ratings.models import Outcome, Pairing, Result, Tally
from games.ratings.reading import FIGURES

Tallies = dict[tuple[int, int, bool], Tally]
"""By player, seats and whether rated."""


def lock_totals(player_ids: Iterable[int | None]) -> None:
    """In one order, since two games that end together may share people who left one of them."""
    locks.take(locks.Lock.RATINGS, shared=True)
    players = Player.objects.filter(pk__in=list(player_ids))
    list(players.select_for_update(no_key=True).order_by("pk").values_list("pk"))


def tallies_of(player_ids: Iterable[int]) -> Tallies:
    stored = Tally.objects.filter(player__in=player_ids)
    return {(tally.player_id, tally.seats, tally.rated): tally for tally in stored}


def add_to_tally(tallies: Tallies, result: Result, sign: int = 1) -> Tally:
    """Count a result towards the one that it belongs to, which is made if need be; or off it."""
    player, seats, rated = key = result.player_id, result.seats, result.rating is not None
    if key not in tallies:
        tallies[key] = Tally(player_id=player, seats=seats, rated=rated)
    tally = tallies[key]
    for name in FIGURES:
        setattr(tally, name, getattr(tally, name) + sign * getattr(result, name))
    tally.games += sign * (result.outcome != Outcome.JOINED)
    tally.joined += sign * (result.outcome == Outcome.JOINED)
    tally.wins += sign * (result.outcome == Outcome.WON)
    tally.draws += sign * (result.outcome == Outcome.DRAWN)
    tally.completed += sign * (result.outcome in (Outcome.WON, Outcome.DRAWN, Outcome.LOST))
    return tally


def add_to_pairing(pairing: Pairing, mine: Result, theirs: Result) -> None:
    pairing.met_at = max(mine.ended_at, pairing.met_at or mine.ended_at)
    if not mine.settlement.winners or Outcome.JOINED in (mine.outcome, theirs.outcome):
        return
    if theirs.seat in mine.side:
        pairing.games_together += 1
        pairing.wins_together += mine.outcome == Outcome.WON
        if mine.policy.public:
            pairing.public_games += 1
            pairing.public_wins += mine.outcome == Outcome.WON
    else:
        pairing.games_against += 1
        pairing.ahead += _standing(mine) > _standing(theirs)
        pairing.behind += _standing(mine) < _standing(theirs)


def _standing(result: Result) -> int:
    if result.outcome == Outcome.ABANDONED:
        return -1
    scores: list[int] = result.settlement.scores
    return sum(scores[seat] for seat in result.side)


def add_game(results: Sequence[Result]) -> None:
    """Count the results of one game. The caller has locked its players."""
    players = [result.player_id for result in results]
    own = tallies_of(players)
    write_rows([add_to_tally(own, result) for result in results], "player", "seats", "rated")

    met = Pairing.objects.filter(player__in=players, other__in=players)
    known = {(pairing.player_id, pairing.other_id): pairing for pairing in met}
    pairings = []
    for mine, theirs in permutations(results, 2):
        if mine.seat == theirs.seat:  # One came after the other had gone.
            continue
        player, other = mine.player_id, theirs.player_id
        pairings.append(known.get((player, other)) or Pairing(player_id=player, other_id=other))
        add_to_pairing(pairings[-1], mine, theirs)
    write_rows(pairings, "player", "other")


def write_rows(rows: Sequence[Model], *key: str) -> None:
    """Insert or update in one statement, since other tables' moves wait for a game's end."""
    if not rows:
        return
    model = type(rows[0])
    figures = [f.name for f in model._meta.fields if not f.primary_key and f.name not in key]
    for row in rows:
        row.pk = None
    model._default_manager.bulk_create(
        rows, update_conflicts=True, unique_fields=key, update_fields=figures
    )
