"""Every page as every kind of viewer, under each of a member's choices."""

import re
from datetime import timedelta

import pytest
from django.core.cache import cache
from django.urls import reverse
from django.utils import timezone

from accounts import online
from accounts.handles import handle_of
from games.play.models import Game
from games.ratings.models import MonthlyGain, Rating, Result, Tally
from games.rooms import api
from games.tournaments.models import Close, Entry, Tournament
from tests.guards.routes import Asker, Request, requests_to
from tests.guards.who_sees import ALLOWED, CHOICES, PAGES, SILENT, VIEWERS
from tests.guards.world import build, member, undone
from tests.ratings.tables import play, table
from tests.reviews.reviewed import blame_every_seat
from tests.rooms import buttons
from tests.tournaments.events import Event

pytestmark = [
    pytest.mark.django_db,
    pytest.mark.filterwarnings("ignore:StreamingHttpResponse"),
    pytest.mark.slow,
]

RATING, BOMBS = 1873, 4391
BOARD = re.compile(r'<table class="sheet">.*?data-place.*?</table>', re.DOTALL)


@pytest.fixture(scope="module")
def world(django_db_setup, django_db_blocker):
    cache.clear()
    with django_db_blocker.unblock(), undone():
        world = build()
        _give_her_a_past(world)
        _give_her_a_podium(world)
        _give_her_company(world)
        yield world


def _give_her_a_past(world):
    world.herself, world.mate = member("Fshehura"), member("Shoku")
    her, mate = world.herself.player, world.mate.player
    # The guards' requests name the culprit and the ended game, so they now ask about her.
    world.culprit = world.herself
    games = []
    for opener in (buttons.quick_play, buttons.create_room):
        code = table(her, member(f"Rival{len(games)}").player, mate, opener=opener, target=3)
        games.append(Game.objects.get(pk=play(code).id))
        for seat in games[-1].seats.exclude(player=None):
            api.unseat(code, seat.player_id, timezone.now())
    world.ended, world.private = games
    blame_every_seat(world.ended)
    world.live = table(her)
    mate.pairings.filter(other=her).update(wins_together=1, public_wins=1)
    Rating.objects.filter(player=her).update(mu=RATING, listed=True)
    Result.objects.filter(player=her).exclude(rating=None).update(rating=RATING)
    Tally.objects.filter(player=her).update(bombs=BOMBS)
    MonthlyGain.objects.filter(player=her).update(listed=True, month=timezone.now().replace(day=1))


def _give_her_a_podium(world):
    world.won = won = Event([world.herself.player], name="Kupa e Vjeshtës").row
    Entry.objects.filter(tournament=won).update(place=1)
    Tournament.objects.filter(pk=won.pk).update(ended_at=timezone.now(), ending=Close.PLAYED)


def _give_her_company(world):
    world.visitor, world.member = world.anonymous, world.spectator
    for role in ("followed", "follower", "blocked"):
        setattr(world, role, member(role.title()))
    for one in (world.followed, world.blocked):
        world.herself.submit("follow", one.player.name)
    for one in (world.follower, world.blocked):
        one.submit("follow", world.herself.player.name)
    world.herself.submit("avoid", handle_of(world.blocked.player.pk), distance="block")
    online.renew([world.herself.player.pk], timezone.now() + timedelta(hours=1))


def _pages(world):
    """By row: the request, and how to ask it."""
    her, mate = (reverse("profile", args=[one.player.name]) for one in (world.herself, world.mate))
    htmx = {"headers": {"HX-Request": "true"}}
    others = {
        "room:hers": (reverse("room", args=[world.live]), {}),
        "review:hers": (reverse("review", args=[world.ended.public_id]), {}),
        "account_download:post": (reverse("account_download"), {"method": "POST"}),
        "profile:filtered": (f"{her}?mode=teams&with=Shoku", htmx),
        "profile:more": (f"{her}?pages=2&more=999999", htmx),
        "profile:mate": (mate, {}),
        "profile:mate_with_her": (f"{mate}?with=Fshehura", htmx),
        "leaderboard:month": (reverse("leaderboard") + "?period=month", {}),
    }
    routes = {request.row: (request, {}) for request in requests_to(world)}
    return routes | {row: (Request(row, path, {}), how) for row, (path, how) in others.items()}


def _told(world, body):
    board, rest = "".join(BOARD.findall(body)), BOARD.sub("", body)
    partners = "".join(re.findall(r'id="partners".*?</section>', body, re.DOTALL))
    found = {
        "g": world.ended.public_id in body,
        "p": world.private.public_id in body,
        "r": re.search(rf"(?<![\w.]){RATING}\b", rest),
        "f": re.search(rf"(?<![\w.]){BOMBS}\b", rest),
        "b": "Fshehura" in partners,
        "l": "Fshehura" in board,
        "o": world.live in body,
        "t": world.won.name in body,
    }
    return {letter for letter, shown in found.items() if shown}


def _expected(row, viewer, choice):
    cell = PAGES[row][viewer].strip("-") if row in PAGES else ""
    return {mark.lower() for mark in cell if mark.isupper() or mark in ALLOWED[choice][viewer]}


def test_every_route_has_its_place_in_the_table(world):
    assert sorted([*PAGES, *SILENT]) == sorted(_pages(world))


@pytest.mark.parametrize("choice", CHOICES)
def test_each_viewer_is_told_what_the_table_says_and_no_more(world, choice):
    if CHOICES[choice]:
        world.herself.submit("privacy_choices", **CHOICES[choice])
    asker, wrong = Asker(world), []
    for row, (request, how) in _pages(world).items():
        # A silent page could only betray her where she hides everything.
        for viewer in VIEWERS if row in PAGES or choice == "nobody" else ():
            told = _told(world, asker.ask(request, viewer, **how).body)
            expected = _expected(row, viewer, choice)
            if viewer == "herself":
                expected |= told & {"o"}  # Any page may call her back to her table.
            if told != expected:
                wrong.append(f"{row} tells {viewer} {sorted(told)}, not {sorted(expected)}")
    assert not wrong, "\n".join(wrong)


def test_a_podium_tells_others_neither_its_code_nor_the_name_of_a_clubs_tournament(world):
    def told(secret):
        asker, (profile, _) = Asker(world), _pages(world)["profile"]
        return [viewer for viewer in VIEWERS if secret in asker.ask(profile, viewer).body]

    assert told(world.won.code) == ["herself"]
    world.club.members.create(player=world.herself.player)
    Tournament.objects.filter(pk=world.won.pk).update(club=world.club)
    assert told(world.won.name) == ["herself"]


def test_a_block_changes_no_page_of_the_blocked_but_their_list_of_friends_at_tables(world):
    def pages():
        asker, asked = Asker(world), _pages(world)
        bodies = {row: asker.ask(asked[row][0], "blocked", **asked[row][1]).body for row in PAGES}
        # Tokens, offers and times differ from one request to the next.
        varying = r'(value|data-commitment|content)="[^"]{32,}"'
        return {row: re.sub(varying, "", body) for row, body in bodies.items()}

    blocked = pages()
    world.herself.submit("avoid", handle_of(world.blocked.player.pk), distance="none")
    assert [row for row, body in pages().items() if body != blocked[row]] == ["home"]
