import re
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import PHONE
from tests.browser.table import button, code_of, connected, press, read

INSTAGRAM = "Mozilla/5.0 (Linux; Android 14; wv) AppleWebKit/537.36 Mobile Instagram 350.0.0.0"


def create_room(page):
    page.goto("/")
    press(button(page, "create-room"))
    connected(page)
    return code_of(page)


def test_one_tap_on_play_leads_to_a_table_with_labelled_bots(page):
    page.goto("/")
    press(button(page, "quick-play"))
    expect(page.locator("#hand [data-card]").first).to_be_visible()
    expect(page.locator(".seat .name", has_text=re.compile("^Bot "))).to_have_count(3)
    expect(page.locator(".partner")).to_have_count(1)


def test_the_kind_of_game_is_remembered(page):
    page.goto("/")
    page.get_by_label("Free-for-all").check()
    press(button(page, "practice"))
    page.wait_for_selector("#status")
    expect(page.locator(".partner")).to_have_count(0)
    page.goto("/")
    expect(page.get_by_label("Free-for-all")).to_be_checked()
    expect(page.locator(".hero input:checked + span")).to_contain_text("about 25 min")


def test_a_stranger_inside_instagram_sees_who_invites_and_sits_as_a_guest(page, new_page):
    code = create_room(page)
    for name, result in (("D", "2 to 20 characters"), ("Drita", "Saved.")):
        page.locator("#new-name").fill(name)
        page.locator("#new-name").press("Enter")
        expect(page.locator("#name-result")).to_contain_text(result)
    stranger = new_page(PHONE, user_agent=INSTAGRAM)
    stranger.goto(f"/r/{code}/?igsh=abc&fbclid=123")
    expect(stranger.locator("h1")).to_have_text("Drita invites you to play Murlan")
    press(stranger.locator("#sit-2"))
    name = stranger.locator("#seats .mine strong").inner_text()
    expect(page.locator('#seats [data-seat="2"]')).to_contain_text(name)


def test_a_half_typed_name_outlasts_the_start_of_the_game_and_takes_a_bots_seat(page, new_page):
    code, late = create_room(page), new_page()
    late.goto(f"/r/{code}/")
    connected(late)
    late.get_by_label("Your name").fill("Gjy")
    press(button(page, "start"))
    expect(button(late, "join")).to_have_text("Take a bot’s seat")
    late.keyboard.type("shja")
    late.keyboard.press("Enter")
    expect(late.locator("#who-0 .name")).to_have_text("Gjyshja")
    expect(late.locator("#door")).to_be_hidden()


def test_a_code_is_typed_loosely(page, new_page):
    code = create_room(page)
    friend = new_page()
    friend.goto("/")
    friend.get_by_label("Have a code?").fill(f"{code[:3]} {code[3:]}".lower())
    press(button(friend, "join"))
    expect(friend.locator("#seats .mine")).to_be_visible()
    assert code_of(friend) == code


def test_the_whatsapp_button_carries_the_link(page):
    create_room(page)
    address = page.get_by_role("link", name="Invite on WhatsApp").get_attribute("href")
    assert address.startswith("https://wa.me/?text=")
    assert unquote(address).endswith(page.url)


@pytest.mark.parametrize(
    "clipboard", ["undefined", "{writeText: () => Promise.reject(new Error('denied'))}"]
)
def test_without_a_clipboard_the_link_is_selected_and_not_called_copied(page, clipboard):
    page.add_init_script(f"Object.defineProperty(navigator, 'clipboard', {{value: {clipboard}}})")
    create_room(page)
    press(button(page, "copy"))
    expect(page.locator("#copy-result")).to_contain_text("The link is selected")
    selected = "(input) => input.value.slice(input.selectionStart, input.selectionEnd)"
    assert page.locator("#invite-link").evaluate(selected) == page.url


def test_with_a_clipboard_the_link_is_copied(new_page):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    create_room(page)
    press(button(page, "copy"))
    expect(page.locator("#copy-result")).to_have_text("The link is copied.")
    assert page.evaluate("navigator.clipboard.readText()") == page.url


def test_the_host_sets_the_room_up_and_everyone_sees_it(page, new_page):
    code = create_room(page)
    friend = new_page()
    friend.goto(f"/r/{code}/")
    press(button(friend, "join"))
    connected(friend)
    press(page.locator("#settings summary"))
    page.get_by_label("Classic").check()
    page.get_by_label("Free-for-all").check()
    page.get_by_label("60").check()
    expect(friend.locator("#heading p")).to_have_text("Classic · to 21 · 60 s a move · unrated")
    expect(friend.get_by_label("Free-for-all")).to_be_checked()
    for part in ("#pace", "#start-smaller", "#start", ".whatsapp"):
        page.evaluate("scrollTo(0, 0)")
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    page.get_by_label("Split jokers").check()
    expect(friend.locator("#heading p")).to_contain_text("House rules")
    expect(friend.get_by_label("Split jokers")).to_be_disabled()

    press(friend.locator("#sit-3"))
    expect(friend.locator("#seats .mine")).to_have_attribute("data-seat", "3")
    press(page.locator('[data-seat="1"] [data-action="add-bot"]'))
    expect(friend.locator('#seats [data-seat="1"]')).to_contain_text("Bot")
    press(page.locator('[data-seat="3"] [data-action="remove"]'))
    press(page.get_by_role("button", name="Keep them"))
    name = friend.locator("#seats .mine strong").inner_text()
    press(page.locator('[data-seat="3"] [data-action="remove"]'))
    expect(page.locator("#removing h2")).to_have_text(f"Remove {name}?")
    expect(friend.locator("#seats .mine")).to_be_visible()
    press(button(page, "confirm-remove"))
    expect(friend.locator("#next-step")).to_contain_text("The host removed you")

    press(button(page, "start"))
    expect(friend.locator("#watching")).to_contain_text("The host removed you")
    assert read(friend)["hand"] == []


def test_the_host_reloads_and_then_leaves(page, new_page):
    code = create_room(page)
    page.reload()
    friend = new_page()
    friend.goto(f"/r/{code}/")
    press(button(friend, "join"))
    expect(friend.locator("#seats .mine")).to_be_visible()
    expect(button(page, "start")).to_be_visible()
    expect(button(friend, "start")).to_have_count(0)
    press(button(page, "leave"))
    expect(button(friend, "start")).to_be_visible()


def test_home_shows_the_way_back_and_another_seat_takes_a_warning(page):
    code = create_room(page)
    page.goto("/")
    expect(button(page, "return")).to_have_attribute("href", f"/r/{code}/")
    press(button(page, "quick-play"))
    expect(page.locator("h1")).to_have_text("You already have a seat")
    press(button(page, "give-up"))
    page.wait_for_selector("#status")
    assert code_of(page) != code


def test_a_guest_signs_up_logs_out_and_logs_in_keeping_their_seat(page):
    code = create_room(page)
    name = f"Çelë{code}"
    page.get_by_role("link", name="Sign up").tap()
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill("kafe me qumësht")
    page.get_by_role("button", name="Sign up").tap()
    expect(page.locator("#seats .mine strong")).to_have_text(name)
    page.get_by_role("button", name="Log out").tap()
    page.get_by_role("link", name="Log in").tap()
    page.get_by_label("Name").fill(f" {name.upper()} ")
    page.get_by_label("Password").fill("kafe me qumësht")
    page.get_by_role("button", name="Log in").tap()
    expect(button(page, "return")).to_have_attribute("href", f"/r/{code}/")


def test_a_tab_whose_room_no_longer_exists_says_so_and_stops_trying(page):
    page.goto("/")
    press(button(page, "create-room"))
    connected(page)
    press(page.locator('[data-open="chat"]'))
    page.clock.install()
    page.evaluate("""() => {
      const open = htmx.createWebSocket;
      window.tries = 0;
      htmx.createWebSocket = (url) => (tries++, open(url.replace(/r\\/\\w+/, "r/AAAAAA")));
      dispatchEvent(new Event("offline"));
    }""")
    expect(page.get_by_role("heading", name="This room is gone.")).to_be_visible()
    tries = page.evaluate("tries")
    page.clock.run_for(60_000)
    page.evaluate("dispatchEvent(new Event('online'))")
    assert page.evaluate("tries") == tries
    expect(page.locator("#offline")).to_be_hidden()
    expect(page.locator("#chat")).to_be_hidden()


def test_a_tab_from_before_the_seat_is_called_and_told_when_the_seat_is_lost(page):
    page.goto("/rules/")
    other = page.context.new_page()
    code = create_room(other)
    press(button(other, "start"))
    other.wait_for_selector("#status")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.locator("#call a")).to_have_text("Your game is on: go back")
    press(other.locator('[data-open="menu"]'))
    press(other.locator('[data-open="leaving"]'))
    press(button(other, "leave-for-good"))
    expect(page.locator("#call a")).to_contain_text("You no longer have that seat")
    expect(page.locator("#call a")).to_have_attribute("href", f"/r/{code}/")
