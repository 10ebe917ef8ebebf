from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests.browser import positions
from tests.browser.table import button, card, connected, play_until, press, reach, read, select

WATCH_FLIGHTS = """
window.flights = [];
const animate = Element.prototype.animate;
Element.prototype.animate = function (...options) {
  flights.push(`${this.className} ${this.dataset.card ?? ""}`.trim());
  return animate.apply(this, options);
};
"""
WATCH_SIGNALS = """
window.signals = [];
navigator.vibrate = () => signals.push("vibration");
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (...options) {
  signals.push("tone");
  return start.apply(this, options);
};
"""


def everyone_passes(others, first_seq):
    for seq, line in enumerate(others.values(), first_seq):
        line.reach(seq)
        line.move("pass")


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_cards_are_dealt_fly_and_dim_unless_motion_is_reduced(new_page, staged, motion):
    page = new_page(reduced_motion=motion)
    page.add_init_script(WATCH_FLIGHTS)
    others = staged(page, positions.first_hand(("3S 3H 3D 3C", "", "", "")))
    select(page, "3S 3H 3D 3C")
    dealt = page.evaluate("flights.splice(0)")
    press(button(page, "play"))
    reach(page, 1)
    played = page.evaluate("flights.splice(0)")
    everyone_passes(others, 1)
    reach(page, 4)
    swept = page.evaluate("flights.splice(0)")
    if motion == "reduce":
        assert dealt == played == swept == []
    else:
        assert {"card 3S", "card back ghost"} <= set(dealt)
        assert {"card 3S", "burst bomb ghost", "cry ghost"} <= set(played)
        assert swept == ["fan"]
        expect(page.locator(".ghost")).to_have_count(0)


def test_a_card_given_back_travels_to_its_receiver(new_page, staged):
    page = new_page(reduced_motion="no-preference")
    page.add_init_script(WATCH_FLIGHTS)
    staged(page, positions.giving_back())
    lowest = read(page)["hand"][0]
    select(page, lowest)
    press(button(page, "play"))
    expect(page.locator("#shown [data-card]")).to_have_count(2)
    assert f"card ghost {lowest}" in page.evaluate("flights")


def test_two_jokers_are_shown_when_they_cancel_the_exchange(page, staged):
    staged(page, positions.jokers_shown())
    expect(page.locator("#shown")).to_contain_text("no exchange")
    expect(page.locator('#shown [data-card$="J"]')).to_have_count(2)


def test_the_countdown_is_right_on_a_phone_whose_clock_is_wrong(page, staged):
    page.clock.set_system_time(datetime(2001, 1, 1, tzinfo=UTC))
    staged(page, positions.leading(), clock=60)
    assert 30 < int(page.locator('[data-at="0"] .avatar').get_attribute("data-left")) <= 60


@pytest.mark.parametrize("muted", [False, True])
def test_a_turn_is_signalled_by_title_and_unless_muted_by_sound_and_vibration(page, staged, muted):
    page.add_init_script(WATCH_SIGNALS)
    others = staged(page, positions.leading())
    if muted:
        page.get_by_role("button", name="Mute").tap()
    select(page, "3S")
    press(button(page, "play"))
    reach(page, 1)
    assert "Your turn" not in page.title()
    page.evaluate("signals.length = 0")
    everyone_passes(others, 1)
    expect(page).to_have_title("Your turn · Murlan")
    assert set(page.evaluate("signals")) == (set() if muted else {"tone", "vibration"})


def test_the_last_seconds_are_counted_in_the_title(page, staged, run_out_the_clock):
    staged(page, positions.leading(), clock=60)
    run_out_the_clock(page, seconds=7)
    page.wait_for_function("() => /^[1-5] · Your turn/.test(document.title)")
    expect(page.locator('[data-at="0"] .avatar.urgent')).to_be_visible()


def test_a_silent_drop_is_noticed_in_5_seconds_and_mended_in_2(new_page, staged, network):
    """The seconds are those of the page's own clock, which the test turns."""
    page = new_page(base_url=network.url)
    page.clock.install()
    others = staged(page, positions.waiting_for_others())
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
    network.drop()
    others[1].move("play", ["3S"])
    page.clock.run_for(5000)
    expect(page.locator("#offline")).to_be_visible()
    assert read(page)["seq"] == 0
    network.restore()
    for _ in range(2000 // 200):
        page.clock.run_for(200)
    expect(page.locator("#pile .card")).to_have_count(1)
    expect(page.locator("#offline")).to_be_hidden()


def test_a_phone_that_wakes_reconnects_at_once(new_page, staged, network):
    page = new_page(base_url=network.url)
    page.clock.install()
    others = staged(page, positions.waiting_for_others())
    asleep_at = page.evaluate("Date.now()") / 1000 + 1
    page.clock.pause_at(asleep_at)
    network.drop()
    others[1].move("play", ["3S"])
    network.restore()
    page.clock.set_system_time(asleep_at + 600)
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.locator("#pile .card")).to_have_count(1)


def test_earlier_plays_are_one_tap_away_and_stay_current(page, staged):
    others = staged(page, positions.waiting_for_others())
    page.get_by_role("button", name="Earlier plays").tap()
    expect(page.locator("#plays")).to_contain_text("Nothing has been played")
    others[1].move("play", ["3S"])
    expect(page.locator('#plays [data-card="3S"]')).to_be_visible()


def test_a_tip_is_shown_in_practice_once(page):
    page.goto("/")
    press(button(page, "practice"))
    play_until(page, lambda _: True)
    tip = page.locator("#tips p:visible")
    name = tip.get_attribute("data-tip")
    tip.tap()
    page.reload()
    connected(page)
    expect(page.locator(f'[data-tip="{name}"]')).to_be_hidden()


def test_the_deck_and_the_theme_are_remembered(page, staged):
    staged(page, positions.leading())
    ink = "(card) => getComputedStyle(card, '::before').backgroundColor"

    def inks():
        return {card(page, code).evaluate(ink) for code in ("3S", "3H", "4D", "5C")}

    assert len(inks()) == 2
    press(page.locator('[data-open="menu"]'))
    page.get_by_label("Four-colour deck").check()
    page.get_by_label("Dark").check()
    page.reload()
    assert len(inks()) == 4
    page.goto("/")
    assert page.evaluate("getComputedStyle(document.documentElement).colorScheme") == "dark"
