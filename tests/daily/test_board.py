"""The result page: places, names, the streak, the calendar and what is shared."""

import re
from datetime import timedelta
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import Follow, User
from games.daily import board, days
from games.daily.attempts import room_of
from games.daily.streaks import streak_of
from games.membership.deleting import delete_player
from games.play.models import Ending
from games.rooms import api
from tests.daily.deals import DAY, MIDNIGHT, NOON, at, begin, figure, scored, section
from tests.play.games import person
from tests.profiles.pages import html_of, member, words

pytestmark = pytest.mark.django_db


def lines(html, name="board"):
    return [words(line) for line in re.findall(r"<li.*?</li>", section(html, name), re.DOTALL)]


def choose(player, **choices):
    User.objects.filter(pk=player.user_id).update(**choices)


def ago(number):
    return DAY - timedelta(days=number)


def test_the_first_of_the_day_has_the_bot_for_a_rival():
    scored(ana := person(), 7)
    page = html_of("/daily/", ana)
    assert (figure(page, "points"), figure(page, "bot-points")) == (7, 5)
    assert "You are the first to finish today." in page


def test_equal_scores_share_a_place_and_only_members_are_named():
    ana, besi, cen, guest = member("Ana"), member("Besi"), member("Cen"), person("Fshehur")
    for player, points in ((ana, 6), (guest, 8), (besi, 6), (cen, 0)):
        scored(player, points)
    page = html_of("/daily/", besi)
    assert lines(page) == [
        "1 A guest Compare 8",
        "2 A Ana Compare 6",
        "2 B Besi 6",
        "4 C Cen Compare 0",
    ]
    assert "Place 2 of 4 shared with 1 other" in words(page)
    assert "Fshehur" not in page
    assert re.findall(r'data-people="(\d+)"', page) == list("1000002010")
    assert lines(html_of("/daily/", guest))[0] == "1 You 8"


def test_todays_scores_wait_for_ones_own_or_for_midnight():
    scored(member("Ana"), 6)
    page = html_of("/daily/", member("Besi"))
    assert "1 person has finished it." in page
    assert (lines(page), figure(page, "bot-points")) == ([], None)
    with at(MIDNIGHT):
        assert lines(html_of(f"/daily/{DAY}/")) == ["1 A Ana 6"]


def test_people_you_follow_come_first_and_every_line_can_be_reached():
    ana, last = member("Ana"), member("Zana")
    Follow.objects.create(follower=ana, followed=last)
    Follow.objects.create(follower=ana, followed=member("Absent"))
    for player, points in ((last, 0), (ana, 9)):
        scored(player, points)
    for number in range(2 * board.PAGE):
        scored(person(), 4 + number % 2)
    pages = [html_of("/daily/", ana)]
    assert lines(pages[0], "followed") == ["1 A Ana 9", "42 Z Zana Compare 0"]
    assert pages[0].index('id="followed"') < pages[0].index('id="board"')
    while more := re.search(r"after=(\w+)#board", pages[-1]):
        pages.append(html_of("/daily/", ana, after=more[1]))
    places = [int(line.split()[0]) for page in pages for line in lines(page)]
    assert places == [1, *[2] * 20, *[22] * 20, 42]
    assert len(pages) == 3


def test_privacy_choices_and_deletion_hide_a_line_or_its_game_but_move_no_place():
    ana, shy, private, gone, choosy = map(member, ("Ana", "Shy", "Private", "Gone", "Choosy"))
    for points, player in enumerate((ana, shy, private, gone, choosy)):
        scored(player, points)
        if player != ana:
            Follow.objects.create(follower=ana, followed=player)
    choose(shy, on_leaderboard=False)
    choose(private, history_for="nobody")
    choose(choosy, history_for="followed")
    delete_player(gone, NOON)
    page = html_of("/daily/", ana)
    assert lines(page) == ["1 C Choosy 4", "3 P Private 2", "5 A Ana 0"]
    assert lines(page, "followed") == lines(page)
    Follow.objects.create(follower=choosy, followed=ana)
    assert lines(html_of("/daily/", ana))[0] == "1 C Choosy Compare 4"
    assert "Place 4 of 5" in html_of("/daily/", shy)
    assert "4 S Shy 1" in lines(html_of("/daily/", shy))
    assert not any("Shy" in line for line in lines(html_of(f"/daily/{DAY}/", private)))
    assert "You chose to stay off" in html_of("/daily/", shy)


def test_the_page_asks_no_more_of_a_crowd():
    def queries():
        with CaptureQueriesContext(connection) as asked:
            html_of("/daily/", ana)
        return len(asked)

    scored(ana := member("Ana"), 3)
    queries()
    few = queries()
    for number in range(30):
        scored(other := member(f"Other{number}"), number % 10)
        Follow.objects.create(follower=ana, followed=other)
    assert queries() == few


def test_a_streak_lasts_until_a_day_is_missed_and_today_is_not_missed_yet():
    ana = person()
    for number in (1, 2, 4):
        scored(ana, 0, ago(number))
    days.note_day(NOON - timedelta(days=3))
    days.note_day(NOON)
    assert streak_of(ana, DAY) == 2
    assert streak_of(ana, DAY + days.ONE_DAY) == 0
    scored(ana, 0)
    assert streak_of(ana, DAY) == streak_of(ana, DAY + days.ONE_DAY) == 3


def test_a_streak_stands_while_yesterdays_game_is_on():
    scored(ana := person(), 0, ago(1))
    late = begin(ana)
    assert streak_of(ana, DAY + days.ONE_DAY) == 1
    api.close(room_of(late).code, Ending.IDLE, MIDNIGHT)
    assert streak_of(ana, DAY + days.ONE_DAY) == 0


def test_days_when_the_site_was_off_leave_no_gap_in_a_streak_or_the_calendar():
    ana = person()
    for number in (0, 4):
        scored(ana, 1 + number, ago(number))
    days.deal_of(ago(2), NOON)  # As when someone plays it from the archive.
    assert streak_of(ana, DAY) == 2
    calendar = section(html_of("/daily/", ana), "calendar")
    linked = re.findall(r'<a href="/daily/([\d-]*)', calendar)
    assert linked == [*(str(ago(number)) for number in range(9, 0, -1)), ""]
    assert re.findall(r"data-off>(\d+)", calendar) == ["7", "8", "9"]
    assert re.findall(r'"counted"[^>]*>(\d+)<b>(\d)', calendar) == [("6", "5"), ("10", "1")]


@pytest.mark.parametrize(
    ("asked", "shown"),
    [("2026-05", "May"), ("1999-01", "May"), ("9999-12", "June"), ("x", "June"), ("", "June")],
)
def test_the_calendar_keeps_to_the_months_that_have_deals(asked, shown):
    calendar = section(html_of("/daily/", month=asked), "calendar")
    assert f"{shown} 2026" in calendar
    assert re.findall(r"month=([\d-]+)", calendar) == ["2026-06" if shown == "May" else "2026-05"]


def test_a_profile_shows_the_streak_to_those_who_may_see_its_history():
    ana, besi = member("Ana"), member("Besi")
    assert not section(html_of("/players/Ana/"), "daily")
    scored(ana, 1, ago(1))
    today = scored(ana, 1)
    assert figure(html_of("/players/Ana/"), "streak") == 2
    assert "/compare/" not in html_of("/players/Ana/", besi) + html_of("/players/Ana/", ana)
    scored(besi, 2)
    assert f"/daily/compare/{today.public_id}/" in html_of("/players/Ana/", besi)
    choose(ana, history_for="nobody")
    assert not section(html_of("/players/Ana/", besi), "daily")


def test_what_is_shared_is_a_few_lines_without_a_card_or_a_game():
    scored(ana := person(), 2, ago(1))
    scored(ana, 7)
    text = re.search(r"<textarea[^>]*>(.*?)</textarea>", html_of("/daily/", ana), re.DOTALL)[1]
    assert unescape(text).splitlines() == [
        "Murlan · Daily deal · 10 Jun 2026",
        "🥇🥇🥉 7/9 · Ahead of the bot",
        "🔥 2 days in a row",
        "http://testserver/daily/",
    ]
    past = html_of(f"/daily/{ago(1)}/", ana)
    assert f"2/9 · Behind the bot\nhttp://testserver/daily/{ago(1)}/<" in past
