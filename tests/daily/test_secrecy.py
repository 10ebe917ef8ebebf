"""Until the day is over, only those who have finished are shown its cards."""

import json

import pytest
from django.db import transaction
from django.urls import reverse

from games.daily.attempts import room_of
from games.daily.models import Attempt
from games.moderation import roles
from games.moderation.audit import Warrant
from games.play.models import Ending
from games.reviews import puzzles
from games.reviews.models import Judgement
from games.rooms import api
from games.rooms.snapshots import find_room
from tests.daily.deals import DAY, MIDNIGHT, NOON, SECRET, at, begin, finish, play, scored
from tests.play.games import person
from tests.profiles.pages import browser_of, html_of, member
from tests.reviews.reviewed import blame_every_seat

pytestmark = [pytest.mark.django_db, pytest.mark.filterwarnings("ignore:StreamingHttpResponse")]

DOORS = ("", "record.json", "result.png", "review/", "review/progress/", "review/puzzles/")


def open_doors(game, viewer):
    browser, mistake = browser_of(viewer), Judgement.objects.filter(review__game=game).first()
    found = {door for door in DOORS if browser.get(f"/games/{game}/{door}").status_code == 200}
    key = puzzles.key_of(game.public_id, mistake.hand, mistake.move)
    found |= {"puzzle's socket"} if puzzles.find(key, viewer and viewer.pk) else set()
    with transaction.atomic():
        tried = browser.post(f"/games/{game}/try/", {"hand": 1, "move": 0})
        transaction.set_rollback(True)
    return found | ({"try"} if tried.status_code == 302 else set())


@pytest.mark.slow
def test_every_door_opens_to_finishers_and_at_midnight_to_all():
    own, finisher, playing, quitter, yesterdays = (person() for _ in range(5))
    game = finish(own).game
    blame_every_seat(game)
    scored(finisher, 3)
    begin(playing)
    api.leave_for_good(room_of(begin(quitter)).code, quitter, NOON)
    earlier = scored(yesterdays, 3, DAY.replace(day=9)).game
    earlier.secret = "another day's"
    earlier.save()
    every = {*DOORS, "puzzle's socket"}
    assert open_doors(game, own) == open_doors(game, finisher) == every
    assert 'data-action="try-it"' not in html_of(f"/games/{game}/", own)
    for viewer in (None, member("Ana"), playing, quitter, yesterdays):
        assert open_doors(game, viewer) == set()
    with at(MIDNIGHT):
        assert open_doors(game, None) == every | {"try"}


def test_a_closed_replay_names_no_card_and_leads_to_the_deal(client):
    begin(person())
    bots = Attempt.objects.get(player=None).game
    page = client.get(f"/games/{bots}/")
    assert (page.status_code, "data-card" in page.text, "result.png" in page.text) == (404, 0, 0)
    assert client.get(f"/daily/game/{bots}/").headers["Location"] == "/daily/"
    assert f'href="/daily/game/{bots}/"' in page.text
    assert "This replay opens later." in client.get(f"/games/{bots}/review/").text
    assert client.get(f"/daily/game/{bots}/", headers={"HX-Request": "true"}).status_code == 204


def test_an_imported_copy_stays_closed_until_the_day_is_over(client):
    done = finish(person())
    record = browser_of(done.player).get(f"/games/{done.game}/record.json").text

    def imported():
        return client.post("/games/import/", {"record": record}).url

    copy = imported()
    assert "This replay opens later." in client.get(copy).text
    assert client.get(f"{copy}record.json").status_code == 404
    with at(MIDNIGHT):
        assert [client.get(one).status_code for one in (copy, imported())] == [200, 200]


def test_the_table_exists_only_for_its_player_and_shows_nothing_once_closed(client):
    ana, finisher = person(), person()
    room = room_of(begin(ana))
    scored(finisher, 3)
    assert 'data-card="' in html_of(room.get_absolute_url(), ana)
    for viewer in (None, finisher):
        assert browser_of(viewer).get(room.get_absolute_url()).status_code == 404
        assert find_room(room.code, None, viewer and viewer.pk) is None  # As a socket asks.
    api.close(room.code, Ending.IDLE, NOON)
    assert "data-card" not in client.get(room.get_absolute_url()).text


def test_the_table_offers_no_hint_and_takes_no_seed():
    page = html_of(room_of(begin(ana := person())).get_absolute_url(), ana)
    assert 'data-action="pass"' in page
    assert 'data-action="hint"' not in page
    assert "data-commitment" not in page


def test_a_download_has_todays_game_only_once_it_is_finished():
    def download(player):
        return json.loads(b"".join(browser_of(player).post(reverse("account_download"))))

    done, quitter = finish(person()), person()
    api.leave_for_good(room_of(begin(quitter)).code, quitter, NOON)
    assert download(quitter)["games"] == []
    data = download(done.player)
    assert [game["id"] for game in data["games"]] == [done.game.public_id]
    assert data["daily_deals"] == [
        {"day": str(DAY), "game": done.game.public_id, "counted": True, "points": done.points}
    ]
    assert SECRET.encode() in b"".join(browser_of(done.player).get("/games/mine.jsonl"))


def test_moderators_and_admins_see_no_card_of_it_either():
    admin, done = member("Era"), finish(person())
    roles.appoint(Warrant(None, "To look after the site", NOON), admin.user, admin=True)
    blame_every_seat(done.game)
    running = play(begin(person()), until=lambda game: game.state.hand.pile)
    move = done.game.moves.first()

    def shown():
        table = html_of(reverse("moderation_room", args=[room_of(running).code]), admin)
        moves = html_of(reverse("admin:play_move_change", args=[move.pk]), admin)
        judgements = html_of(reverse("admin:reviews_judgement_changelist"), admin)
        game = html_of(reverse("admin:play_game_change", args=[done.game_id]), admin)
        assert SECRET not in html_of(reverse("admin:daily_day_change", args=[DAY]), admin)
        return [
            "data-card" in table,
            f">{move.cards}<" in moves,
            "field-better" in judgements,
            SECRET in game,
        ]

    assert shown() == [False] * 4
    with at(MIDNIGHT):
        assert shown() == [True] * 4
