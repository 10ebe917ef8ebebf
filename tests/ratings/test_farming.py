"""Ratings that someone sets out to get without earning them."""

import pytest
from django.db import transaction

from games.play import log, policies
from games.play.lifecycle import start_game
from games.play.models import Ending, Game
from games.profiles import boards
from games.ratings import settling, skill
from games.ratings.models import MOST_FROM_ONE_RIVAL, RIVALS_TO_BE_LISTED, Rating
from games.ratings.reading import Reading
from games.ratings.rebuilding import rebuild
from games.rooms import api
from games.rooms.snapshots import load_room
from games.rules import Rules
from tests.play.games import NOW, person, row
from tests.profiles.pages import browser_of, words
from tests.ratings.tables import member, numbers, play, result_of, table
from tests.rooms import buttons

pytestmark = pytest.mark.django_db(transaction=True)

START = skill.NEWCOMER.mu
SHORT = {"teams": False, "target": 1}


@transaction.atomic
def fix(*players, wins, leaves=(), teams=True):
    """Count a quick game that seat 0's side has won or lost, and that those seats have left."""
    rules, occupants = Rules(teams=teams), [*players, "medium", "medium"][:4]
    game = row(start_game(policies.QUICK, rules, occupants, None, NOW))
    game.ended_at, game.ending = NOW, Ending.WON
    scores, winners = ((3, 1, 2, 0), (0, 2)) if wins else ((0, 2, 1, 3), (1, 3))
    reading = Reading(log.seats_of(game), rules, scores, winners, frozenset(leaves), ({},) * 4)
    settling.count(game, reading)


def listed(teams=True):
    month = settling.month_of(NOW)
    both = boards.of_all_time(None, teams=teams), boards.of_month(month, None, teams=teams)
    of_all_time, of_month = ({line.entry.player for line in board.top} for board in both)
    assert of_all_time == of_month
    return of_all_time


def test_twenty_games_against_ones_own_guest_who_leaves_give_no_rating():
    zana = member()
    for _ in range(20):
        code = table(zana, guest := person(), person(), person(), **SHORT)
        api.leave(code, guest.pk, NOW)
        play(code)
    assert zana.tallies.get(rated=False).games == 20
    assert not Rating.objects.exists()


@pytest.mark.parametrize("teams", [True, False])
@pytest.mark.parametrize("count", [1, 2])
def test_twenty_wins_from_accounts_that_lose_on_purpose_lead_nowhere(count, teams):
    zana, friends = member(), [member() for _ in range(count)]
    for number in range(20):
        fix(zana, friends[number % count], wins=True, teams=teams)
    assert zana.ratings.get().mu == pytest.approx(START + count * MOST_FROM_ONE_RIVAL)
    assert (result_of(zana).capped, listed(teams)) == (True, set())


@pytest.mark.parametrize("count", [1, 2])
def test_twenty_losses_to_accounts_that_leave_on_purpose_are_losses(count):
    zana, friends = member(), [member() for _ in range(count)]
    for number in range(20):
        fix(zana, friends[number % count], wins=False, leaves=[1])
        assert result_of(zana).change <= 0
        assert result_of(friends[number % count]).change < 0
    assert (zana.ratings.get().mu < START, listed()) == (True, set())


def test_a_partner_who_leaves_spares_a_loss_only_as_a_member_and_only_so_often():
    zana, friend = member(), member()
    fix(zana, member(), person(), wins=False, leaves=[2])
    assert result_of(zana).change < 0
    changes = []
    for _ in range(5):
        fix(zana, member(), friend, wins=False, leaves=[2])
        changes.append(result_of(zana).change)
    assert changes[0] == 0 > changes[-1]


def test_a_place_takes_enough_different_opponents_and_partners_are_none():
    zana, partner = member(), member()
    for met in range(1, RIVALS_TO_BE_LISTED + 1):
        assert listed() == set()
        fix(zana, member(), partner, wins=met % 2)
        if met == 2:
            assert "Members faced: 2 of 5" in words(browser_of(zana).get("/leaderboard/").text)
    assert listed() == {zana, partner}
    assert zana.ratings.get().rivals == RIVALS_TO_BE_LISTED


def test_what_was_rated_by_version_1_stays_as_it_is_after_a_rebuild():
    zana = member()
    for _ in range(4):
        code = table(zana, guest := person(), target=1)
        Game.objects.filter(room__code=code).update(rated=True, ratings_version=1)
        api.leave(code, guest.pk, NOW)
        play(code)
    before = numbers()
    assert zana.ratings.get().mu > START + 2 * MOST_FROM_ONE_RIVAL
    rebuild()
    assert (numbers(), listed()) == (before, set())


@pytest.mark.parametrize(
    ("start", "reason"),
    [
        (lambda zana: table(zana, person(), **SHORT), "members on opposing sides"),
        (
            lambda zana: table(zana, member(), opener=buttons.create_room, **SHORT),
            "only games of four from the Play button",
        ),
        (lambda zana: table(zana, member(), **SHORT), None),
    ],
)
def test_the_table_and_the_result_say_why_it_is_not_rated(start, reason):
    zana = member()
    code, browser = start(zana), browser_of(zana)
    during = browser.get(f"/r/{code}/").text
    play(code)
    result = browser.get(f"/r/{code}/").text.partition('id="after"')[2].partition("</main>")[0]
    for html in (during, result):
        assert (reason in html) if reason else ("Not rated" not in html)
    assert load_room(code).game.rated == (reason is None)
