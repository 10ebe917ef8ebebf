from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import Sanction, Strike
from games.play.models import Ending
from games.ratings.rebuilding import rebuild
from games.rooms import api
from games.rooms.models import Room
from games.table.problems import Problem
from tests.moderation.public import sanction
from tests.play.conftest import _seeded_deals_and_real_pauses  # noqa: F401
from tests.play.games import NOW, later, person
from tests.profiles.pages import browser_of, words
from tests.ratings.tables import member, play, table
from tests.rooms import buttons
from tests.rooms.rooms import press, refused

pytestmark = pytest.mark.django_db


def abandon(player, now=NOW):
    code = table(player, person())
    buttons.give_up(player, now, code)
    return code


def offender(at=NOW):
    """Has had their free offence."""
    player = member()
    Strike.objects.create(player=player, game="earlier", at=at)
    return player


def minutes():
    spans = Sanction.objects.order_by("pk").values_list("given_at", "until")
    return [(until - given) // timedelta(minutes=1) for given, until in spans]


def test_the_first_offence_is_free_and_later_ones_cost_more_for_a_week():
    ana = person()
    for days_ago in (30, 29.5, 29, 28.5, 28, 27.5, 27, 19):
        abandon(ana, later(days=-days_ago))
    assert minutes() == [5, 15, 60, 240, 1440, 1440]


@pytest.mark.parametrize("by_code", [False, True])
def test_giving_up_a_game_for_another_warns_and_then_bites_at_once(by_code):
    ana = offender(timezone.now())
    client, code = browser_of(ana), table(ana, person())
    path = f"/r/{buttons.quick_play(person(), NOW, teams=False)}/join/" if by_code else "/play/"
    assert "for 5 min" in client.post(path).text
    assert minutes() == []
    home = words(client.post(path, {"give_up": code}, follow=True).text)
    assert "You left several games before their end. Ends in 5 minutes" in home
    assert (buttons.room_of(ana), minutes()) == (None, [5])
    practice = press(client, "/practice/")
    assert press(client, "/rooms/", give_up=practice) != practice


def test_a_game_counts_once_whether_given_up_or_left_and_a_rebuild_adds_nothing():
    gone, left, stayed = offender(), offender(), offender()
    code = table(gone, left, stayed, target=3)
    buttons.give_up(gone, NOW, code)
    api.leave(code, left.pk, NOW)
    play(code)
    assert [one.sanctions.count() for one in (gone, left, stayed)] == [1, 1, 0]
    Sanction.objects.all().delete()
    Strike.objects.all().delete()
    rebuild()
    assert (Sanction.objects.count(), Strike.objects.count()) == (0, 0)


def test_leaving_bots_or_friends_or_an_emptied_table_is_no_offence():
    ana, first = offender(), person()
    buttons.give_up(ana, NOW, table(ana))
    buttons.give_up(ana, NOW, table(ana, person(), opener=buttons.create_room))
    code = table(ana, first)
    api.leave(code, first.pk, NOW)
    buttons.give_up(ana, NOW, code)
    assert (minutes(), ana.strikes.count()) == ([], 1)


def test_removal_by_a_moderator_is_no_offence():
    ana = offender()
    code = table(ana, member(), target=3)
    api.unseat(code, ana.pk, NOW)
    play(code)
    assert (minutes(), ana.strikes.count()) == ([], 1)


def test_a_room_that_a_moderator_closes_counts_against_nobody():
    gone, left = offender(), offender()
    code = table(gone, left, person())
    buttons.give_up(gone, NOW, code)
    api.leave(code, left.pk, NOW)
    api.close(code, Ending.MODERATED, NOW)
    assert list(Sanction.objects.values_list("player", "lifted_at")) == [(gone.pk, NOW)]
    assert set(Strike.objects.values_list("game", flat=True)) == {"earlier"}


def test_a_cool_down_stops_a_rematch_until_it_is_lifted():
    ana = person()
    code = table(ana, target=3)
    play(code)
    sanction(ana, "cool-down", hours=1)
    with refused(Problem.COOLING_DOWN, code):
        api.ask_rematch(code, ana.pk, NOW)
    Sanction.objects.update(lifted_at=NOW)
    api.ask_rematch(code, ana.pk, NOW)
    assert Room.objects.get().is_playing
