from dataclasses import replace

from playwright.sync_api import expect

from games.reviews.models import Review
from tests.browser import positions
from tests.browser.table import button, press, seat_at, select
from tests.browser.test_accessibility import assert_accessible
from tests.server import Server
from tests.staging import database_of


def test_a_review_shows_its_progress_survives_a_kill_and_ends_in_a_report(
    new_page, visit, data_dir, django_db_blocker
):
    record, last_move = positions.first_where(
        lambda game, following: game.turn == 0 and following.winners and game.hand_number == 1,
        replace(positions.TEAMS, target=4),
    )
    with Server(data_dir) as site, database_of(site, django_db_blocker):
        page = new_page(base_url=site.url)
        seat_at(page, record, [visit(site) for _ in range(4)])
        select(page, positions.codes(last_move))
        press(button(page, "play"))
        page.goto(button(page, "replay").get_attribute("href") + "review/")
        press(button(page, "review"))
        expect(page.locator("progress")).to_be_visible()
        site.kill()
        assert Review.objects.get().finished_at is None
        site.start()
        expect(page.locator("#accuracy a")).to_have_count(4, timeout=90_000)
        review = Review.objects.get()
        assert review.judgements.count() == review.decisions
        expect(page.locator("#graphs svg")).to_have_count(1)
        assert_accessible(page)
