"""What single kinds of table promise, after any fault. Scores are worked out anew from the logs."""

from collections import Counter
from itertools import pairwise

from django.db import transaction
from django.db.models import Count, Exists, OuterRef

from games.clubs.models import ALL_TIME, CLUB, Entry, Score, Total
from games.daily.models import DAILY, SEAT, Attempt
from games.play import log, policies
from games.play.models import Chore, Game, Hand, Trial
from games.rooms import api as rooms
from games.rooms.models import RoomSeat
from games.rules import GameState, replay

from .audit import require


@transaction.atomic
def check(passed: set[str], *, finished: bool = False) -> None:
    """`passed` collects the ended games, which are read again only once all has `finished`."""
    rooms.hold()  # Nobody sits down meanwhile, and no notebook is written.
    require(not Chore.objects.filter(failures__gt=0), "a chore after a game has failed")
    owed = Exists(Chore.objects.filter(game=OuterRef("pk")))
    ended = Game.objects.filter(~owed, ended_at__isnull=False)
    for game in ended.exclude(public_id__in=() if finished else passed):
        if check_game := _BY_KIND.get(game.kind):
            check_game(game)
        passed.add(game.public_id)
    _check_attempts()
    _check_totals()
    _check_evenings()


def _last_state(game: Game) -> GameState:
    return replay(log.read_log(game, log.seats_of(game))).game


def _check_daily_result(game: Game) -> None:
    state = _last_state(game)
    places = [result.places.index(SEAT) for result in state.results]
    stored = list(Attempt.objects.filter(game=game).values_list("places", "score", "counted"))
    due = [(places, state.scores[SEAT] if counts else None, counts) for _, _, counts in stored]
    require(stored == due, f"{game} has the daily result {stored}, and its log gives {due}")


def _check_attempts() -> None:
    """Nobody here plays a past day, so each person has one attempt a day, and it counts."""
    games = Game.objects.filter(kind=DAILY.kind)
    stray = games.filter(~Exists(Attempt.objects.filter(game=OuterRef("pk"))))
    require(not stray, f"daily games without an attempt: {list(stray)}")
    repeated = Attempt.objects.values("day", "player").alias(tries=Count("pk")).filter(tries__gt=1)
    require(not repeated, f"more than one attempt at a day: {list(repeated)}")
    require(
        not Attempt.objects.filter(counted=False).exclude(player=None), "an attempt is uncounted"
    )
    days = dict(Attempt.objects.values_list("game", "day"))
    deals = {
        (days[hand.game_id], hand.number, tuple(map(frozenset, hand.deal)))
        for hand in Hand.objects.filter(game__in=days)
    }
    require(len(deals) == len({deal[:2] for deal in deals}), "a day has two deals for one hand")


def _check_entry(game: Game) -> None:
    scores = _last_state(game).scores
    due = {seat.player_id: scores[seat.number] for seat in game.seats.exclude(player=None)}
    noted = dict(Score.objects.filter(entry__game=game).values_list("member__player", "points"))
    require(noted == due, f"the notebook has {noted} for {game}, and its log gives {due}")


def _check_totals() -> None:
    require(not Entry.objects.exclude(game__kind=CLUB.kind), "a notebook has another kind of game")
    scores = Score.objects.all()
    due = {
        member: (games, scores.filter(member=member, won=True).count())
        for member, games in Counter(scores.values_list("member", flat=True)).items()
    }
    totals = Total.objects.filter(month=ALL_TIME)
    stored = {total.member_id: (total.games, total.wins) for total in totals}
    require(stored == due, f"the notebook's totals are {stored}, and its games give {due}")


def _check_trial(game: Game) -> None:
    trial, fields = Trial.objects.get(game=game), ("seat", "action", "cards")
    own, origin = (
        list(one.moves.values_list(*fields)[: trial.move]) for one in (game, trial.origin)
    )
    require(own == origin, f"{game} does not begin as the game that it tries")


def _check_import(game: Game) -> None:
    require(bool(_last_state(game).winners), f"{game} was imported by half")


def _check_evenings() -> None:
    """Each game among friends is in its room's tally, and nobody is benched for two in a row."""
    friendly = Game.objects.filter(kind__in=policies.kinds(lambda policy: policy.friends))
    require(not (unfiled := friendly.filter(played_under=None)), f"in no tally: {list(unfiled)}")
    for room_id in set(RoomSeat.objects.filter(number=None).values_list("room", flat=True)):
        people = set(RoomSeat.objects.filter(room=room_id).values_list("player", flat=True))
        games = Game.objects.filter(played_under__room=room_id).order_by("pk")
        benched = [
            people - {seat.player_id for seat in game.seats.all()}
            for game in games.prefetch_related("seats")
        ]
        require(not any(a & b for a, b in pairwise(benched)), f"the bench stood still: {benched}")


_BY_KIND = {
    DAILY.kind: _check_daily_result,
    CLUB.kind: _check_entry,
    policies.TRIAL.kind: _check_trial,
    policies.IMPORTED.kind: _check_import,
}
