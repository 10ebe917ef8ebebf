import re
from datetime import datetime
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from accounts.models import Player
from games.profiles.history import PAGE
from games.ratings.models import Rating
from tests.browser.table import press
from tests.profiles.pages import ended, member
from tests.staging import database_of


@pytest.mark.parametrize(
    ("zone", "locale", "utc", "day", "month_began"),
    [
        ("Europe/Tirane", "sq", "2025-12-31 23:36Z", "1 jan 2026", ", 0[12]:00"),
        ("America/St_Johns", "it", "2026-01-01 02:36Z", "31 dic 2025", ", 2[01]:30"),
    ],
)
def test_dates_are_the_readers_own_from_the_first_page_on(
    new_page, server, django_db_blocker, zone, locale, utc, day, month_began
):
    when = datetime.fromisoformat(utc)
    with database_of(server, django_db_blocker):
        player = member(f"Ana{uuid4().hex[:8]}")
        for game in range(PAGE + 1):
            ended(player, ended_at=when, rating=1500 + game, change=1, hands=1)
        Rating.objects.create(player=player, teams=True, mu=1520, sigma=1)
        Player.objects.filter(pk=player.pk).update(created_at=when)
    page = new_page(timezone_id=zone, locale=locale)

    page.goto(f"/players/{player.name}/")
    expect(page.locator("time").first).to_have_text(day[-4:])
    expect(page.locator(".chart-days time")).to_have_text([day, day])
    press(page.locator(".older a"))
    expect(page.locator(".game time")).to_have_text([day] * (PAGE + 1))

    page.goto("/leaderboard/?period=month")
    expect(page.locator("time")).to_have_text(re.compile(f"{month_began}$"))
