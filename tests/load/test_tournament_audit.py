import pytest
from django.db.models import F

from games.play.lifecycle import start_game
from games.play.models import Game, Hand
from games.rooms import api as rooms
from games.tournaments.models import Round, Seating, Table, TableGame, Tournament
from scripts.load.chaos.audit import BreachError
from scripts.load.chaos.tournament_audit import check
from tests.play.games import person
from tests.tournaments.events import Event

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("duplicate", [False, True])
@pytest.mark.parametrize(("people", "pairs"), [(11, False), (6, True)])
def test_a_sound_tournament_passes_at_every_stage(people, pairs, duplicate):
    event = Event(people, hands=2, pairs=pairs, duplicate=duplicate)
    for stage in (event.start, event.play_round, event.play_all):
        check(set())
        stage()
    check(passed := set(), finished=True)
    assert passed == {event.code}


def only_first(model, **values):
    model.objects.filter(pk=model.objects.earliest("pk").pk).update(**values)


def score_twice(event):
    Seating.objects.update(tenths=2 * F("tenths"))


def draw_again(event):
    Round.objects.create(tournament=event.row, number=3, drawn_at=event.now, starts_at=event.now)


def open_a_table_again(event):
    spec = rooms.TableSpec(policy=event.row.policy, rules=event.row.rules, reserved={0: person()})
    rooms.open_table(spec, event.now)


def deal_again(event):
    return start_game(event.row.policy, event.row.rules, ["medium"] * 4, None, event.now)


def file_a_further_game(event):
    TableGame.objects.create(table=event.tables()[0], game_id=deal_again(event).id)


def turn_a_deal(event):
    deal = Hand.objects.earliest("pk").deal
    only_first(Hand, deal=[*deal[1:], deal[0]])


def swap_two_entries(event):
    one, other = (table.seatings.get(side=0) for table in event.tables())
    one.entry.entrants.update(entry=other.entry)


def drop_a_game(event):
    Game.objects.filter(pk=TableGame.objects.earliest("pk").game_id).update(ending="unfinished")


def expect_another_round(event):
    Tournament.objects.update(round_count=2, ended_at=None, ending="")


@pytest.mark.parametrize(
    ("tamper", "breach"),
    [
        (score_twice, "its logs give"),
        (lambda _: only_first(Seating, tenths=None), "its logs give"),
        (lambda _: only_first(Seating, firsts=F("firsts") + 1), "its logs give"),
        (lambda _: only_first(Seating, missed=1), "its logs give"),
        (draw_again, "has the rounds"),
        (lambda _: Seating.objects.earliest("pk").delete(), "not everyone is seated once"),
        (open_a_table_again, "rooms without a table"),
        (deal_again, "games without a table"),
        (file_a_further_game, "has 2 games"),
        (drop_a_game, "finished with 0 games"),
        (swap_two_entries, "other people than were drawn"),
        (turn_a_deal, "one deal for each hand"),
        (lambda event: only_first(Game, reveal_at=event.now), "still sealed"),
        (lambda _: Round.objects.update(ended_at=None), "open too soon"),
        (lambda _: only_first(Table, finished_at=None), "cut short"),
        (lambda _: Tournament.objects.update(ended_at=None, ending=""), "has the ending"),
        (expect_another_round, "did not finish"),
    ],
)
def test_the_audit_finds_what_was_tampered_with(tamper, breach):
    event = Event(8, rounds=1, duplicate=True).play_all()
    check(passed := set(), finished=True)
    tamper(event)
    with pytest.raises(BreachError, match=breach):
        check(passed, finished=True)


def test_the_audit_finds_half_a_scoring():
    Event(4).start()
    only_first(Seating, tenths=30)
    with pytest.raises(BreachError, match="points before its end"):
        check(set())
