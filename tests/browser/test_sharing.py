from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.table import press
from tests.replays.logs import played, store
from tests.staging import database_of

# Chromium has no share sheet on Linux. This one stays open until the test closes it.
SHEET = """
window.sheets = [];
navigator.canShare = () => true;
navigator.share = ({ files: [{ name, type, size }], url }) =>
  new Promise((_, refuse) => {
    sheets.push({ name, type, drawn: size > 10000, url });
    window.closeSheet = (why) => refuse(new DOMException("", why));
  });
"""


@pytest.fixture
def game_id(server, django_db_blocker):
    with database_of(server, django_db_blocker):
        return store(played(hands=1, fixed=True)).public_id


def share_button(page, game_id):
    page.goto(f"/games/{game_id}/")
    press(page.locator('[data-open="menu"]'))
    return page.locator('#menu [data-action="share"]')


def test_without_a_share_sheet_the_picture_is_downloaded_once(page, game_id):
    button, downloads = share_button(page, game_id), []
    page.on("download", lambda one: downloads.append(one))  # noqa: PLW0108
    with page.expect_download() as download:
        button.dblclick()
    expect(button).not_to_have_attribute("aria-busy", "true")
    assert len(downloads) == 1
    assert download.value.suggested_filename == f"murlan-{game_id}.png"
    assert Path(download.value.path()).read_bytes()[1:4] == b"PNG"


def test_the_sheet_gets_the_picture_and_the_link_once(new_page, server, game_id):
    page = new_page(service_workers="block")
    page.add_init_script(SHEET)
    page.route("**/result.png*", lambda route: route.abort())
    button = share_button(page, game_id)
    press(button)
    expect(page.locator("#failure")).to_contain_text("No connection")

    page.unroute("**/result.png*")
    button.evaluate("button => { button.click(); button.click() }")
    expect(page.locator("#failure")).to_be_hidden()
    page.evaluate("closeSheet('AbortError')")
    expect(button).not_to_have_attribute("aria-busy", "true")
    expect(page.locator("#failure")).to_be_hidden()
    link = f"{server.url}/games/{game_id}/?result&lang=en"
    assert page.evaluate("sheets") == [
        {"name": f"murlan-{game_id}.png", "type": "image/png", "drawn": True, "url": link}
    ]

    press(button)
    with page.expect_download():
        page.evaluate("closeSheet('NotAllowedError')")
