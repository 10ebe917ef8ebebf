"""What must be true of the database after any fault."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from django.db import connection, transaction
from django.db.models import Count, Exists, F, OuterRef, Q

from games.play import log, policies
from games.play.holders import Holders
from games.play.models import Ending, Game, Move, Mover, Occupant, Seat, Trial
from games.ratings.models import Rating, Result
from games.rooms.models import Room
from games.rules import Card, Fault, parse_cards, positions


class BreachError(Exception):
    """A promise was not kept."""


class Sighting(NamedTuple):
    """What one screen showed."""

    game: str
    seq: int
    hand_number: int
    pile: frozenset[Card]
    hand: frozenset[Card]
    """Empty also for someone who watches."""


class Sent(NamedTuple):
    game: str
    seq: int
    cards: frozenset[Card]


def check(seen: set[Sighting], sent: Collection[Sent], idle_code: str, settled: set[str]) -> None:
    """`settled` collects the ended games that have passed, so that they are not read again."""
    by_game: dict[str, set[Sighting]] = defaultdict(set)
    for sighting in seen:
        by_game[sighting.game].add(sighting)
    try:
        stored = set(Game.objects.values_list("public_id", flat=True))
        require(by_game.keys() <= stored, f"games that were seen are gone: {by_game.keys()}")
        idler = Room.objects.get(code=idle_code).host_id
        for public_id in (stored - settled) | by_game.keys():
            with transaction.atomic():
                game = Game.objects.select_for_update().get(public_id=public_id)
                holders = log.holders_of(game)
                _check_log(game, holders.latest, by_game[public_id])
                _check_movers(game, holders, idler, sent)
                _check_results(game, holders)
            if game.ending:
                settled.add(public_id)
        _check_ratings()
    finally:
        connection.close()


def _check_log(game: Game, seats: list[Seat], seen: set[Sighting]) -> None:
    numbers = list(game.moves.values_list("seq", flat=True))
    require(numbers == list(range(1, game.seq + 1)), f"{game} has a move twice, or a gap")
    logged, seq = set(), 0
    for state in positions(log.read_log(game, seats)):
        if isinstance(state, Fault):
            raise BreachError(f"{game} does not replay: {state}")
        if hand := state.hand:
            seq += bool(hand.moves)
            pile = frozenset(hand.pile.cards if hand.pile else ())
            shown = (*hand.held, frozenset[Card]())
            logged |= {Sighting(game.public_id, seq, state.hand_number, pile, h) for h in shown}
    require(seen <= logged, f"seen, but not in the log: {seen - logged}")


def _check_movers(game: Game, holders: Holders, idler: int | None, sent: Collection[Sent]) -> None:
    copied = Trial.objects.filter(game=game).values_list("move", flat=True).first() or 0
    chosen = game.moves.filter(seq__gt=copied).exclude(by=Mover.SITE)
    for seq, seat, cards, by in chosen.values_list("seq", "seat", "cards", "by"):
        if holders.at(seat, seq).player_id in (None, idler):
            continue
        require(by == Mover.PLAYER, f"a turn was lost to the {by} at move {seq} of {game}")
        meant = Sent(game.public_id, seq - 1, frozenset(parse_cards(cards)))
        require(meant in sent, f"nobody sent move {seq} of {game} for that position")


def _check_results(game: Game, holders: Holders) -> None:
    end = Ending.TRIED if game.policy == policies.TRIAL else Ending.WON
    require(game.ending in ("", end), f"{game} was closed as {game.ending}")
    members = {seat.number for seat in holders.first if seat.occupant == Occupant.REGISTERED}
    opposed = sum(bool(members.intersection(side)) for side in log.read_rules(game.rules).sides) > 1
    due = game.policy.rated and opposed
    require(game.rated == due, f"{game} is {'not ' * due}rated")
    require(not (due and holders.latecomers), f"{game} is rated, and someone joined it late")
    results = Result.objects.filter(settlement__game=game)
    people = [seat.player for seat in holders if seat.player and game.ending and game.is_counted]
    rated = sum(game.rated and not player.is_guest for player in people)
    counted = (results.count(), results.filter(rating__isnull=False).count())
    require(counted == (len(people), rated), f"{game} has these results and ratings: {counted}")


def _check_ratings() -> None:
    rated = Count("player__results", filter=Q(player__results__rating__isnull=False))
    wrong = Rating.objects.annotate(results=rated).exclude(games=F("results"))
    require(not wrong.exists(), "a rating has moved more or less often than once a game")


def require(holds: bool, breach: str) -> None:
    if not holds:
        raise BreachError(breach)


def games_by_kind() -> dict[str, int]:
    """Ended ones, of every policy that is registered. A day's own game by a bot is none."""
    people = Seat.objects.filter(game=OuterRef("pk")).exclude(occupant=Occupant.BOT)
    ended = Game.objects.filter(Exists(people)).exclude(ending="")
    counts = Counter(ended.values_list("kind", flat=True))
    return {kind: counts[kind] for kind in sorted(policies.kinds(lambda _: True))}


def totals() -> dict[str, object]:
    by_kind = games_by_kind()
    return {
        "moves": Move.objects.count(),
        "games_ended": sum(by_kind.values()),
        "games_by_kind": by_kind,
        "games_rated": Game.objects.filter(ending=Ending.WON, rated=True).count(),
        "latecomers": Seat.objects.exclude(joined_at=None).count(),
        "timeouts_at_the_idle_table": Move.objects.filter(by=Mover.CLOCK).count(),
    }
