import re

from playwright.sync_api import expect

from tests.browser.table import button, connected, play_until, press, read, scores
from tests.engines import installed
from tests.nginx import Nginx
from tests.server import Server

TOKEN = "a-token-for-prometheus-alone"


def test_a_game_over_tls_through_the_shipped_proxy_outlasts_a_restart(new_page, data_dir):
    nginx = installed(Nginx)
    settings = {"MURLAN_PUBLIC_URL": nginx.url, "MURLAN_METRICS_TOKEN": TOKEN}
    site = Server(data_dir, environment=settings)
    nginx.upstream_port = site.port
    with nginx, site:
        page = new_page(base_url=nginx.url, ignore_https_errors=True)
        assert "max-age" in page.goto("/").headers["strict-transport-security"]
        press(button(page, "create-room"))
        connected(page)
        assert page.locator("#invite-link").input_value() == page.url
        cookies = {cookie["name"]: cookie["secure"] for cookie in page.context.cookies()}
        assert cookies["sessionid"]
        assert all(cookies.values())
        page.locator("#settings summary").click()
        page.locator("#set-target-7").check()
        page.locator("#set-clock-0").check()
        press(button(page, "start"))

        before = play_until(page, lambda table: table["seq"] > 8)
        assert site.stop() == 0
        expect(page.locator("#offline")).to_be_visible()
        site.start()
        connected(page)
        assert (read(page)["seq"], read(page)["hand"]) == (before["seq"], before["hand"])
        play_until(page, lambda table: table["phase"] == "over")
        assert sum(scores(page)) >= 12

        bearer = {"Authorization": f"Bearer {TOKEN}"}
        metrics = site.get("/metrics", bearer).read().decode()
        assert "\nmurlan_sockets 1.0\n" in metrics
        assert float(re.search(r"^murlan_move_seconds_count (.+)", metrics, re.MULTILINE)[1]) > 0
        page.set_extra_http_headers(bearer)
        assert page.goto("/metrics").status == 404
    assert not re.search("WARNING|ERROR", site.log), site.log


def test_while_the_site_is_away_the_proxy_shows_a_page_that_comes_back_by_itself(
    new_page, data_dir
):
    nginx = installed(Nginx)
    site = Server(data_dir, environment={"MURLAN_PUBLIC_URL": nginx.url})
    nginx.upstream_port = site.port
    options = {"base_url": nginx.url, "ignore_https_errors": True, "service_workers": "block"}
    newcomer, sender = new_page(**options), new_page(**options)
    with nginx:
        with site:
            sender.goto("/")
        assert newcomer.goto("/rules/#exchange").status == 502
        sender.evaluate("document.querySelector('[data-action=create-room]').form.submit()")
        for page in (newcomer, sender):
            expect(page.get_by_text("Back in a moment.")).to_be_visible()
            expect(page.get_by_text("Faqja provon vetë përsëri.")).to_be_visible()
        with site:
            expect(newcomer.locator(".masthead")).to_be_visible()
            assert newcomer.url == f"{nginx.url}/rules/#exchange"
            expect(button(sender, "create-room")).to_be_visible()
