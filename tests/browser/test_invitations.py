"""An invitation's notice on a page and at a table, between two browsers."""

from playwright.sync_api import expect

from tests.accounts.forms import PASSWORD
from tests.browser.table import button, connected, press


def sign_up(page, name):
    page.goto("/accounts/signup/")
    page.fill('[name="username"]', name)
    page.fill('[name="password1"]', PASSWORD)
    page.press('[name="password1"]', "Enter")
    page.wait_for_url("/")
    return page


def invite_from_profile(page, name):
    page.goto(f"/players/{name}/")
    press(page.locator('[name="follow"]'))
    press(button(page, "invite"))
    return page.locator("#invitees li")


def test_a_notice_leaves_a_table_playable_and_an_answer_clears_every_tab(new_page):
    guest, first, second = (sign_up(new_page(), name) for name in ("Ftuar", "Ftues", "Ftuese"))
    other_tab = guest.context.new_page()
    other_tab.goto("/help/")
    press(button(guest, "practice"))
    connected(guest)
    button(guest, "pass").wait_for()
    guest.locator("#hand [data-card]").first.focus()
    actions = guest.locator(".actions").bounding_box()

    row = invite_from_profile(first, "Ftuar")
    for tab in (guest, other_tab):
        expect(tab.locator("#invitation")).to_contain_text("Ftues invites you")
    strip, table = (guest.locator(part).bounding_box() for part in ("#invitation", ".table"))
    assert strip["y"] + strip["height"] <= table["y"]
    assert guest.locator(".actions").bounding_box() == actions
    expect(guest.locator("#hand [data-card]").first).to_be_focused()

    press(button(guest, "decline"))
    expect(other_tab.locator("#invitation")).to_be_hidden()
    expect(row).to_have_attribute("data-state", "declined")

    row = invite_from_profile(second, "Ftuar")
    press(button(other_tab, "accept"))
    expect(other_tab).to_have_url(second.url)
    expect(row).to_have_attribute("data-state", "seated")
    expect(guest.locator("#invitation")).to_be_hidden()
