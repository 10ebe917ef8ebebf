"""The form for who sees what. tests/guards/test_privacy.py tries every page under each choice."""

import json

import pytest

from accounts.models import User
from tests.profiles.pages import browser_of, ended, html_of, member, replays, words
from tests.profiles.test_leaderboard import gained, lines, rated

FORM = "/accounts/settings/privacy/"
FIELDS = ("history_for", "shows_online", "on_leaderboard")


def choose(player, **choices):
    return browser_of(player).post(FORM, choices, follow=True)


def test_the_form_starts_public_says_that_it_saved_and_shows_what_it_saved():
    ana = member("Ana")
    assert FORM in html_of("/accounts/settings/", ana)
    before = html_of(FORM, ana)
    assert 'value="everyone" required checked' in before
    assert before.count(" checked") == 3
    after = choose(ana, history_for="followed", on_leaderboard="on").text
    assert "Saved." in after
    assert 'value="followed" required checked' in after
    assert 'name="shows_online">' in after
    assert 'name="on_leaderboard" checked' in after


@pytest.mark.parametrize("sent", [{}, {"history_for": "friends"}])
def test_a_choice_that_is_not_offered_saves_nothing(sent):
    assert "Choose one from the list." in choose(member("Ana"), **sent).text
    assert User.objects.values_list(*FIELDS).get() == ("everyone", True, True)


@pytest.mark.filterwarnings("ignore:StreamingHttpResponse")
def test_the_choices_are_in_the_data_download():
    choose(ana := member("Ana"), history_for="nobody", shows_online="on")
    account = json.loads(b"".join(browser_of(ana).post("/accounts/settings/data/")))["account"]
    assert [account[name] for name in FIELDS] == ["nobody", True, False]


@pytest.mark.parametrize(("enter", "period"), [(rated, "all"), (gained, "month")])
def test_whoever_stays_off_the_leaderboard_leaves_no_gap_and_is_told_why(enter, period):
    ana, besa = enter("Ana", 1600), enter("Besa", 1500)
    choose(ana, history_for="everyone")
    for viewer in (ana, besa):
        assert [line[:6] for line in lines(viewer, period=period)] == ["1 Besa"]
    assert "Your place: 1" in html_of("/leaderboard/", besa, period=period)
    assert "You chose to stay off" in html_of("/leaderboard/", ana, period=period)


def test_a_private_profile_says_so_and_leaves_you_your_own_games_together():
    ana, besa = member("Ana"), member("Besa")
    game = ended(ana, besa)
    choose(ana, history_for="nobody")
    html = html_of("/players/Ana/", besa)
    assert "keeps their games and figures private. Head to head As opponents 1" in words(html)
    assert 'href="/players/Besa/?with=Ana#history"' in html
    assert replays(html_of("/players/Besa/", besa, **{"with": "Ana"})) == [game]


def test_a_history_that_was_hidden_under_an_open_page_reloads_it():
    choose(member("Ana"), history_for="nobody")
    answer = browser_of(None).get("/players/Ana/?mode=solo", headers={"HX-Request": "true"})
    assert (answer["HX-Refresh"], answer.text) == ("true", "")
