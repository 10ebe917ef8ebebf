"""Every page, log-in and download of a site that scripts/scratch has filled, and their cost."""

import re
from collections.abc import Callable, Iterator
from copy import deepcopy
from datetime import timedelta
from typing import NamedTuple

from asgiref.sync import async_to_sync
from django.core.cache import caches
from django.http import StreamingHttpResponse
from django.test import Client
from django.utils import timezone

from accounts.models import Player
from accounts.players import remember_guest
from games.clubs.models import Club
from games.daily import days
from games.moderation import roles
from games.moderation.audit import Warrant
from games.ratings.models import MonthlyGain, Rating
from games.ratings.settling import month_of
from tests.guards import world as worlds
from tests.guards.routes import requests_to
from tests.guards.who_may import ROUTES
from tests.play.games import person
from tests.profiles.pages import member
from tests.ratings.tables import play, table

FIRST_BYTES = 1024
ADMIN_PAGE = re.compile(r"/admin/(\w+/){0,2}(.+/(change|history)/)?")
"""Its other routes refuse, or lead to these."""
METRICS_TOKEN = "of this benchmark"


class Case(NamedTuple):
    client: Client
    path: str
    form: dict[str, str] | None = None
    """To post."""
    status: int | None = 200
    """None: any but an error of the server's."""


def browser(player: Player | None, **headers: str) -> Client:
    client = Client(**headers)
    if player and player.user:
        client.force_login(player.user)
    elif player:
        session = client.session
        remember_guest(session, player)
        session.save()
    return client


def cases() -> dict[str, Case]:
    """The guards' world is set on top of the games, and the two busiest players are in it."""
    club = Club.objects.earliest("pk")
    world = worlds.build(Player.objects.order_by("pk")[:2])
    worlds.begin(world)
    busiest, rival = world.player.player, world.culprit.player
    roles.appoint(Warrant(None, "To be measured", timezone.now()), busiest.user)
    return (
        dict(every_route(world, club))
        | lists(busiest, rival, world.admin.player)
        | log_ins(busiest)
    )


def every_route(world: object, club: Club) -> Iterator[tuple[str, Case]]:
    """As the busiest player, a stranger and an admin, wherever they are shown something."""
    for row, path, _ in requests_to(world):
        shown = [role for role, may in ROUTES[row].items() if "G" in may]
        is_button = not shown and "P" in ROUTES[row].values()
        if is_button or (row == "admin" and not ADMIN_PAGE.fullmatch(path)):
            continue
        wanted = ("player", "admin") if row.startswith("moderation") else ("player", "anonymous")
        askers = [role for role in wanted if role in shown or row.startswith("moderation")]
        name = re.sub(r"/[^/]*\d[^/]*/", "/…/", path) if row == "admin" else row
        for role in askers or shown[:1] or ["player"]:
            status = 200 if role in shown and row not in ("admin", "health") else None  # No clock.
            # The club with a long notebook has only its own pages, and no second member to act on.
            own = role == "player" and row.startswith("club") and row != "club_member"
            address = path.replace(world.club.public_id, club.public_id) if own else path
            yield f"{name}, {role}", Case(worlds.person(world, role).client, address, None, status)


def lists(busiest: Player, rival: Player, admin: Player) -> dict[str, Case]:
    """With filters and far down, and the leaderboards as their last players see them."""
    rare = busiest.pairings.order_by("met_at")[0].other
    history = busiest.results.order_by("settlement").values_list("settlement", flat=True)
    members = {"teams": True, "player__user__isnull": False}
    lowest = Rating.objects.filter(**members).order_by("-provisional", "mu")[0].player
    month = MonthlyGain.objects.filter(**members, month=month_of(timezone.now()))
    last = month.order_by("gain").first()
    loser = last.player if last else lowest  # The month may have only just begun.
    page, visitor = f"/players/{busiest.name}/", browser(rival, HTTP_HX_REQUEST="true")
    staff, scraper = browser(admin), browser(None, HTTP_AUTHORIZATION=f"Bearer {METRICS_TOKEN}")
    long_ago = days.day_at(timezone.now()) - timedelta(days=300)
    return {
        "Profile, own": Case(browser(busiest), page),
        "History, first page": Case(visitor, page),
        "History, old page": Case(visitor, f"{page}?before={history[60]}"),
        "History, by mode": Case(visitor, f"{page}?mode=solo"),
        "History, by result": Case(visitor, f"{page}?result=won"),
        "History, by mode and result": Case(visitor, f"{page}?mode=teams&result=lost"),
        "History, no match": Case(visitor, f"{page}?mode=teams&result=unfinished"),
        "History, with a busy mate": Case(visitor, f"{page}?with={rival.name}"),
        "History, with a rare mate": Case(visitor, f"{page}?with={rare.name}"),
        "History, busy mate, no match": Case(
            visitor, f"{page}?with={rival.name}&result=unfinished"
        ),
        "Leaderboard, last place": Case(browser(lowest), "/leaderboard/"),
        "Leaderboard, month, last place": Case(browser(loser), "/leaderboard/?period=month"),
        "Daily deal, long ago": Case(browser(busiest), f"/daily/{long_ago}/"),
        "Moderation, search for a name": Case(staff, "/moderation/search/?q=Bora"),
        "Moderation, log, old page": Case(staff, "/moderation/log/?page=10"),
        "Admin, a game by its id": Case(staff, f"/admin/play/game/?q={'a' * 12}"),
        "Admin, a player's results": Case(staff, f"/admin/ratings/result/?player={busiest.pk}"),
        "Admin, moves, old page": Case(staff, "/admin/play/move/?p=10"),
        "Metrics": Case(scraper, "/metrics"),
        "Download all my data": Case(browser(busiest), "/accounts/settings/data/", {}),
    }


def log_ins(busiest: Player) -> dict[str, Case]:
    guest, mate = person(), member("Mate")
    for _ in range(5):
        play(table(guest, mate, target=3))
    form, page = {"login": busiest.name, "password": worlds.PASSWORD}, "/accounts/login/"
    return {
        "Log-in": Case(browser(None), page, form, 302),
        "Log-in, as a guest with five games": Case(browser(guest), page, form, 302),
    }


async def beginning_of(response: StreamingHttpResponse) -> None:
    read = 0
    async for piece in response:
        if (read := read + len(piece)) >= FIRST_BYTES:
            return


def cost_of(case: Case, meter: Callable[[], float]) -> float:
    """How far the meter moves. Whatever the visit changes is undone."""
    client, cookies = case.client, deepcopy(case.client.cookies)
    caches["default"].clear()  # Of the counts that limit downloads and log-ins.
    with worlds.undone():
        began = meter()
        response = client.get(case.path) if case.form is None else client.post(case.path, case.form)
        if response.streaming:
            async_to_sync(beginning_of)(response)
        spent = meter() - began
    client.cookies = cookies
    assert case.status in (None, response.status_code), (case.path, response.status_code)
    return spent
