from playwright.sync_api import expect

from tests.browser.chromium import DESKTOP
from tests.browser.positions import following_a_pair
from tests.browser.table import button, code_of, connected, press, reach, read, select


def test_chat_shows_at_the_seat_and_no_push_eats_a_half_typed_message(page, staged):
    lines = staged(page, following_a_pair(), names=("Bora", "Dritan", "Era"))
    field, log = page.locator("#chat-form input"), page.locator("#chat-log")

    lines[1].send("say", phrase="luck")
    expect(page.locator('.seat[data-at="1"] .bubble')).to_have_text("Good luck!")
    expect(page.locator("#room")).to_have_attribute("data-unread", "")

    select(page, "9S 9H")
    press(button(page, "play"))
    reach(page, 4)
    press(page.locator('.bar [data-open="chat"]'))
    field.press_sequentially("half a tho")
    lines[1].reach(4)
    lines[1].move("pass")
    lines[2].send("say", text="<b>plain</b>")
    expect(log).to_contain_text("<b>plain</b>")
    reach(page, 5)
    page.keyboard.type("ught")
    expect(field).to_have_value("half a thought")

    page.reload()
    press(page.locator('.bar [data-open="chat"]'))
    expect(log.locator("li")).to_have_count(2)
    press(button(page, "say"))
    lines[3].until("half a thought")
    expect(field).to_have_value("")

    press(page.locator('#chat [data-open="people"]'))
    mute = page.locator("#people-list li", has_text="Dritan").locator('[data-action="mute-player"]')
    press(mute)
    expect(mute).to_have_attribute("aria-disabled", "true")
    expect(log).not_to_contain_text("plain")


def test_a_refused_message_stays_in_its_field_with_the_reason(page):
    page.goto("/")
    press(button(page, "create-room"))
    page.wait_for_selector("#room[data-connected]", state="attached")
    press(page.locator('[data-open="chat"]'))
    field = page.locator("#chat-form input")
    for count in range(1, 7):
        field.fill("again")
        field.press("Enter")
        expect(page.locator("#chat-log li")).to_have_count(count)
        expect(field).to_have_value("")
    field.fill("one too many")
    field.press("Enter")
    expect(page.locator("#chat-result")).to_contain_text("too fast")
    expect(field).to_have_value("one too many")


def test_a_double_tap_on_a_reaction_does_not_reach_the_cards_under_it(page, staged):
    staged(page, following_a_pair())
    press(page.locator('.bar [data-open="chat"]'))
    reaction = page.locator("#chat .reaction").nth(2)
    reaction.hover()
    box = reaction.bounding_box()
    spot = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    # The taps carry their own times, so a slow machine cannot pull them apart.
    fingers, start = page.context.new_cdp_session(page), page.evaluate("Date.now()") / 1000

    def tap(after):
        for kind, points in (("touchStart", [{"x": spot[0], "y": spot[1]}]), ("touchEnd", [])):
            event = {"type": kind, "touchPoints": points, "timestamp": start + after}
            fingers.send("Input.dispatchTouchEvent", event)

    tap(0)
    expect(page.locator("#chat")).to_be_hidden()
    tap(0.25)
    assert read(page)["selected"] == []
    expect(page.locator("#chat-log li")).to_have_count(1)
    tap(1)
    expect(page.locator('#hand [aria-pressed="true"]')).to_have_count(1)


def test_the_field_stays_in_view_on_a_low_screen(page, staged):
    lines = staged(page, following_a_pair())
    lines[1].send("say", text="A long story. " * 20)
    press(page.locator('.bar [data-open="chat"]'))
    expect(page.locator("#chat-log li")).to_have_count(1)
    for width, height in ((360, 640), (640, 360), (844, 390), (360, 340), (1280, 580)):
        page.set_viewport_size({"width": width, "height": height})
        expect(page.locator("#chat-form input")).to_be_in_viewport(ratio=1)


def test_on_a_desktop_c_opens_chat_beside_the_pile_ready_for_typing(new_page, staged):
    page = new_page(DESKTOP)
    staged(page, following_a_pair())
    page.keyboard.type("chi")
    expect(page.locator("#chat-form input")).to_have_value("hi")
    drawer, pile = (page.locator(part).bounding_box() for part in ("#chat", "#pile .fan"))
    assert pile["x"] + pile["width"] < drawer["x"]


def test_the_host_sees_a_watcher_removes_them_from_the_chat_and_lets_them_back_in(new_page):
    host, watcher = new_page(DESKTOP), new_page()
    host.goto("/")
    press(button(host, "create-room"))
    connected(host)
    watcher.goto(f"/name/?next=/r/{code_of(host)}/")
    watcher.get_by_label("Your name").fill("Shikuese")
    watcher.keyboard.press("Enter")
    expect(host.locator("#watchers")).to_contain_text("Shikuese")
    expect(button(host, "start")).to_be_in_viewport()
    press(watcher.locator('[data-open="chat"]'))

    press(host.locator("#watchers"))
    press(host.get_by_role("button", name="Remove from chat"))
    expect(watcher.locator("#chat-voice")).to_contain_text("The host removed you")
    expect(watcher.locator("#chat-form")).to_be_hidden()
    press(host.get_by_role("button", name="Let into chat"))
    expect(watcher.locator("#chat-form")).to_be_visible()
