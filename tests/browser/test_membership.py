from playwright.sync_api import expect

from tests.browser import positions
from tests.browser.table import button, code_of, connected, press, select
from tests.server import Server
from tests.staging import database_of, game_in, write_log
from tests.upgrades.release import sql

PASSWORD = "kafe me qumësht"


def sign_up(page, name):
    page.locator("[name=username]").fill(name)
    page.locator("[name=password1]").fill(PASSWORD)
    page.get_by_role("button", name="Sign up").tap()


def win(page):
    """Skip to the last move of this page's game, and make it."""
    page.wait_for_selector("#status")
    record, last_move = positions.before_the_winning_move()
    write_log(game_in(code_of(page)), record)
    page.reload()
    connected(page)
    select(page, positions.codes(last_move))
    press(button(page, "play"))
    expect(page.locator("#standings h2")).to_have_text("You win!")


def test_from_guest_to_leaderboard_to_a_deleted_account(new_page, data_dir, django_db_blocker):
    # At this pace the bots keep still, and quick play waits for the second person.
    with Server(data_dir, pace="100") as site, database_of(site, django_db_blocker):
        zana, rival = new_page(base_url=site.url), new_page(base_url=site.url)
        zana.goto("/")
        press(button(zana, "practice"))
        win(zana)
        first_replay = button(zana, "replay").get_attribute("href")
        press(button(zana, "sign-up"))
        sign_up(zana, "Zanë")
        zana.get_by_role("link", name="Zanë").tap()
        expect(zana.locator('#history [data-action="replay"]')).to_have_attribute(
            "href", first_replay
        )

        rival.goto("/accounts/signup/")
        sign_up(rival, "Ilir")
        zana.goto("/")
        for page in (zana, rival):
            press(button(page, "quick-play"))
            connected(page)
        assert code_of(zana) == code_of(rival)
        press(button(rival, "start"))
        expect(zana.locator("#stakes")).to_have_text("rated")
        win(zana)
        gain = int(zana.locator("#new-rating").get_attribute("data-change"))
        assert int(rival.locator("#new-rating").get_attribute("data-change")) < 0 < gain

        zana.goto("/")
        zana.get_by_role("link", name="Leaderboard").tap()
        expect(zana.locator("main")).to_contain_text("Members faced: 1 of 5")
        sql(site.data_dir / "murlan.sqlite3", "UPDATE ratings_rating SET rivals = 5, listed = 1")
        zana.reload()
        expect(zana.locator("#own-place")).to_contain_text(str(1500 + gain))

        zana.goto("/accounts/settings/delete/")
        zana.locator("[name=password]").fill(PASSWORD)
        zana.get_by_role("button", name="Delete my account").tap()
        expect(zana.get_by_role("link", name="Log in")).to_be_visible()

        rival.goto("/leaderboard/")
        expect(rival.locator("main")).to_contain_text("Ilir")
        expect(rival.locator("main")).not_to_contain_text("Zanë")
        rival.goto("/players/Ilir/")
        rival.locator('#history [data-action="replay"]').tap()
        press(rival.locator('[data-step="last"]'))
        expect(rival.locator("#standings .won").first).to_contain_text("Deleted player")
        assert "Zanë" not in rival.content()
