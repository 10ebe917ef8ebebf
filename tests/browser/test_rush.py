import sys

from playwright.sync_api import expect

IMPATIENT = (
    "import django; django.setup(); from murlan_site import cli, gate; "
    "gate.PATIENCE_SECONDS = 0; cli.main()"
)


def test_the_waiting_page_lets_a_newcomer_in_by_itself_with_their_choices(new_site, new_page):
    with new_site(program=(sys.executable, "-c", IMPATIENT)) as site:
        page = new_page(base_url=site.url)
        waiting = page.get_by_role("heading", name="Many people have come at once")
        page.goto("/")
        expect(waiting).to_be_visible()
        page.get_by_label("Free-for-all").check()
        page.locator('[data-action="create-room"]').click()
        expect(waiting).to_be_visible()
        expect(page.locator("#seats .mine")).to_be_visible()
        expect(page.locator("#heading")).to_contain_text("Free-for-all")
        page.go_back()
        expect(page.locator('[data-action="return"]')).to_be_visible()
    assert "ERROR" not in site.log
