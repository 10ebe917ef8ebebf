"""All of the site, used from outside: every feature, page, static file, language and command."""

import json
import re
import subprocess
import time
from contextlib import closing
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urljoin, urlsplit

from bs4 import BeautifulSoup
from django.conf import settings
from django.core.management import get_commands
from django.urls import URLResolver, get_resolver, resolve, reverse

from games.rules import STANDARD
from tests.server import START_SECONDS, Server
from tests.visitor import Visitor

TOKEN = "tour" * 8
# Links lead to the rest, or they take no arguments.
PAGES_OF_THINGS = {
    *("room", "replay", "record", "result_picture", "review", "profile", "lesson_step"),
    *("daily_day", "daily_compare", "club", "club_notebook", "club_games", "club_people"),
    *("club_member", "club_games_csv", "tournament", "tournament_projector", "tournament_people"),
    *("moderation_room", "moderation_person"),
}


def take_the_tour(program, folder):
    """`program` is the `murlan` command, and `folder` is for its data."""
    options = {"program": program, "environment": {"MURLAN_METRICS_TOKEN": TOKEN}}
    with Server(folder / "data", **options) as server, closing(Visitor(server)) as ana:
        murlan = Commands(server)
        ana.post("/accounts/signup/", username="Ana", password1="cards and coffee")
        murlan("appoint_moderator", "Ana", "--admin")
        replay = play_against_experts(ana)
        review(ana, replay)
        take_a_lesson(ana)
        ana.post("/daily/play/")
        play_to_the_end(ana.connect())
        assert "data-points" in ana.get("/daily/").html
        club, tournament = play_in_a_club(ana), start_a_tournament(ana)
        imported = import_a_simulated_game(ana, murlan, folder)
        open_every_page(ana, [replay, f"{replay}review/", club, tournament, imported])
        fetch_every_static_file(server, murlan, folder / "data")
        assert "/accounts/password/reset/" in murlan("password_link", "Ana")
        murlan("backup", folder / "site.backup")
        record = ana.get(f"{replay}record.json").html
        assert server.stop() == 0
        assert not re.search("Traceback|ERROR", server.log), server.log

        murlan.server = ana.server = restored = Server(folder / "restored", **options)
        murlan("restore", folder / "site.backup")
        for command in ("migrate", "rebuild_ratings", "accept_new_key"):
            murlan(command)
        with restored:
            assert ana.get(f"{replay}record.json").html == record
            assert "Ana" in ana.get(f"{club}notebook/").html
    ours = {name for name, app in get_commands().items() if app.startswith(("games", "murlan"))}
    assert ours - murlan.used == {"serve", "runserver"}


class Commands:
    def __init__(self, server):
        self.server, self.used = server, set()

    def __call__(self, name, *arguments, given=""):
        self.used.add(name)
        result = subprocess.run(
            [*self.server.program, name, *map(str, arguments)],
            env=self.server.environment,
            input=given,
            capture_output=True,
            text=True,
            timeout=START_SECONDS,
            check=False,
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout


def reload_until(visitor, path, holds):
    deadline = time.monotonic() + START_SECONDS
    while not holds(visitor.get(path).html):
        assert time.monotonic() < deadline, visitor.html
        time.sleep(0.2)


def play_to_the_end(line):
    """Returns the address of its replay."""
    while line.status.get("phase") != "over":
        if line.my_turn:
            line.take_turn(STANDARD)
        else:
            line.until('id="status"')
    return "/games/{}/".format(re.findall(r'data-game="(\w+)"', "".join(line.frames))[-1])


def play_one_hand(host, bots):
    line = host.open_line()
    line.send("set", setting="bots", value=bots)
    line.send("set", setting="hands", value=1)
    line.send("start")
    return play_to_the_end(line)


def searches(server):
    metrics = server.get("/metrics", {"Authorization": f"Bearer {TOKEN}"}).read().decode()
    return set(re.findall(r'murlan_searches_total\{outcome="(\w+)"\}', metrics))


def play_against_experts(ana):
    replay = play_one_hand(ana.post("/rooms/", mode="solo"), "expert")
    # On a busy machine every search may be late, but a review waits for its own.
    assert searches(ana.server)
    assert ana.server.get(f"{replay}result.png").read()[1:4] == b"PNG"
    return replay


def review(ana, replay):
    ana.post(f"{replay}review/")
    reload_until(ana, f"{replay}review/", lambda page: "/review/progress/" not in page)
    assert searches(ana.server) & {"done", "failed"} == {"done"}


def take_a_lesson(ana):
    socket = BeautifulSoup(ana.get("/learn/").html, "html.parser").find(id="room")["ws-connect"]
    line = ana.open_socket(socket)
    line.until('id="status"')
    line.move("play", ["10H"])
    assert line.hand == ["5C"]


def play_in_a_club(ana):
    club = urlsplit(ana.post("/clubs/", name="Kafja").url).path
    replay = play_one_hand(ana.post(f"{club}sit/"), "medium")
    reload_until(ana, f"{club}games/", lambda page: replay in page)
    return club


def start_a_tournament(ana):
    """Of pairs, since a library's compiled code matches those."""
    path = urlsplit(ana.post("/tournaments/", name="Kupa", rounds=2, hands=1, pairs="on").url).path
    assert BeautifulSoup(ana.get(f"{path}projector/").html, "html.parser").select(".qr svg path")
    for name, partner in (("Besa", "Dren"), ("Ilir", "Mira")):
        page = Visitor(ana.server).post(f"{path}enter/", name=name).html
        Visitor(ana.server).post(re.search(rf"{path}partner/[\w-]+/", page)[0], name=partner)
    ana.post(f"{path}run/", start=1)
    reload_until(ana, path, lambda page: 'data-round="1"' in page)
    return path


def import_a_simulated_game(ana, murlan, folder):
    file = folder / "games.jsonl"
    murlan("simulate", "--games", 1, "--seed", 1, "--bots", "greedy,medium", "--records", file)
    assert json.loads(murlan("check_record", "--json", file))["finished"]
    record = json.loads(file.read_text())
    record["hands"] = [{**record["hands"][0], "moves": []}]
    assert json.loads(murlan("advise", "--bot", "expert", given=json.dumps(record)))["cards"]
    assert "medium" in murlan("arena", "--bot", "medium", "--hands", 4)
    replay = urlsplit(ana.post("/games/import/", record=file.read_text()).url).path
    trial = ana.post(f"{replay}try/", hand=1, move=0).connect()
    assert trial.hand
    return replay


def routes(resolver):
    for route in resolver.url_patterns:
        if not isinstance(route, URLResolver):
            yield route
        elif not route.namespace:
            yield from routes(route)


def links_on(visitor):
    """Those within the site."""
    for tag in BeautifulSoup(visitor.html, "html.parser").select("[href], [src]"):
        link = urljoin(visitor.url, tag.get("href", tag.get("src"))).split("#")[0]
        if link.startswith(visitor.server.url):
            yield link.removeprefix(visitor.server.url)


def is_page(visitor, address, *, may_refuse):
    try:
        return visitor.get(address).html.lstrip().lower().startswith("<!doctype html")
    except UnicodeDecodeError:  # A picture or an archive.
        return False
    except HTTPError as error:
        if may_refuse and error.code in (404, 405):  # It is for a form, or for a machine.
            return False
        error.add_note(address)
        raise


def open_every_page(ana, known):
    """One address of each route and all that it loads, and then each page in each language."""
    plain = [reverse(one.name) for one in routes(get_resolver()) if not one.pattern.regex.groups]
    addresses, opened, pages, files = [*known, *plain, "/admin/"], set(), [], set()
    for address in addresses:
        route = resolve(urlsplit(address).path)
        # The admin has dozens of lists, which share their view.
        if (kind := route.func.__name__ if route.namespace else route.url_name) in opened:
            continue
        opened.add(kind)
        if is_page(ana, address, may_refuse=address in plain):
            pages.append(address)
            links = list(links_on(ana))
            files.update(link for link in links if link.startswith("/static/"))
            addresses += (link for link in links if link not in files)
    assert PAGES_OF_THINGS - opened == set()
    assert any(re.search(r"\.[0-9a-f]{12}\.css", file) for file in files)
    for file in files:
        assert ana.server.get(file).read()
    headings = set()
    for language, _ in settings.LANGUAGES:
        ana.post("/language/", language=language)
        for address in pages:
            assert f'<html lang="{language}"' in ana.get(address).html, address
        headings.add(BeautifulSoup(ana.get("/rules/").html, "html.parser").h1.text)
    assert len(headings) == len(settings.LANGUAGES) == 4


def fetch_every_static_file(server, murlan, data):
    """Also those that only a script or a style sheet asks for."""
    murlan("collectstatic", "--noinput")
    (manifest,) = Path(data).rglob("staticfiles.json")
    for name in json.loads(manifest.read_text())["paths"].values():
        assert server.get(f"/static/{name}").status == 200
