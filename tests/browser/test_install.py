"""The manifest and the offline page. A stopped server stands for a lost network."""

import pytest
from playwright.sync_api import expect

from tests.browser.table import button, connected, press
from tests.server import Server

WORKER = """async (language) => {
  for (;;) {
    const { active } = await navigator.serviceWorker.ready;
    if (active.state === "activated" && active.scriptURL.endsWith(language)) return;
    if (performance.now() > 30000) throw new Error("No worker for " + language);
    await new Promise(requestAnimationFrame);
  }
}"""
STYLED = """() => [...document.querySelectorAll("[rel=stylesheet]")]
  .every((link) => link.sheet?.cssRules.length)"""
KEPT = """async () => {
  const kept = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
  const requests = await Promise.all(kept.map((cache) => cache.keys()));
  return requests.flat().map((request) => new URL(request.url).pathname);
}"""


@pytest.fixture
def own_server(data_dir):
    with Server(data_dir) as running:
        yield running


def test_chromium_accepts_the_manifest_and_its_icons_exist(page, server):
    page.goto("/")
    found = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert found["errors"] == []
    manifest = page.request.get(found["url"]).json()
    assert (manifest["start_url"], manifest["display"]) == ("/", "standalone")
    for icon, size in zip(manifest["icons"], (192, 512), strict=True):
        with server.get(icon["src"]) as picture:
            assert int.from_bytes(picture.read()[16:20]) == size  # A PNG's width.


def test_a_failed_navigation_shows_a_styled_translated_page_that_recovers(new_page, own_server):
    page = new_page(base_url=own_server.url)
    page.goto("/")
    page.evaluate(WORKER, "en")
    press(page.get_by_role("button", name="Shqip"))
    expect(button(page, "quick-play")).to_have_text("Luaj")
    page.evaluate(WORKER, "sq")
    own_server.stop()
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")

    press(button(page, "practice"))
    expect(page.locator("#failure")).to_be_visible()
    page.goto("/rules/")
    expect(page.locator("h1")).to_have_text("S’ka lidhje")
    expect(page.locator("body")).to_have_css("background-color", "rgb(245, 236, 220)")
    assert page.locator("main img").evaluate("(logo) => logo.naturalWidth") > 0
    assert page.evaluate(STYLED)
    expect(page.locator("html")).to_have_attribute("data-theme", "auto")

    own_server.start()
    expect(page.locator("h1")).to_have_text("Si luhet")


def test_the_worker_keeps_no_page_and_hides_no_error(page):
    page.goto("/")
    page.evaluate(WORKER, "en")
    press(button(page, "practice"))
    connected(page)
    assert page.goto("/no/such/page").status == 404
    assert {path.split("/")[1] for path in page.evaluate(KEPT)} == {"static"}


def test_the_site_works_where_there_are_no_service_workers(page):
    # As over plain HTTP on a LAN; loopback always counts as secure.
    page.add_init_script("delete Navigator.prototype.serviceWorker")
    page.goto("/")
    press(button(page, "practice"))
    connected(page)


def test_being_installable_costs_a_cold_start_about_two_kilobytes(page, server):
    page.goto("/")
    with server.get("/service-worker.js?lang=sq", {"Accept-Encoding": "gzip"}) as response:
        assert len(response.read()) + len(bytes(response.headers)) < 2000
    # The worker's copies come from the browser's cache only if this page has loaded them.
    page.evaluate(WORKER, "en")
    assert [path for path in page.evaluate(KEPT) if path not in page.content()] == []
