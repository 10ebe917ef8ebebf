"""Ratings and totals kept in memory, since settling takes dozens of queries for each game."""

from collections import defaultdict
from datetime import date
from itertools import permutations

from games.ratings import skill
from games.ratings.models import PROVISIONAL_GAMES, MonthlyGain, Pairing, Rating, Result, Tally
from games.ratings.reading import Reading
from games.ratings.settling import month_of
from games.ratings.totals import Tallies, add_to_pairing, add_to_tally


class Ledger:
    def __init__(self) -> None:
        self._ratings: dict[tuple[int, bool], Rating] = defaultdict(
            lambda: Rating(**skill.NEWCOMER._asdict())
        )
        self._gains: dict[tuple[int, bool, date], MonthlyGain] = defaultdict(MonthlyGain)
        self._tallies: Tallies = {}
        self._pairings: dict[tuple[int, int], Pairing] = defaultdict(Pairing)

    def rate(self, reading: Reading, results: list[Result]) -> None:
        """Move the ratings, and write each change into its result."""
        ratings = {result.seat: self._ratings[result.player_id, result.teams] for result in results}
        before = [
            skill.BOTS[seat.bot_level]
            if seat.bot_level
            else skill.Skill(ratings[seat.number].mu, ratings[seat.number].sigma)
            for seat in reading.seats
        ]
        after = skill.rate(before, reading.scores, reading.abandoned, reading.rules)
        for result in results:
            rating = ratings[result.seat]
            rating.mu, rating.sigma = after[result.seat]
            rating.games += 1
            rating.provisional = rating.games < PROVISIONAL_GAMES
            result.rating, result.change = rating.mu, rating.mu - before[result.seat].mu
            month = self._gains[result.player_id, result.teams, month_of(result.ended_at)]
            month.gain += result.change
            month.games += 1

    def count(self, results: list[Result]) -> None:
        for result in results:
            add_to_tally(self._tallies, result)
        for mine, theirs in permutations(results, 2):
            add_to_pairing(self._pairings[mine.player_id, theirs.player_id], mine, theirs)

    def save(self) -> None:
        for key, rating in self._ratings.items():
            rating.player_id, rating.teams = key
        for (player, teams, month), gain in self._gains.items():
            gain.player_id, gain.teams, gain.month = player, teams, month
        for pair, pairing in self._pairings.items():
            pairing.player_id, pairing.other_id = pair
        Rating.objects.bulk_create(self._ratings.values())
        MonthlyGain.objects.bulk_create(self._gains.values())
        Tally.objects.bulk_create(self._tallies.values())
        Pairing.objects.bulk_create(self._pairings.values())
