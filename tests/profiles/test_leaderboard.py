import re
from datetime import date

from django.utils import timezone

from games.profiles import boards
from games.ratings.models import MonthlyGain, Rating
from games.ratings.settling import month_of
from tests.profiles.pages import html_of, member, words


def rated(name, mu, **columns):
    columns = {"teams": True, "provisional": False, "games": 12} | columns
    return Rating.objects.create(player=member(name), mu=mu, sigma=1, **columns).player


def gained(name, gain, **columns):
    columns = {"teams": True, "month": month_of(timezone.now()), "games": 3} | columns
    return MonthlyGain.objects.create(player=member(name), gain=gain, **columns).player


def lines(viewer=None, **query):
    html = html_of("/leaderboard/", viewer, **query)
    rows = [words(row).split() for row in re.findall(r"<tr.*?</tr>", html, re.DOTALL)[1:]]
    return [f"{place} {name} {figure}" for place, _, name, _, figure in rows]


def test_provisional_players_come_after_established_ones_and_unlisted_ones_never():
    rated("Ana", 1900, provisional=True), rated("Besa", 1400), rated("Dori", 1600)
    rated("Gone", 2000, listed=False), rated("Solo", 1700, teams=False)
    assert lines() == ["1 Dori 1600", "2 Besa 1400", "3 Ana 1900?"]
    assert lines(mode="solo") == ["1 Solo 1700"]


def test_your_own_place_is_shown_once_in_the_top_or_below_it(monkeypatch):
    monkeypatch.setattr(boards, "TOP", 1)
    rated("Gone", 2000, listed=False)
    ana, besa, dori = rated("Ana", 1600), rated("Besa", 1500), rated("Dori", 1500)
    new = rated("Era", 1900, provisional=True)
    assert lines(ana) == ["1 Ana 1600"]
    assert [lines(player)[1:] for player in (besa, dori, new)] == [
        ["2 Besa 1500"],
        ["3 Dori 1500"],
        ["4 Era 1900?"],
    ]


def test_the_month_is_ranked_by_its_own_gains(monkeypatch):
    monkeypatch.setattr(boards, "TOP", 2)
    gained("Old", 500, month=date(2020, 1, 1)), gained("Gone", 400, listed=False)
    gained("Ana", -0.2), gained("Besa", 31), gained("Dori", -8), gained("Solo", 90, teams=False)
    assert lines(gained("Era", -8), period="month") == ["1 Besa +31", "2 Ana 0", "4 Era −8"]


def test_an_empty_board_invites_whatever_is_asked_for():
    assert "First place is free." in html_of("/leaderboard/", mode="?", period="\0")
