import re
import struct
from dataclasses import replace
from datetime import timedelta
from xml.etree import ElementTree

import pytest
from django.utils import timezone

from accounts.models import Player, User
from games.membership.deleting import delete_player
from games.play import policies
from games.play.models import Attendance, Ending, Game
from games.replays import picture
from games.replays.lettering import width_of, wrapped
from games.rules import replay
from tests.play.games import NOW, person
from tests.play.latecomers import changed_hands
from tests.profiles.pages import browser_of, member
from tests.replays.logs import NAMES, drawn, played, store

pytestmark = pytest.mark.django_db

RECORD = played(fixed=True, hands=1, teams=True)


@pytest.fixture(autouse=True)
def _nothing_kept():
    picture._kept.clear()
    yield
    picture._kept.clear()


@pytest.fixture
def drawings(monkeypatch):
    """Each SVG that was drawn. The answer is then that SVG, so that its words can be read."""
    found = []
    monkeypatch.setattr(picture, "_draw", lambda svg: found.append(svg) or svg.encode())
    return found


def address(game):
    return f"/games/{game.public_id}/result.png"


def cards(response):
    """The words of each side's card, from the left."""
    sides = ElementTree.fromstring(response.content).findall("{*}g")
    return [[text.text for text in side.findall(".//{*}text")] for side in sides]


def faces(response):
    return set(re.findall(r'<use href="#([\w-]+)"', response.text)) - {"laurel"}


def preview(client, game, query=""):
    page = client.get(f"/games/{game.public_id}/{query}")
    return dict(re.findall(r'property="og:(\w+)" content="([^"]*)"', page.text))


def game_of(player):
    Player.objects.filter(pk=player.pk).update(avatar="fox")
    game = store(RECORD)
    game.seats.filter(number=1).update(player=player, name="")
    return game


@pytest.mark.slow
def test_it_is_a_png_that_chat_apps_take_with_its_letters_and_figures_drawn(client):
    game = store(RECORD)
    response = client.get(address(game))
    assert response["Content-Type"] == "image/png"
    assert response.content[1:4] == b"PNG"
    assert struct.unpack(">II", response.content[16:24]) == (1200, 630)
    assert len(response.content) < 300_000
    # Without its font, a text is left out silently.
    blank = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40">{}</svg>'
    texts = (
        f'<text y="30" font-family="{font}">2</text>' for font in ("FiraGO", "Source Serif Pro")
    )
    assert len({picture._draw(blank.format(text)) for text in ("", *texts)}) == 3


@pytest.mark.parametrize("table", [{"teams": True}, {}, {"seats": 3}, {"seats": 2}], ids=str)
def test_each_side_has_its_names_and_score_and_the_winners_come_first(client, drawings, table):
    record = played(fixed=True, hands=1, **table)
    end = replay(record).game
    totals = {side: sum(end.scores[seat] for seat in side) for side in record.rules.sides}
    shown = cards(client.get(address(store(record))))
    assert [([word for word in card if word in NAMES], card[-1]) for card in shown] == [
        ([NAMES[seat] for seat in side], str(totals[side]))
        for side in sorted(totals, key=totals.get, reverse=True)
    ]
    assert ["Victory" in card for card in shown] == [True] + [False] * (len(shown) - 1)


def test_a_draw_has_no_victor_and_speaks_the_language_of_its_address(client, drawings):
    game = store(drawn())
    assert [card[0] for card in cards(client.get(address(game)))] == ["Draw", "Draw"]
    italian = client.get(f"{address(game)}?lang=it", headers={"Accept-Language": "sq"})
    assert [card[0] for card in cards(italian)] == ["Pareggio", "Pareggio"]
    assert preview(client, game, "?lang=it")["image"] == f"http://testserver{address(game)}?lang=it"
    assert preview(client, game, "?lang=xx")["image"].endswith("?lang=en")


def test_it_gives_the_address_that_the_viewer_uses(client, drawings, settings):
    settings.ALLOWED_HOSTS = ["one.example", "two.example"]
    game = store(RECORD)
    for host in ("one.example", "two.example:8000"):
        assert f">{host}<" in client.get(address(game), headers={"Host": host}).text


def test_bots_latecomers_and_stand_ins_are_marked(client, drawings):
    game = changed_hands(person(), person("Ben"))
    game.seats.filter(number=0).update(attendance=Attendance.GONE)
    response = client.get(address(game))
    words = "|".join(word for card in cards(response) for word in card)
    for told in ("Ana|A bot stood in", "Ben|Joined under way", "Bot Llokum|Bot · Medium"):
        assert told in words
    assert faces(response) == {"bot-llokum", "bot-cajnik"}


@pytest.mark.parametrize("policy", [policies.IMPORTED, policies.TRIAL, policies.PRIVATE])
def test_a_game_that_does_not_count_says_so(client, drawings, policy):
    response = client.get(address(store(RECORD, policy.kind)))
    assert (f"{policy.label}: not counted" in response.text) != policy.counted


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("<b>&amp;</b>", "<b>&amp;</b>"),
        ("Ελένη", "Ελένη"),
        ("محمد", "محمد"),
        ("李小龙", "Player 2"),
        ("A\x0bna", "Player 2"),
        (" ", "Player 2"),
    ],
)
def test_a_name_is_text_and_one_that_cannot_be_written_is_replaced(client, drawings, name, shown):
    game = store(RECORD)
    game.seats.filter(number=1).update(name=name)
    assert any(shown in card for card in cards(client.get(address(game))))


@pytest.mark.parametrize("name", ["Ana", "W" * 20, "Ж" * 40, "Rrëqebulli i Madh 99"])
def test_a_whole_name_fits_its_room(name):
    lines = wrapped(name, 36, 190)
    assert "".join(line.words for line in lines).replace(" ", "") == name.replace(" ", "")
    assert max(map(width_of, lines)) <= 190


@pytest.mark.parametrize("audience", ["followed", "nobody"])
def test_a_private_member_is_unnamed_at_once_and_even_to_herself(client, drawings, audience):
    her = member("Fshehura")
    game = game_of(her)
    before = client.get(address(game))
    assert ("Fshehura" in before.text, faces(before)) == (True, {"fox"})
    assert preview(client, game)["title"] == "Murlan: Ana, Fshehura, Drita, Ermal"
    User.objects.filter(pk=her.user_id).update(history_for=audience)
    for viewer in (client, browser_of(her)):
        after = viewer.get(address(game), headers={"If-None-Match": before["ETag"]})
        assert ("Fshehura" in after.text, ">F<" in after.text, faces(after)) == (
            False,
            False,
            set(),
        )
        assert ">Player 2<" in after.text
        assert preview(viewer, game)["title"] == "Murlan: Ana, Player 2, Drita, Ermal"
    assert "Fshehura" not in client.get(f"/games/{game.public_id}/").text.partition("</head>")[0]
    assert "Giocatore 2" in preview(client, game, "?lang=it")["title"]


def test_a_shared_link_opens_on_the_result_with_a_preview_in_the_senders_language(client):
    game = store(RECORD)
    assert "data-final" in client.get(f"/games/{game.public_id}/?result&lang=it").text
    told = preview(client, game, "?result&lang=it")
    assert (told["description"][:6], told["url"][-7:]) == ("Mano 1", "lang=it")


def test_a_new_name_and_a_deletion_show_at_once(client, drawings):
    her = member("Mira")
    game = game_of(her)
    assert ">Mira<" in client.get(address(game)).text
    Player.objects.filter(pk=her.pk).update(name="Lule")
    assert ">Lule<" in client.get(address(game)).text
    delete_player(her, NOW)
    response = client.get(address(game))
    assert (">Deleted player<" in response.text, faces(response)) == (True, set())


@pytest.mark.parametrize("why", ["closed", "damaged", "unrevealed", "running", "cut short"])
def test_a_game_without_a_result_has_no_picture_and_the_ordinary_preview(client, drawings, why):
    game = store(RECORD)
    changes = {
        "closed": {"ending": Ending.MODERATED},
        "unrevealed": {"reveal_at": timezone.now() + timedelta(days=1)},
        "running": {"ended_at": None, "ending": ""},
        "cut short": {"rules": game.rules | {"hands": 2}},
        "damaged": {"seq": game.seq + 1},
    }
    Game.objects.filter(pk=game.pk).update(**changes[why])
    assert client.get(address(game)).status_code == 404
    assert preview(client, game)["image"].endswith("img/preview.png")
    assert 'data-action="share"' not in client.get(f"/games/{game.public_id}/").text


def test_it_is_drawn_once_and_not_sent_again_to_whoever_has_it(client, drawings):
    game = store(RECORD)
    first, second = client.get(address(game)), browser_of(member("Mira")).get(address(game))
    assert (first.content, len(drawings)) == (second.content, 1)
    again = client.get(address(game), headers={"If-None-Match": first["ETag"]})
    assert (again.status_code, again["Cache-Control"]) == (304, "no-cache")


@pytest.mark.parametrize(("limit", "elsewhere"), [("BY_ADDRESS", 200), ("BY_SITE", 429)])
def test_only_drawing_is_limited(client, drawings, monkeypatch, limit, elsewhere):
    monkeypatch.setattr(picture, limit, replace(getattr(picture, limit), most=1))
    game = store(RECORD)

    def status(language, network="192.0.2.1"):
        return client.get(f"{address(game)}?lang={language}", REMOTE_ADDR=network).status_code

    assert [status("en"), status("sq"), status("en")] == [200, 429, 200]
    assert status("sq", "192.0.2.2") == elsewhere
