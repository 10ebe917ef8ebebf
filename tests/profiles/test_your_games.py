import pytest

from games.profiles import history
from tests.play.games import person
from tests.profiles.pages import browser_of, ended, html_of, member, replays, words

PAGE = "/your-games/"
HTMX = {"HX-Request": "true"}


@pytest.mark.parametrize("make", [member, person], ids=["member", "guest"])
def test_it_lists_your_own_games_private_ones_too_and_nobody_elses(make):
    ana, besa = make("Ana"), member("Besa")
    own = [ended(ana, besa), ended(ana, kind="private")]
    ended(besa)
    assert replays(html_of(PAGE, ana)) == own[::-1]


def test_a_guest_is_offered_an_account_and_a_member_their_profile():
    guest, ana = person("Ujku 12"), member("Ana")
    ended(guest, ana)
    assert "Keep them in an account" in words(html_of(PAGE, guest))
    assert "Ratings and figures" not in words(html_of(PAGE, guest))
    assert "Keep them in an account" not in words(html_of(PAGE, ana))
    assert "Ratings and figures" in words(html_of(PAGE, ana))


@pytest.mark.parametrize("is_guest", [False, True])
def test_someone_with_no_games_is_led_to_play_or_log_in(is_guest):
    html = html_of(PAGE, person("Ujku 12") if is_guest else None)
    assert "Play your first game Already have an account? See its games" in words(html)
    assert 'class="filters"' not in html


def test_a_guest_filters_and_pages_the_list_in_place(monkeypatch):
    monkeypatch.setattr(history, "PAGE", 1)
    guest = person("Ujku 12")
    solo = ended(guest, teams=False)
    ended(guest)
    browser = browser_of(guest)
    filtered = browser.get(PAGE, {"mode": "solo"}, headers=HTMX).text
    older = browser.get(PAGE, {"more": browser.get(PAGE).context["page"].older}, headers=HTMX).text
    assert replays(filtered) == replays(older) == [solo]
    assert "<html" not in filtered + older


def test_a_filter_reloads_the_page_of_someone_who_has_logged_out_meanwhile():
    assert browser_of(None).get(PAGE, {"mode": "solo"}, headers=HTMX)["HX-Refresh"] == "true"
