"""No kind of table is left out of the faults, and the audit finds what it is there to find."""

import pytest
from django.db.models import F
from django.utils import timezone

from games.clubs import api as clubs
from games.clubs.models import Entry, Score, Total
from games.daily.models import Attempt
from games.lobby.tables import trial
from games.play import chores, policies
from games.play.copying import position_in, store_record
from games.play.models import Chore, Game, Hand, Move, Seat
from games.rooms import api as rooms
from games.rooms.models import Room, RoomGame
from games.rooms.snapshots import load_room
from games.rules import read_record
from games.tournaments.models import DUPLICATE, TOURNAMENT
from scripts.load.chaos.audit import BreachError
from scripts.load.chaos.cast import SEATINGS
from scripts.load.chaos.kinds_audit import check
from tests.clubs.clubs import club_of, place
from tests.daily import deals
from tests.play.games import NOW, person, play_until
from tests.rooms.rooms import gathering
from tests.rooms.test_new_kind import DUEL
from tests.rules.samples import golden

pytestmark = pytest.mark.django_db


def test_chaos_seats_a_table_of_every_policy():
    registered = set(map(policies.policy_of, policies.kinds(lambda _: True)))
    assert {*SEATINGS, TOURNAMENT, DUPLICATE} == registered - {DUEL}


def daily():
    with deals.at(deals.NOON):
        deals.finish(person())


def club():
    club, players = club_of("Besi", "Cen")
    code = clubs.table_of(place(club, players[0]), NOW)
    Room.objects.filter(code=code).update(rules={"hands": 1})
    for player in players:
        rooms.join(code, player, NOW)
    rooms.start(code, players[0].pk, NOW)
    play_until(load_room(code).game)
    check(set())  # Its chore is still to come.
    chores.run_due(timezone.now())


def bench():
    code, players = gathering("Ana", "Besi", "Cen", "Dua", "Eri")
    rooms.start(code, players[0].pk, NOW)
    play_until(load_room(code).game)
    for player in players:
        rooms.ask_rematch(code, player.pk, NOW)


def tried():
    origin = store_record(read_record(golden()), NOW, won=True)
    code = rooms.open_table(trial(person(), position_in(origin, 1, 9, None), "easy"), NOW)
    play_until(load_room(code).game)


def own_attempts():
    return Attempt.objects.exclude(player=None)


def attempt_again():
    first, game = own_attempts().get(), Game.objects.create(kind="daily", rules={}, rules_version=1)
    Attempt.objects.create(day=first.day, player=first.player, game=game, counted=False)


def deal_other_cards():
    Hand.objects.create(game=own_attempts().get().game, number=4, deal=[["3S"]], dealt_at=NOW)
    Hand.objects.create(game=Game.objects.earliest("pk"), number=4, deal=[["4S"]], dealt_at=NOW)
    Game.objects.update(ended_at=None, ending="")


def seat_the_same_four():
    first, second = Game.objects.order_by("pk")
    came = second.seats.exclude(player__in=first.seats.values("player")).get()
    went = first.seats.exclude(player__in=second.seats.values("player")).get()
    Seat.objects.filter(pk=came.pk).update(player=went.player)


def fail_a_chore():
    Chore.objects.create(game=Game.objects.get(), name="notebook", due_at=NOW, failures=1)


def lose_the_imports_last_move():
    origin = Game.objects.get(kind="imported")
    Move.objects.filter(game=origin, seq=origin.seq).delete()
    Game.objects.filter(pk=origin.pk).update(seq=F("seq") - 1)


@pytest.mark.parametrize(
    ("stage", "tamper", "breach"),
    [
        (daily, lambda: own_attempts().update(score=F("score") + 1), "its log gives"),
        (daily, lambda: own_attempts().update(score=None), "its log gives"),
        (daily, lambda: own_attempts().update(score=None, counted=False), "uncounted"),
        (daily, lambda: own_attempts().delete(), "without an attempt"),
        (daily, attempt_again, "more than one attempt"),
        (daily, deal_other_cards, "two deals"),
        (club, lambda: Entry.objects.all().delete(), "the notebook has"),
        (club, lambda: Score.objects.update(points=F("points") + 1), "the notebook has"),
        (club, lambda: Total.objects.update(games=2 * F("games")), "totals"),
        (club, fail_a_chore, "has failed"),
        (bench, lambda: RoomGame.objects.earliest("pk").delete(), "in no tally"),
        (bench, seat_the_same_four, "stood still"),
        (tried, lambda: Move.objects.filter(game__kind="trial", seq=2).delete(), "does not begin"),
        (tried, lose_the_imports_last_move, "by half"),
    ],
)
def test_the_audit_finds_what_was_tampered_with(stage, tamper, breach):
    stage()
    check(passed := set())
    tamper()
    with pytest.raises(BreachError, match=breach):
        check(passed, finished=True)
