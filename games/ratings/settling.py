"""Counting an ended game: once, inside the transaction that ends it."""

from datetime import UTC, date, datetime

from django.db import transaction

from accounts.models import Player
from games.play.models import UNCOUNTED_KINDS, Ending, Game, Occupant, Seat
from games.ratings import skill
from games.ratings.models import PROVISIONAL_GAMES, MonthlyGain, Rating, Result, Settlement
from games.ratings.reading import Reading, read_game
from games.ratings.totals import add_game, lock_totals, write_rows


def month_of(moment: datetime) -> date:
    return moment.astimezone(UTC).date().replace(day=1)


@transaction.atomic
def settle(game_id: int) -> None:
    """Nothing happens if the game is on, damaged, of a kind that never counts, or counted."""
    game = Game.objects.select_for_update().get(pk=game_id)
    if game.ended_at is None or game.ending == Ending.DAMAGED or game.kind in UNCOUNTED_KINDS:
        return
    if Settlement.objects.filter(game=game).exists():
        return
    reading = read_game(game)
    lock_totals(seat.player_id for seat in reading.seats)
    state = reading.state
    settlement = Settlement.objects.create(game=game, scores=state.scores, winners=state.winners)
    changes = _rate(reading, game.ended_at) if game.rated and game.ending == Ending.WON else {}
    results = [
        Result(
            settlement=settlement,
            player=seat.player,
            seat=seat.number,
            ended_at=game.ended_at,
            kind=game.kind,
            teams=state.rules.teams,
            outcome=reading.outcome(seat.number),
            **reading.figures[seat.number],
            **changes.get(seat.number, {}),
        )
        for seat in reading.seats
        if seat.player
    ]
    add_game(Result.objects.bulk_create(results))


def _rate(reading: Reading, ended_at: datetime) -> dict[int, dict[str, float]]:
    """Move the ratings of those who were registered at the start, and say how, by seat."""
    rules = reading.state.rules
    teams, month = rules.teams, month_of(ended_at)
    rated = {
        seat.number: seat.player
        for seat in reading.seats
        if seat.player and seat.occupant == Occupant.REGISTERED
    }
    own = {"player__in": rated.values(), "teams": teams}
    stored = {rating.player_id: rating for rating in Rating.objects.filter(**own)}
    gains = {gain.player_id: gain for gain in MonthlyGain.objects.filter(**own, month=month)}
    ratings = {n: stored.get(who.pk) or _newcomer(who, teams=teams) for n, who in rated.items()}
    before = [_skill(seat, ratings.get(seat.number)) for seat in reading.seats]
    after = skill.rate(before, reading.state.scores, reading.abandoned, rules)
    changes = {}
    for number, rating in ratings.items():
        change = after[number].mu - rating.mu
        rating.mu, rating.sigma = after[number]
        rating.games += 1
        rating.provisional = rating.games < PROVISIONAL_GAMES
        fresh = MonthlyGain(player=rated[number], teams=teams, month=month, listed=rating.listed)
        gained = gains.setdefault(rating.player_id, fresh)
        gained.gain += change
        gained.games += 1
        changes[number] = {"rating": rating.mu, "change": change}
    write_rows(list(ratings.values()), "player", "teams")
    write_rows(list(gains.values()), "player", "teams", "month")
    return changes


def _newcomer(player: Player, *, teams: bool) -> Rating:
    mu, sigma = skill.NEWCOMER
    return Rating(player=player, teams=teams, mu=mu, sigma=sigma, listed=not player.is_deleted)


def _skill(seat: Seat, rating: Rating | None) -> skill.Skill:
    if rating:
        return skill.Skill(rating.mu, rating.sigma)
    return skill.BOTS[seat.bot_level] if seat.bot_level else skill.GUEST
