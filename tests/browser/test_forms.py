"""Forms on a slow line and on a dead one."""

import re
import secrets

import pytest
from playwright.sync_api import expect

from tests.accounts.forms import PASSWORD
from tests.browser.table import button, connected, press
from tests.browser.test_install import WORKER
from tests.browser.test_moderation import sit_together
from tests.browser.test_profiles import regular  # noqa: F401
from tests.browser.test_settings import sign_up

NO_WORKER = "delete Navigator.prototype.serviceWorker"


def says_no_connection(page):
    expect(page.locator("#failure")).to_be_visible()
    expect(page.locator("#failure")).to_contain_text("No connection")


def test_a_second_tap_after_a_lost_answer_shows_the_first_ones_success(new_page, server):
    page, name = new_page(service_workers="block"), f"W{secrets.token_hex(4)}"
    page.goto("/accounts/signup/")
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.clock.install()
    cookies = page.context.cookies()

    def lose_the_answer(route):
        assert route.fetch(max_redirects=0).status == 302
        page.context.clear_cookies()
        page.context.add_cookies(cookies)
        route.fulfill(status=204)

    page.route("**/signup/", lose_the_answer, times=1)
    with page.expect_response("**/signup/"):
        press(page.locator("main .primary"))
    page.clock.fast_forward(7000)
    expect(page.locator("[aria-busy]")).to_have_count(0)
    press(page.locator("main .primary"))
    expect(page.locator(".account-name")).to_have_text(name)


@pytest.mark.parametrize("worker", [True, False])
def test_a_dead_line_is_named_and_keeps_what_was_typed(new_page, network, worker):
    page = new_page(base_url=network.url)
    if not worker:
        page.add_init_script(NO_WORKER)
    sign_up(page)
    if worker:
        page.evaluate(WORKER, "en")
    page.goto("/accounts/settings/")
    page.get_by_label("About you").fill("From Korça")
    # The browser believes itself online, as on a Wi-Fi that leads nowhere.
    page.context.route("**/*", lambda route: route.abort())
    press(page.get_by_role("button", name="Save", exact=True))
    says_no_connection(page)
    expect(page.get_by_label("About you")).to_have_value("From Korça")

    press(page.locator("#failure"))
    expect(page.locator("#failure")).to_be_hidden()
    page.get_by_label("Four-colour deck").click()
    says_no_connection(page)
    expect(page.get_by_label("Four-colour deck")).not_to_be_checked()
    expect(page.locator("html")).to_have_attribute("data-deck", "two")

    page.context.unroute("**/*")
    press(page.get_by_role("button", name="Save", exact=True))
    expect(page.locator("#toasts")).to_contain_text("Saved.")
    expect(page.get_by_label("About you")).to_have_value("From Korça")


def test_a_filter_that_fails_goes_back_to_the_choice_that_its_list_shows(page, regular):  # noqa: F811
    page.goto(f"/players/{regular(page)[0]}/")
    page.get_by_label("Kind of game").select_option("solo")
    expect(page).to_have_url(re.compile("mode=solo"))
    page.context.set_offline(True)
    page.get_by_label("Kind of game").select_option("teams")
    says_no_connection(page)
    expect(page.get_by_label("Kind of game")).to_have_value("solo")


def test_a_part_that_refreshes_itself_says_when_it_cannot(page, server):
    server.run("appoint_moderator", sign_up(page))
    page.goto("/moderation/")
    page.context.set_offline(True)
    says_no_connection(page)
    page.context.set_offline(False)
    expect(page.locator("#failure")).to_be_hidden()


def test_a_report_that_fails_says_so_in_its_drawer_and_keeps_its_text(new_page):
    page = new_page()
    sit_together(page, new_page(), "Llafazani")
    press(page.locator('.bar [data-open="chat"]'))
    press(page.locator('#chat [data-open="people"]'))
    press(button(page, "report"))
    page.get_by_label("What is wrong?").select_option("insult")
    page.get_by_label("Details").fill("Rude from the first card")
    page.context.route("**/report/**", lambda route: route.abort(), times=1)
    press(button(page, "send-report"))
    expect(page.locator("#report #failure")).to_be_in_viewport()
    expect(page.get_by_label("Details")).to_have_value("Rude from the first card")
    press(button(page, "send-report"))
    expect(page.locator("#report [data-sent]")).to_be_visible()
    expect(page.locator("#failure")).to_be_hidden()


def test_a_proxys_502_keeps_a_form_up_and_gives_a_page_that_recovers(page):
    page.goto("/name/")
    page.evaluate(WORKER, "en")
    page.get_by_label("Your name").fill("Drita")
    page.context.route("**/*", lambda route: route.fulfill(status=502, body="Bad Gateway"))
    press(page.get_by_role("button", name="Save"))
    expect(page.locator("#failure")).to_contain_text("That did not work")
    expect(page.get_by_label("Your name")).to_have_value("Drita")
    page.goto("/rules/")
    expect(page.locator("h1")).to_have_text("No connection")
    page.context.unroute("**/*")
    expect(page.locator("h1")).to_have_text("How to play")


def test_a_tap_is_made_though_a_push_replaces_its_button_while_the_line_is_tried(page, visit):
    page.add_init_script(NO_WORKER)
    page.goto(f"/r/{visit().post('/rooms/', mode='teams').code}/")
    connected(page)
    held = {}
    page.route("**/manifest.webmanifest", lambda route: held.update(probe=route))
    with page.expect_request("**/manifest.webmanifest"):
        press(button(page, "join"))
    # A refusal brings a whole snapshot, as a socket's first frame does.
    page.evaluate("document.body.insertAdjacentHTML('beforeend', '<i data-action=hint></i>')")
    button(page, "hint").dispatch_event("click")
    expect(page.locator("#notice")).not_to_be_empty()
    expect(page.locator("#come-in[aria-busy]")).to_have_count(0)
    held["probe"].continue_()
    expect(page.locator("#seats .mine")).to_be_visible()


def test_a_sign_up_in_a_second_tab_leaves_the_first_working(page):
    page.goto("/")
    sign_up(page.context.new_page())
    press(button(page, "practice"))
    connected(page)


def test_a_change_of_language_keeps_what_was_typed_even_under_a_refusal(page):
    page.goto("/games/import/")
    page.locator("#record").fill("half a record")
    press(page.get_by_role("button", name="Shqip"))
    expect(page.locator("html")).to_have_attribute("lang", "sq")
    expect(page.locator("#record")).to_have_value("half a record")
    page.evaluate(WORKER, "sq")  # Chromium can lose a navigation while it swaps workers.
    press(button(page, "import"))
    expect(page.locator("#import-error")).to_be_visible()
    press(page.get_by_role("button", name="Italiano"))
    expect(page.locator("html")).to_have_attribute("lang", "it")
    expect(page.locator("#record")).to_have_value("half a record")


def test_a_long_toast_stays_longer(page):
    page.goto("/")
    page.evaluate("toasts.append(Object.assign(document.createElement('p'), {id: 'long'}))")
    page.evaluate("long.textContent = 'x'.repeat(250)")
    expect(page.locator("#long")).to_have_css("animation-delay", "27s")
