from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone
from playwright.sync_api import expect, sync_playwright

from games.play.models import Game
from tests.browser.chromium import MISSING, PHONE, find_chromium, launch
from tests.browser.network import Network
from tests.browser.table import code_of, seat_at
from tests.staging import database_of

expect.set_options(timeout=15_000)


@pytest.fixture(scope="package")
def browser():
    if not find_chromium():
        pytest.skip(MISSING)
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def new_page(browser, server):
    """Opens a browser of its own, a phone by default. A script error fails the test."""
    contexts, errors = [], []

    def note(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def open_page(screen=PHONE, **options):
        options = {"base_url": server.url, "locale": "en-GB", "reduced_motion": "reduce"} | options
        contexts.append(browser.new_context(**screen, **options))
        contexts[-1].on("weberror", lambda error: errors.append(error.error.stack))
        contexts[-1].on("console", note)
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def network(server):
    with Network(server.port) as relay:
        yield relay


@pytest.fixture
def staged(server, visit, django_db_blocker):
    """Seats a page in seat 0 of a game in a chosen position, with people in the other seats."""

    def stage(page, record, **options):
        with database_of(server, django_db_blocker):
            return seat_at(page, record, [visit() for _ in range(4)], **options)

    return stage


@pytest.fixture
def run_out_the_clock(server, django_db_blocker):
    """Leaves the seat to move at a page's table only so many seconds."""

    def run_out(page, seconds=0):
        with database_of(server, django_db_blocker):
            Game.objects.filter(room__code=code_of(page)).update(
                deadline=timezone.now() + timedelta(seconds=seconds), revision=F("revision") + 1
            )

    return run_out
