from playwright.sync_api import expect

from tests.browser.table import button, press
from tests.browser.test_layout import FAULTS
from tests.live.tables import gather


def open_table(visit):
    (host,) = gather(visit, 1)
    host.connect().send("open", value=True)
    return host.code


def test_the_home_page_updates_without_moving_a_row_or_touching_the_form(page, visit):
    page.goto("/")
    press(page.locator('[name="mode"][value="solo"]'))
    page.locator("#code").fill("AB3")
    play = button(page, "quick-play").bounding_box()
    rows = []
    for _ in range(2):
        rows.append(page.locator(f'#open-tables [data-key="{(code := open_table(visit))}"]'))
        expect(rows[-1]).to_contain_text("3 free seats")
    places = [row.bounding_box() for row in rows]
    for _ in range(3):
        visit().post(f"/r/{rows[0].get_attribute('data-key')}/join/")
    visit().post(f"/r/{code}/join/")
    expect(rows[0]).to_have_class("gone")
    expect(rows[1]).to_contain_text("2 free seats")
    assert [row.bounding_box() for row in rows] == places
    assert button(page, "quick-play").bounding_box() == play
    expect(page.locator("#code")).to_be_focused()
    expect(page.locator("#code")).to_have_value("AB3")
    expect(page.locator('[name="mode"][value="solo"]')).to_be_checked()

    press(rows[0].get_by_role("button"))
    expect(page.locator(".toasts")).to_contain_text("seat")


def test_the_choices_of_practice_unfold_above_the_tab_bar(page):
    page.goto("/")
    press(page.locator("#practice-choices summary"))
    page.wait_for_function(f"({FAULTS})('#practice, #practice-choices select').length === 0")
    expect(page.locator('select[name="table"]')).to_be_in_viewport(ratio=1)
