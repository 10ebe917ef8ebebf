"""Strangers come to one table, though its game has begun."""

from django.db.models import F
from playwright.sync_api import expect

from games.play.models import Game
from tests.browser.table import button, card, code_of, connected, press, read
from tests.ratings.tables import play
from tests.staging import database_of


def press_play(page):
    page.goto("/")
    press(button(page, "quick-play"))
    page.wait_for_selector("#hand [data-card]")
    connected(page)


def test_a_latecomer_keeps_the_bots_cards_by_touching_them_or_waits_for_the_next_deal(new_page):
    first, second, third = new_page(), new_page(), new_page()
    press_play(first)
    press_play(second)
    assert second.url == first.url
    expect(first.locator("#chat-toast")).to_contain_text("takes over from Bot")
    expect(second.locator("#newcomer")).to_contain_text("never counts as your loss")
    press(card(second, read(second)["hand"][-1]))
    expect(second.locator("#newcomer")).to_be_hidden()

    press_play(third)
    press(button(third, "sit-out"))
    expect(second.locator('[data-absence="waiting"]')).to_be_visible()
    third.reload()
    connected(third)
    expect(third.locator("#away")).to_contain_text("next deal")
    press(button(third, "return"))
    expect(second.locator('[data-absence="waiting"]')).to_have_count(0)


def test_a_lone_rematch_follows_to_the_table_of_someone_else(new_page, server, django_db_blocker):
    lone, other = new_page(), new_page()
    press_play(lone)
    with database_of(server, django_db_blocker):
        own = Game.objects.filter(room__code=code_of(lone))
        own.update(rules={"teams": True, "hands": 1}, revision=F("revision") + 1)
        play(code_of(lone))
    press_play(other)
    press(button(lone, "rematch"))
    expect(lone).to_have_url(other.url)
    expect(lone.locator("#toasts")).to_contain_text("have become one")
    expect(lone.locator("#newcomer")).to_be_visible()
