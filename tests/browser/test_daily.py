"""Two browsers play the same day on a server of their own, which is killed in between."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.table import button, connected, press, read, take_turn
from tests.browser.test_accessibility import assert_accessible
from tests.daily.deals import wait_out_midnight
from tests.server import Server

pytestmark = pytest.mark.slow

SEEN = ("seq", "hand_number", "hand", "pile")


def seen(table):
    return [table[name] for name in SEEN]


def over(table):
    return table["phase"] == "over"


def play_on(page, done, *, timid=False):
    """Returns what it showed at each of its turns."""
    turns = []
    while True:
        page.wait_for_selector('#status:is([data-my-turn="true"], [data-phase="over"])')
        if done(table := read(page)):
            return turns
        turns.append(seen(table))
        take_turn(page, timid=timid)


def test_two_browsers_play_alike_then_differently_and_compare(new_page, data_dir):
    wait_out_midnight()
    with Server(data_dir) as own:
        zones = ("America/New_York", "Europe/Tirane")
        one, other = (new_page(base_url=own.url, timezone_id=zone) for zone in zones)
        for page in (one, other):
            page.add_init_script("""localStorage.preferences ??= '{"tips": "off"}'""")
            page.goto("/")
            press(button(page, "daily"))
            connected(page)
        expect(button(one, "hint")).to_have_count(0)
        one.evaluate("document.body.insertAdjacentHTML('beforeend', '<i data-action=hint></i>')")
        button(one, "hint").dispatch_event("click")
        expect(one.locator("#notice")).to_have_attribute("data-reason", "no_hints")

        first_hand = play_on(one, lambda table: table["hand_number"] > 1)
        alike = play_on(other, lambda table: table["seq"] > first_hand[0][0])
        own.kill()
        own.start()
        other.goto("/")
        press(button(other, "daily"))
        connected(other)
        alike += play_on(other, lambda table: table["hand_number"] > 1)
        assert alike == first_hand

        bold = play_on(one, over)
        replay = button(one, "replay").get_attribute("href")
        assert other.request.get(replay).status == 404
        timid = play_on(other, over, timid=True)
        assert other.request.get(replay).status == 200

        one.context.grant_permissions(["clipboard-read", "clipboard-write"])
        for page in (one, other):
            expect(page.locator("#part")).to_contain_text("The bot in your seat scored")
            press(button(page, "result"))
            expect(page.locator("#duel")).to_be_visible()
        expect(other.locator("#next-day time")).to_have_text("00:00")
        expect(one.locator("#next-day time")).to_have_text(re.compile("1[89]:00"))
        expect(other.locator("#place")).to_have_attribute("data-of", "2")
        assert_accessible(other)
        press(button(one, "share"))
        expect(one.locator("#copy-result")).to_contain_text("copied")
        assert one.evaluate("navigator.clipboard.readText()").endswith(f"\n{own.url}/daily/")

        press(button(other, "compare"))
        expect(other.locator("#parting")).to_be_in_viewport()
        assert_accessible(other)
        press(other.locator(".turn .seat-move a").first)
        expect(other.locator(".replay #hand")).to_be_visible()
        assert seen(read(other)) in timid
        assert seen(read(other)) in bold
        press(other.locator("#back"))
        expect(other.locator("#parting")).to_be_visible()
    assert "ERROR" not in own.log
