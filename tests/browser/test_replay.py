import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from games.play import policies
from games.ratings.settling import settle
from tests.browser.chromium import DESKTOP, PHONE, SIDEWAYS
from tests.browser.table import press
from tests.browser.test_accessibility import assert_accessible
from tests.replays.logs import played, store
from tests.staging import database_of

RECORD = played(hands=3, target=6, teams=True)
SCREENS = pytest.mark.parametrize(
    "screen", [PHONE, SIDEWAYS, DESKTOP], ids=["phone", "sideways", "desktop"]
)


@pytest.fixture
def replay(server, django_db_blocker):
    with database_of(server, django_db_blocker):
        game = store(RECORD, policies.QUICK.kind)
        settle(game)
    return f"/games/{game.public_id}/"


def shows(page, hand, move, view=""):
    expect(page).to_have_url(re.compile(rf"\?hand={hand}&move={move}{view}$"))
    expect(page.locator("#status")).to_have_attribute("data-hand", str(hand))
    expect(page.locator("#scrubber > span")).to_have_text(re.compile(rf"^{move} /"))
    expect(page.get_by_role("slider")).to_have_value(str(move))


def test_every_quick_key_is_a_step_and_back_and_forward_retrace_them(new_page, replay):
    page = new_page(DESKTOP)
    page.goto(replay)
    page.evaluate("for (const _ of 'abc') document.getElementById('step-next').click()")
    shows(page, 1, 3)
    page.keyboard.press("PageDown")
    shows(page, 2, 0)
    page.keyboard.press("3")
    shows(page, 2, 0, "&seat=2")
    expect(page.locator(".felt .count .card")).to_have_count(0)
    page.go_back()
    expect(page.locator(".felt .count .fan")).to_have_count(3)
    page.go_back()
    shows(page, 1, 3)
    page.go_forward()
    shows(page, 2, 0)


def test_playing_and_scrubbing_add_nothing_to_the_history(page, replay):
    page.goto(replay)
    entries = page.evaluate("history.length")
    page.get_by_role("slider").fill("30")
    shows(page, 1, 30)
    page.get_by_role("slider").press("ArrowLeft")
    shows(page, 1, 29)
    assert page.evaluate("history.length") == entries

    hand, last = len(RECORD.hands), len(RECORD.hands[-1].moves)
    page.goto(f"{replay}?hand={hand}&move={last - 3}")
    for _ in range(2):
        press(page.locator("#speed"))
    expect(page.locator("[data-speed]:visible")).to_have_attribute("data-speed", "4")
    press(page.locator("#autoplay"))
    shows(page, hand, last)
    expect(page.locator("#autoplay")).to_have_attribute("aria-pressed", "false")
    assert page.evaluate("history.length") == entries + 1


def test_stepping_and_scrubbing_work_without_javascript(new_page, replay):
    page = new_page(java_script_enabled=False)
    page.goto(replay + "?seat=1")
    press(page.locator('[data-step="next"]'))
    shows(page, 1, 1, "&seat=1")
    page.get_by_role("slider").press("ArrowRight")
    press(page.get_by_role("button", name="Go to this move"))
    shows(page, 1, 2, "&seat=1")


def test_the_drawer_opens_on_the_present_move_and_closes_on_a_choice(page, replay):
    page.goto(replay + "?hand=1&move=40")
    press(page.locator('[data-open="moves"]'))
    expect(page.locator('[data-move="40"] a')).to_be_in_viewport()
    press(page.locator('[data-move="41"] a'))
    shows(page, 1, 41)
    expect(page.locator("#moves")).to_be_hidden()


def overlap(one, other):
    return all(
        one[start] < other[start] + other[size] and other[start] < one[start] + one[size]
        for start, size in (("x", "width"), ("y", "height"))
    )


@SCREENS
def test_cards_are_readable_and_the_standings_leave_the_status_clear(new_page, replay, screen):
    page = new_page(screen, locale="it")
    page.goto(replay)
    cards = page.locator(".table .card").evaluate_all(
        "cards => cards.map(card => card.getBoundingClientRect().toJSON())"
    )
    assert len(cards) == 54
    for card in cards:
        assert card["width"] >= 40
        assert 0 <= card["left"] < card["right"] <= screen["viewport"]["width"]
    page.goto(replay + "?hand=1&move=1")
    fans = [fan.bounding_box() for fan in page.locator(".table .fan, #hand").all()]
    assert len(fans) == 5
    assert not [pair for pair in combinations(fans, 2) if overlap(*pair)]
    page.goto(replay + "?hand=99")
    panel = page.locator(".overlay .panel").bounding_box()
    assert panel["y"] + panel["height"] <= page.locator("#status").bounding_box()["y"]


def test_the_viewer_its_drawers_and_the_list_have_no_grave_violation(new_page, replay):
    page = new_page()
    page.goto("/games/")
    assert_accessible(page)
    press(page.locator(f'a[href="{replay}"]'))
    for drawer in ("moves", "views", "menu"):
        press(page.locator(f'[data-open="{drawer}"]'))
        expect(page.locator(f"#{drawer}")).to_have_css("opacity", "1")
        assert_accessible(page)
        page.keyboard.press("Escape")
    desktop = new_page(DESKTOP)
    desktop.goto(replay + "?hand=2&move=9&seat=1")
    assert_accessible(desktop)
