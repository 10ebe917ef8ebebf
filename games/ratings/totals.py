"""Adding results to the running totals."""

from collections.abc import Sequence
from itertools import permutations

from games.ratings.models import Outcome, Pairing, Result, Tally
from games.ratings.reading import FIGURES


def add_to_tally(tally: Tally, result: Result) -> None:
    for name in FIGURES:
        setattr(tally, name, getattr(tally, name) + getattr(result, name))
    tally.games += 1
    tally.wins += result.outcome == Outcome.WON
    tally.completed += result.outcome in (Outcome.WON, Outcome.LOST)


def add_to_pairing(pairing: Pairing, mine: Result, theirs: Result) -> None:
    pairing.met_at = max(mine.ended_at, pairing.met_at or mine.ended_at)
    if not mine.settlement.winners:
        return
    if mine.teams and mine.seat % 2 == theirs.seat % 2:
        pairing.games_together += 1
        pairing.wins_together += mine.outcome == Outcome.WON
    else:
        pairing.games_against += 1
        pairing.ahead += _standing(mine) > _standing(theirs)
        pairing.behind += _standing(mine) < _standing(theirs)


def _standing(result: Result) -> int:
    if result.outcome == Outcome.ABANDONED:
        return -1
    scores: list[int] = result.settlement.scores
    return scores[result.seat] + (scores[(result.seat + 2) % 4] if result.teams else 0)


def add_game(results: Sequence[Result]) -> None:
    """Count the results of one game."""
    for result in results:
        tally, _ = Tally.objects.select_for_update().get_or_create(
            player_id=result.player_id, rated=result.rating is not None
        )
        add_to_tally(tally, result)
        tally.save()
    for mine, theirs in permutations(results, 2):
        pairing, _ = Pairing.objects.select_for_update().get_or_create(
            player_id=mine.player_id, other_id=theirs.player_id
        )
        add_to_pairing(pairing, mine, theirs)
        pairing.save()
