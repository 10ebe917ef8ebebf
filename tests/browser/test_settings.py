import json
import re
import secrets

import pytest
from playwright.sync_api import expect

from tests.accounts.forms import PASSWORD
from tests.browser.table import button, connected, press
from tests.browser.test_accessibility import assert_accessible


def submit(page, path, **fields):
    page.goto(path)
    for name, value in fields.items():
        page.locator(f"main [name={name}]").fill(value)
    with page.expect_navigation():
        page.locator("main .button.primary").click()


def sign_up(page):
    name = f"WWWWWWWWWWWW{secrets.token_hex(4)}"
    submit(page, "/accounts/signup/", username=name, password1=PASSWORD, email=f"{name}@x.example")
    return name


def last_link(server):
    return re.findall(rf"{server.url}/accounts/\S+", server.log)[-1]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_account_pages_are_accessible_and_fit_a_phone_in_albanian(new_page, server, theme):
    page = new_page(color_scheme=theme, locale="sq")

    def check(*paths):
        for path in paths:
            page.goto(path)
            assert_accessible(page)
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, path

    name = sign_up(page)
    check(*(f"/accounts/settings/{part}" for part in ("", "email/", "delete/")), last_link(server))
    submit(page, last_link(server))
    check(last_link(server), "/accounts/password/reset/")
    submit(page, "/accounts/password/reset/", email=f"{name}@x.example")
    check(last_link(server))


def test_a_choice_at_the_table_follows_the_account_to_another_device(new_page):
    phone, laptop = new_page(), new_page()
    name = sign_up(phone)
    press(button(phone, "practice"))
    connected(phone)
    with phone.expect_response("**/preference/"):
        phone.get_by_label("Mute", exact=True).click()
    submit(laptop, "/accounts/login/", login=name, password=PASSWORD)
    expect(laptop.locator("html")).to_have_attribute("data-sound", "off")


def test_a_browser_downloads_the_whole_file(page):
    name = sign_up(page)
    page.goto("/accounts/settings/")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download all my data").click()
    data = json.loads(download.value.path().read_text())
    assert (data["account"]["name"], data["games"]) == (name, [])
