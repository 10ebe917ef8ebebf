from playwright.sync_api import expect

from tests.browser.table import button, card, choice, code_of, connected, press, reach, read, select
from tests.browser.test_accessibility import assert_accessible
from tests.live.tables import start

SMALL = {"viewport": {"width": 320, "height": 568}, "has_touch": True, "is_mobile": True}


def expect_mood(page, mood):
    expect(page.locator("#coach")).to_have_attribute("data-mood", mood)


def test_a_step_is_corrected_solved_by_keys_and_left_behind(new_page):
    page = new_page(SMALL)
    page.goto("/")
    press(page.get_by_role("link", name="Learn"))
    connected(page)
    press(button(page, "skip"))
    page.wait_for_url("**/learn/order/")
    connected(page)
    assert_accessible(page)

    select(page, "RJ")
    press(button(page, "play"))
    expect_mood(page, "objecting")
    assert read(page)["selected"] == []
    for code, seq in (("2H", 4), ("RJ", 5)):
        page.keyboard.press("h")
        # The focus may already have moved there from the card that was played.
        expect(card(page, code)).to_have_attribute("aria-pressed", "true")
        expect(card(page, code)).to_be_focused()
        page.keyboard.press("Enter")
        reach(page, seq)
    expect_mood(page, "solved")
    expect(button(page, "next")).to_be_focused()
    assert_accessible(page)

    page.go_back()
    press(page.get_by_role("link", name="Learn"))
    page.wait_for_url("**/learn/passing/")


def test_a_hand_outlasts_leaving_and_a_dead_line(new_page, network):
    page = new_page(base_url=network.url)
    page.goto("/learn/hand/")
    connected(page)
    select(page, "3S 4H 5D 6C 7H")
    press(button(page, "play"))
    reach(page, 4)
    before = read(page)

    page.goto("/learn/")
    reach(page, 4)
    assert read(page) == before

    network.drop()
    codes = choice(before)
    select(page, " ".join(codes))
    press(button(page, "play" if codes else "pass"))
    expect(page.locator("#offline")).to_be_visible()
    network.restore()
    reach(page, 8)
    assert read(page)["hand"] == [code for code in before["hand"] if code not in codes]


def test_someone_who_learns_in_a_waiting_room_is_dealt_in(page, visit):
    host = visit().post("/rooms/", mode="solo")
    page.goto(f"/r/{host.code}/")
    press(button(page, "join").last)
    expect(page.locator("#learn")).to_be_visible()

    page.goto("/learn/")
    lesson = page.frame_locator("#lesson iframe")
    press(card(lesson, "10H"))
    press(button(lesson, "play"))
    expect(lesson.locator("#coach")).to_contain_text("They all passed")
    assert code_of(page) == host.code
    assert_accessible(page)

    start(host, seats=2, clock=0)
    expect(page.locator("#hand [data-card]")).to_have_count(18)
    expect(page.locator("#lesson")).to_have_count(0)
