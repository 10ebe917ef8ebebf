"""The game: its cards, its bots, its one attempt, and its day."""

from datetime import UTC, date, datetime, timedelta

import pytest
from django.test import Client

from accounts.models import Player
from games.bots.expert import quick_move
from games.daily import attempts, days
from games.daily.models import Attempt, Day
from games.membership.guests import adopt
from games.play.deadlines import search_for
from games.play.models import Ending, Game
from games.ratings.models import Rating, Result, Tally
from games.ratings.rebuilding import rebuild
from games.rooms import api
from games.rooms.models import Room
from games.rooms.sweep import sweep
from tests.daily.deals import (
    DAY,
    MIDNIGHT,
    NOON,
    at,
    begin,
    figure,
    finish,
    moves_of,
    play,
    scored,
    timid_move,
)
from tests.play.games import hand_is_over, person, together
from tests.profiles.pages import browser_of, html_of, member, replays
from tests.ratings.tables import numbers
from tests.rooms import buttons

pytestmark = pytest.mark.django_db

SECOND, HOUR = timedelta(seconds=1), timedelta(hours=1)


def press(browser, path="/daily/play/", **fields):
    return browser.post(path, fields).headers["Location"]


def test_the_same_play_gets_the_same_replies_and_no_bot_asks_the_pool():
    def never_searching(game):
        assert search_for(game) is None

    one, other = finish(person()), play(begin(member("Besi")), until=never_searching)
    assert moves_of(one) == moves_of(other)
    assert (len(one.places), one.score) == (3, other.points)
    timid = finish(person(), timid_move)
    assert moves_of(timid) != moves_of(one)
    assert [h.deal for h in timid.game.hands.all()] == [h.deal for h in one.game.hands.all()]


def test_the_bots_own_result_is_what_its_play_gets_at_the_table():
    own, bot = finish(person(), quick_move), Attempt.objects.get(player=None)
    assert (moves_of(own), own.places) == (moves_of(bot), bot.places)
    assert (bot.score, set(bot.game.seats.values_list("bot_level", flat=True))) == (
        None,
        {"strong"},
    )


def test_each_day_has_one_secret_of_its_own_and_looking_draws_none(client):
    assert client.get("/daily/").status_code == 200
    assert not Day.objects.exists()
    press(client), press(Client()), press(client, "/daily/2026-06-09/play/")
    secrets = set(Day.objects.values_list("secret", flat=True))
    assert len(secrets) == 2
    assert set(Game.objects.values_list("secret", flat=True)) == secrets


def test_a_second_press_resumes_the_game_on_any_device_and_then_leads_to_the_result():
    ana = member("Ana")
    table = press(browser_of(ana))
    attempt = play(Attempt.objects.get(player=ana), until=hand_is_over)
    browser_of(ana).post(f"{table}leave/")
    assert press(browser_of(ana)) == table
    assert "Resume" in html_of("/", ana)
    assert attempt.game.turn_seconds is None
    play(attempt)
    assert press(browser_of(ana)) == press(browser_of(ana), f"/daily/{DAY}/play/") == "/daily/"
    assert Attempt.objects.filter(player=ana).count() == 1


@pytest.mark.django_db(transaction=True)
def test_two_tabs_that_start_at_once_share_one_game_and_strangers_one_secret():
    ana, besi = member("Ana"), member("Besi")
    tabs = [browser_of(ana), browser_of(ana), browser_of(besi)]
    one, other, third = together(*(lambda tab=tab: press(tab) for tab in tabs))
    assert one == other != third
    assert sorted(Attempt.objects.values_list("player", flat=True), key=str) == sorted(
        [ana.pk, besi.pk, None], key=str
    )
    assert Game.objects.count() == 3
    assert set(Game.objects.values_list("secret", flat=True)) == {Day.objects.get().secret}


@pytest.mark.django_db(transaction=True)
def test_two_tabs_of_a_newcomer_make_one_guest_and_one_game(settings):
    tabs = [Client(), Client()]
    for tab in tabs:
        tab.cookies[settings.CSRF_COOKIE_NAME] = "t" * 32
    presses = (lambda n=n, tab=tab: press(tab, attempt=n) for n, tab in enumerate(tabs))
    one, other = together(*presses)
    assert (one, Player.objects.count()) == (other, 1)


def test_it_takes_no_other_seat_and_gives_none_up():
    ana = person()
    others = {buttons.quick_play(ana, NOON, teams=True), buttons.practise(ana, NOON, teams=True)}
    daily = {attempts.room_of(begin(ana, day)).code for day in (DAY, DAY - days.ONE_DAY)}
    assert {room.code for room in api.rooms_of(ana)} == others | daily
    assert len(others | daily) == 4


@pytest.mark.parametrize(
    ("day", "begins", "hours"),
    [
        (date(2026, 1, 15), datetime(2026, 1, 14, 23, tzinfo=UTC), 24),
        (date(2026, 3, 29), datetime(2026, 3, 28, 23, tzinfo=UTC), 23),
        (date(2026, 3, 30), datetime(2026, 3, 29, 22, tzinfo=UTC), 24),
        (date(2026, 10, 25), datetime(2026, 10, 24, 22, tzinfo=UTC), 25),
        (date(2026, 10, 26), datetime(2026, 10, 25, 23, tzinfo=UTC), 24),
    ],
)
def test_a_day_runs_from_midnight_to_midnight_in_tirana(client, day, begins, hours):
    ends = begins + hours * HOUR
    moments = (begins - SECOND, begins, ends - SECOND, ends)
    assert [(days.day_at(moment) - day).days for moment in moments] == [-1, 0, 0, 1]
    with at(begins):
        attempt = begin(person())
        assert f'datetime="{ends.isoformat()}"' in client.get("/daily/").text
    assert (attempt.day_id, attempt.game.reveal_at) == (day, ends)
    sweep(ends - SECOND)
    assert Attempt.objects.get(pk=attempt.pk).is_running


def test_a_game_begun_before_midnight_counts_for_its_day_beside_the_next_days():
    ana = member("Ana")
    with at(MIDNIGHT - SECOND):
        late = begin(ana)
    with at(MIDNIGHT):
        table = press(browser_of(ana))
        assert table != attempts.room_of(late).get_absolute_url()
        assert "Your game of 10 Jun 2026 still counts" in html_of("/daily/", ana)
        assert press(browser_of(ana), f"/daily/{DAY}/play/") != table
        late, new = play(late), play(Attempt.objects.get(player=ana, day__gt=DAY))
        assert (late.day_id, late.score, new.score) == (DAY, late.points, new.points)
        assert late.game.secret != new.game.secret
        assert figure(html_of(f"/daily/{DAY}/", ana), "of") == 1
        assert figure(html_of("/daily/", ana), "streak") == 2


def test_a_game_waits_a_day_after_its_own_and_then_has_no_score():
    attempt = begin(ana := person())
    sweep(MIDNIGHT + 24 * HOUR - SECOND)
    assert Room.objects.get().is_playing
    with at(MIDNIGHT + 24 * HOUR):
        sweep(MIDNIGHT + 24 * HOUR)
        assert "data-cut-short" in html_of(f"/daily/{DAY}/", ana)
    assert play(attempt).score is None


def test_a_game_that_was_closed_uses_up_the_attempt():
    attempt = begin(ana := person())
    api.close(attempts.room_of(attempt).code, Ending.MODERATED, NOON)
    assert press(browser_of(ana)) == "/daily/"
    assert "data-cut-short" in html_of("/daily/", ana)
    assert 'data-action="daily"' not in html_of("/daily/", ana)


def test_the_result_is_there_before_its_chore_has_run():
    attempt = play(begin(ana := person()), noted=False)
    assert attempt.score is None
    assert figure(html_of("/daily/", ana), "points") == play(attempt).score is not None


def test_a_past_day_is_played_uncounted_even_if_the_site_was_off(client):
    ana, off = member("Ana"), DAY - 3 * days.ONE_DAY
    for _ in range(2):
        press(browser_of(ana), f"/daily/{off}/play/")
        attempt = play(Attempt.objects.filter(player=ana).latest("pk"))
    assert list(Attempt.objects.filter(player=ana).values_list("score", flat=True)) == [None] * 2
    page = browser_of(ana).get(f"/daily/game/{attempt.game.public_id}/", follow=True).text
    assert "This game does not count." in page
    assert (figure(page, "points"), figure(page, "of")) == (attempt.points, 0)
    assert 'data-played="uncounted"' in page
    assert "data-streak" not in page
    assert "Daily deal: not counted" in client.get(f"/games/{attempt.game.public_id}/").text
    rebuild()
    assert not Result.objects.exists()


@pytest.mark.parametrize("day", ["2026-06-11", "2026-05-10", "2026-02-30", "0001-01-01"])
def test_a_day_to_come_or_before_the_archive_has_no_deal(client, day):
    assert client.get(f"/daily/{day}/").status_code == 404
    assert client.post(f"/daily/{day}/play/").status_code == 404
    assert not Day.objects.exists()


def test_the_archive_reaches_back_to_the_first_day(client):
    scored(person(), 3, date(2025, 1, 5))
    assert client.get("/daily/2025-01-05/").status_code == 200
    assert client.get("/daily/2025-08-01/").status_code == 200


def test_a_daily_game_is_in_the_history_and_moves_no_rating():
    attempt = finish(ana := member("Ana"))
    assert replays(html_of("/your-games/", ana)) == [attempt.game.public_id]
    assert (attempt.game.rated, Result.objects.get().rating) == (False, None)
    before = numbers()
    rebuild()
    assert (numbers(), Rating.objects.count()) == (before, 0)


def results_of(player):
    own = Attempt.objects.filter(player=player, counted=True).order_by("day")
    return list(own.values_list("pk", "score"))


@pytest.mark.parametrize("first", ["guest", "account"])
def test_at_a_log_in_the_earlier_result_stands_and_other_days_follow(first):
    guest, ana = person(), member("Ana")
    yesterday = scored(guest, 2, DAY - days.ONE_DAY)
    earlier = scored(guest if first == "guest" else ana, 1)
    with at(NOON + HOUR):
        scored(ana if first == "guest" else guest, 9)
        adopt(guest, ana.user, NOON + HOUR)
    assert results_of(ana) == [(yesterday.pk, 2), (earlier.pk, 1)]
    page = html_of("/daily/", ana)
    assert [figure(page, name) for name in ("points", "of", "streak")] == [1, 1, 2]
    assert "9/9" in page


@pytest.mark.parametrize("closed", [False, True])
def test_logging_out_to_play_as_a_guest_gives_no_second_try(closed):
    guest, ana = person(), member("Ana")
    first = play(begin(ana), until=hand_is_over)
    if closed:
        api.close(attempts.room_of(first).code, Ending.MODERATED, NOON)
    with at(NOON + HOUR):
        scored(guest, 9)
        adopt(guest, ana.user, NOON + HOUR)
    assert results_of(ana) == [(first.pk, None)]
    assert Attempt.objects.get(pk=first.pk).is_running != closed
    assert "Only one game counts" in html_of("/daily/", ana)


@pytest.mark.parametrize("state", ["on", "finished later", "damaged"])
def test_a_guests_game_that_was_begun_first_does_not_undo_an_accounts_result(state):
    guest, ana = person(), member("Ana")
    spare = play(begin(guest), until=hand_is_over)
    with at(NOON + HOUR):
        result = scored(ana, 4)
    with at(NOON + 2 * HOUR):
        if state == "finished later":
            play(spare)
        elif state == "damaged":
            spare.game.hands.update(deal="nonsense")
        adopt(guest, ana.user, NOON + 2 * HOUR)
    assert results_of(ana) == [(result.pk, 4)]
    assert not Attempt.objects.get(pk=spare.pk).is_running


def test_a_damaged_game_of_the_accounts_does_not_stop_a_log_in():
    guest, ana = person(), member("Ana")
    result = scored(guest, 4)
    with at(NOON + HOUR):
        begin(ana).game.hands.update(deal="nonsense")
        adopt(guest, ana.user, NOON + HOUR)
    assert results_of(ana) == [(result.pk, 4)]


def test_at_a_log_in_the_game_begun_first_goes_on():
    guest, ana = person(), member("Ana")
    first = play(begin(guest), until=hand_is_over)
    with at(NOON + HOUR):
        play(begin(ana), until=hand_is_over)
        adopt(guest, ana.user, NOON + HOUR)
        assert api.rooms_of(ana) == [attempts.room_of(first)]
        assert results_of(ana) == [(first.pk, None)]
        assert results_of(ana) != [(first.pk, play(first).score)]
    assert replays(html_of("/your-games/", ana)) == [first.game.public_id]


def test_at_a_log_in_a_game_without_a_move_gives_way():
    guest, ana = person(), member("Ana")
    begin(ana)
    with at(NOON + HOUR):
        further = play(begin(guest), until=hand_is_over)
        adopt(guest, ana.user, NOON + HOUR)
    assert results_of(ana) == [(further.pk, None)]


def test_the_result_that_gives_way_leaves_the_history_and_the_figures_for_good():
    guest, ana = person(), member("Ana")
    first = finish(ana)
    with at(NOON + HOUR):
        finish(guest, timid_move)
        adopt(guest, ana.user, NOON + HOUR)
    for _ in range(2):
        assert replays(html_of("/your-games/", ana)) == [first.game.public_id]
        assert Tally.objects.get().games == 1
        rebuild()
