import pytest
from playwright.sync_api import expect

from tests.browser import positions
from tests.browser.chromium import DESKTOP
from tests.browser.table import button, card, connected, press, reach, read, select
from tests.browser.touch import Finger, corner


def test_a_tap_with_3_px_of_jitter_selects_and_does_not_drag(page, staged):
    staged(page, positions.following_a_pair())
    before = read(page)["hand"]
    finger = Finger(page)
    x, y = corner(page, "9S")
    finger.down((x, y))
    finger.slide((x + 3, y - 3), steps=3)
    finger.up()
    expect(page.locator("#verdict")).to_be_visible()
    assert (read(page)["selected"], read(page)["hand"]) == (["9S"], before)


@pytest.mark.parametrize("rules", [positions.TEAMS, positions.TWO], ids=["two rows", "three rows"])
def test_a_card_dragged_across_the_hand_while_an_opponent_moves_lands_where_dropped(
    page, staged, rules
):
    others = staged(page, positions.waiting_for_others(rules))
    before = read(page)["hand"]
    finger, goal = Finger(page), corner(page, before[-1])
    finger.down(corner(page, before[0]))
    finger.slide(corner(page, before[5]))
    others[1].move("play", ["3S"])
    reach(page, 1)
    finger.slide(goal)
    finger.up()
    assert read(page)["hand"] == [*before[1:], before[0]]
    assert read(page)["selected"] == []


def test_an_arrangement_and_a_selection_survive_moves_and_the_order_a_reload(page, staged):
    others = staged(page, positions.waiting_for_others())
    before = read(page)["hand"]
    finger = Finger(page)
    finger.down(corner(page, before[9]))
    finger.slide(corner(page, before[2]))
    finger.up()
    arranged = [*before[:2], before[9], *before[2:9], *before[10:]]
    select(page, "9S 9H")
    others[1].move("play", ["3S"])
    others[2].reach(1)
    others[2].move("pass")
    reach(page, 2)
    assert (read(page)["hand"], set(read(page)["selected"])) == (arranged, {"9S", "9H"})
    page.reload()
    connected(page)
    assert read(page)["hand"] == arranged


def test_the_mouse_drags_too(new_page, staged):
    page = new_page(DESKTOP)
    staged(page, positions.leading())
    before = read(page)["hand"]
    goal = corner(page, before[0])
    page.mouse.move(*corner(page, before[3]))
    page.mouse.down()
    page.mouse.move(*goal, steps=6)
    page.mouse.up()
    assert read(page)["hand"] == [before[3], *before[:3], *before[4:]]
    assert read(page)["selected"] == []


def test_one_tap_sorts_by_suit_or_by_rank(page, staged):
    staged(page, positions.leading())
    by_rank = read(page)["hand"]
    page.get_by_label("Sort by suit").tap()
    assert " ".join(read(page)["hand"]) == "3S 6S JS 2S 3H 7H QH 5C KC 4D 10D AD BJ RJ"
    page.get_by_label("Sort by rank").tap()
    assert read(page)["hand"] == by_rank


def test_when_the_clock_plays_one_card_of_a_selected_pair_the_other_still_plays(
    page, staged, run_out_the_clock
):
    others = staged(page, positions.leading(), clock=60)
    select(page, "3S 3H")
    expect(page.locator("#verdict")).to_have_text("Pair of 3s")
    run_out_the_clock(page)
    reach(page, 1)
    assert (read(page)["pile"], read(page)["selected"]) == (["3S"], ["3H"])
    expect(page.locator("#verdict")).to_have_text("3 of hearts")
    for seq, line in enumerate(others.values(), 1):
        line.reach(seq)
        line.move("pass")
    press(button(page, "play"))
    reach(page, 5)
    assert read(page)["pile"] == ["3H"]


@pytest.mark.parametrize(
    ("locale", "only"), [("en-GB", "Only"), ("sq-AL", "Vetëm"), ("it-IT", "Solo")]
)
def test_a_straight_two_steps_up_is_told_which_one_would_do(new_page, staged, locale, only):
    page = new_page(locale=locale)
    staged(page, positions.following_a_straight())
    select(page, "5H 6D 7D 8S 9S")
    expect(page.locator("#verdict")).to_contain_text("4-5-6-7-8")
    expect(page.locator("#verdict")).to_contain_text(only, ignore_case=True)
    select(page, "9S 4H")
    expect(page.locator("#verdict")).to_have_attribute("data-ok", "true")


def test_a_selection_made_ahead_is_judged_again_when_the_pile_changes(page, staged):
    others = staged(page, positions.waiting_for_others())
    select(page, "9S 9H")
    expect(page.locator("#verdict")).to_have_text("Pair of 9s")
    expect(button(page, "play")).to_be_disabled()
    others[1].move("play", ["3S"])
    expect(page.locator("#verdict")).to_have_text("Answer a single card with a higher one.")


def test_hint_goes_through_the_legal_plays_and_round_again(page, staged):
    staged(page, positions.following_a_pair())
    hinted = []
    while len(hinted) < 2 or hinted[-1] != hinted[0]:
        press(button(page, "hint"))
        page.wait_for_function(
            "(last) => ![undefined, last].includes(document.querySelector('#hint').dataset.cards)",
            arg=" ".join(hinted[-1]) if hinted else None,
        )
        hinted.append(read(page)["selected"])
        expect(page.locator(".advised")).to_have_count(0 if hinted[-1] else 1)
        if hinted[-1]:
            expect(page.locator("#verdict")).to_have_attribute("data-ok", "true")
    assert ["9S", "9H"] in hinted


def test_a_hint_to_pass_selects_nothing_and_lights_pass(page, staged):
    staged(page, positions.first_where(positions.a_bot_would_pass)[0])
    select(page, read(page)["hand"][0])
    press(button(page, "hint"))
    expect(page.locator('.advised[data-action="pass"]')).to_be_enabled()
    expect(button(page, "play")).to_be_disabled()
    press(button(page, "hint"))
    expect(button(page, "play")).to_be_enabled()
    expect(page.locator(".advised")).to_have_count(0)
    expect(page.locator("#notice")).to_be_empty()


def test_the_table_says_when_nothing_beats_the_pile_and_passes_only_if_asked_to(page, staged):
    page.clock.install()
    staged(page, positions.under_the_longest_straight())
    expect(page.locator("#status")).to_contain_text("nothing you hold beats this")
    page.clock.run_for(1500)
    press(page.locator('[data-open="menu"]'))
    assert read(page)["seq"] == 3
    page.get_by_label("Pass for me when I cannot play").check()
    reach(page, 4)


def test_a_turn_is_played_by_keyboard_alone(new_page, staged):
    page = new_page(DESKTOP)
    staged(page, positions.leading())
    for key in ("ArrowRight", "Space", "Shift+ArrowRight", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    assert read(page)["hand"][:2] == read(page)["selected"] == ["3H", "3S"]
    page.keyboard.press("Enter")
    reach(page, 1)
    assert read(page)["pile"] == ["3S", "3H"]
    expect(card(page, "4D")).to_be_focused()
    page.keyboard.press("?")
    expect(page.locator(".shortcuts")).to_be_visible()
