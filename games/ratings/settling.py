"""Counting an ended game: once, inside the transaction that ends it."""

from datetime import UTC, date, datetime
from itertools import permutations
from typing import Any

from django.db import transaction

from games.play import chores
from games.play.models import Ending, Game, Occupant, Seat
from games.ratings import skill
from games.ratings.models import (
    PROVISIONAL_GAMES,
    RIVALS_TO_BE_LISTED,
    MonthlyGain,
    Outcome,
    Rating,
    Result,
    Rivalry,
    Settlement,
)
from games.ratings.reading import Reading, read_game
from games.ratings.totals import add_game, lock_totals, write_rows


def month_of(moment: datetime) -> date:
    return moment.astimezone(UTC).date().replace(day=1)


@chores.after_game("ratings", policy=None)
@transaction.atomic(savepoint=False)
def settle(game: Game) -> None:
    """Nothing happens if the game is on, damaged, one that never counts, or counted."""
    game = Game.objects.select_for_update().get(pk=game.pk)
    counts = game.ended_at and game.ending != Ending.DAMAGED and game.is_counted
    if counts and not Settlement.objects.filter(game=game).exists():
        count(game, read_game(game))


def count(game: Game, reading: Reading) -> None:
    assert game.ended_at is not None
    people = [
        *(
            (seat, reading.outcome(seat.number), reading.figures[seat.number])
            for seat in reading.seats
        ),
        *((seat, Outcome.JOINED, figures) for seat, figures in reading.latecomers),
    ]
    lock_totals(seat.player_id for seat, _, _ in people)
    settlement = Settlement.objects.create(
        game=game, scores=reading.scores, winners=reading.winners
    )
    changes = _rate(game, reading) if game.rated and game.ending == Ending.WON else {}
    results = [
        Result(
            settlement=settlement,
            player=seat.player,
            seat=seat.number,
            ended_at=game.ended_at,
            kind=game.kind,
            seats=reading.rules.seats,
            teams=reading.rules.teams,
            outcome=outcome,
            **figures,
            **changes.get(seat.number, {}),
        )
        for seat, outcome, figures in people
        if seat.player
    ]
    add_game(Result.objects.bulk_create(results))


def _rate(game: Game, reading: Reading) -> dict[int, dict[str, Any]]:
    """Move the ratings of those who were members at the start, and say how, by seat."""
    assert game.ended_at is not None
    teams, month = reading.rules.teams, month_of(game.ended_at)
    members = {
        seat.number: seat.player
        for seat in reading.seats
        if seat.player and seat.occupant == Occupant.REGISTERED
    }
    own = {"player__in": members.values(), "teams": teams}
    stored = {rating.player_id: rating for rating in Rating.objects.filter(**own)}
    gains = {gain.player_id: gain for gain in MonthlyGain.objects.filter(**own, month=month)}
    ratings = {
        number: stored.get(who.pk)
        or Rating(player=who, teams=teams, listed=False, **skill.NEWCOMER._asdict())
        for number, who in members.items()
    }
    rivalries = _meet(reading, ratings)
    before = [_skill(seat, ratings.get(seat.number)) for seat in reading.seats]
    rate = skill.rate_with_forfeits if game.ratings_version == 1 else skill.rate
    after = rate(before, reading.scores, reading.abandoned, reading.rules)
    changes = {}
    for number, rating in ratings.items():
        change, withheld = after[number].mu - rating.mu, 0.0
        rating.mu, rating.sigma = after[number]
        if game.ratings_version > 1:
            withheld, spared = _stake(reading, number, change, rivalries[number])
            change += spared - withheld
            rating.mu += spared - withheld
        rating.games += 1
        rating.provisional = rating.games < PROVISIONAL_GAMES
        who = members[number]
        if not (rating.listed or who.is_deleted) and rating.rivals >= RIVALS_TO_BE_LISTED:
            rating.listed = True
            who.gains.filter(teams=teams).update(listed=True)
        gained = gains.setdefault(who.pk, MonthlyGain(player=who, teams=teams, month=month))
        gained.gain += change
        gained.games += 1
        gained.listed = rating.listed
        changes[number] = {"rating": rating.mu, "change": change, "capped": abs(withheld) >= 0.5}
    write_rows(list(ratings.values()), "player", "teams")
    write_rows(list(gains.values()), "player", "teams", "month")
    met = [one for own in rivalries.values() for one in own.values() if one.games or one.gain]
    write_rows(met, "player", "teams", "other")
    return changes


def _meet(reading: Reading, ratings: dict[int, Rating]) -> dict[int, dict[int, Rivalry]]:
    """Count this meeting. Returns each member's rivalries with the others, by seat."""
    players, teams = [rating.player_id for rating in ratings.values()], reading.rules.teams
    rows = Rivalry.objects.filter(player__in=players, teams=teams, other__in=players)
    stored = {(row.player_id, row.other_id): row for row in rows}
    rivalries: dict[int, dict[int, Rivalry]] = {number: {} for number in ratings}
    for mine, theirs in permutations(ratings, 2):
        player, other = ratings[mine].player_id, ratings[theirs].player_id
        fresh = Rivalry(player_id=player, teams=teams, other_id=other)
        rivalry = rivalries[mine][theirs] = stored.get((player, other), fresh)
        if theirs != reading.rules.partner(mine):
            ratings[mine].rivals += not rivalry.games
            rivalry.games += 1
    return rivalries


def _stake(
    reading: Reading, seat: int, change: float, rivalries: dict[int, Rivalry]
) -> tuple[float, float]:
    """Put a change down to the members faced. Returns what they withhold, and the loss spared."""
    partner = reading.rules.partner(seat)
    faced = [rivalry for other, rivalry in rivalries.items() if other != partner]
    left = seat in reading.abandoned
    withheld = sum(rivalry.book(change / len(faced), in_full=left) for rivalry in faced)
    loss = withheld - change
    if loss > 0 and not left and partner in reading.abandoned and partner in rivalries:
        return withheld, loss - rivalries[partner].book(loss)
    return withheld, 0


def _skill(seat: Seat, rating: Rating | None) -> skill.Skill:
    if rating:
        return skill.Skill(rating.mu, rating.sigma)
    return skill.BOTS[seat.bot_level] if seat.bot_level else skill.GUEST
