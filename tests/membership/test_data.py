import gzip
import json

import pytest
from django.contrib.sessions.models import Session
from django.test import Client

from accounts.models import Follow, Player, User
from games.play.models import Attendance, Game
from games.ratings.models import Rating
from games.rooms import api
from games.rooms.models import Room
from games.rooms.snapshots import load_room
from tests.accounts.forms import PASSWORD, log_in, logged_in_as, sign_up
from tests.play.games import NOW, person, play_until
from tests.profiles.pages import body_of
from tests.rooms import buttons


def start_with_a_friend(player):
    if room := buttons.room_of(player):
        api.unseat(room.code, player.pk, NOW)
    code = buttons.create_room(player, NOW, teams=False)
    api.join(code, person(), NOW)
    Room.objects.filter(code=code).update(rules={"target": 3})
    api.start(code, player.pk, NOW)
    return code


def ended_game(player):
    game = play_until(load_room(start_with_a_friend(player)).game)
    return Game.objects.get(pk=game.id).public_id


def delete(client):
    client.post("/accounts/settings/delete/", {"password": PASSWORD})


def test_the_download_has_every_ended_game_and_no_secret(client, zana, monkeypatch):
    monkeypatch.setattr("games.play.streaming.BATCH", 1)
    ended = [ended_game(zana), ended_game(zana)]
    start_with_a_friend(zana)
    Follow.objects.create(follower=zana, followed=person("Ylli"))
    response = client.post("/accounts/settings/data/", headers={"accept-encoding": "gzip"})
    text = gzip.decompress(body_of(response)).decode()
    data = json.loads(text)
    assert [game["id"] for game in data["games"]] == [r["game"] for r in data["results"]] == ended
    assert (data["account"]["name"], data["follows"][0]["name"]) == ("Zana", "Ylli")
    assert zana.user.password not in text


def test_downloads_are_limited(client, zana):
    answers = [client.post("/accounts/settings/data/").status_code for _ in range(4)]
    assert answers == [200, 200, 200, 429]


def test_deleting_leaves_only_a_nameless_player_and_frees_the_name(client, zana):
    log_in(Client(), "Zana")
    client.post("/accounts/settings/", {"avatar": "fox"})
    friend = person()
    Follow.objects.create(follower=zana, followed=friend)
    Follow.objects.create(follower=friend, followed=zana)
    Rating.objects.create(player=zana, teams=True, mu=1500, sigma=100)
    delete(client)
    zana.refresh_from_db()
    assert (zana.name, zana.avatar, zana.is_deleted) == ("", "", True)
    assert [model.objects.count() for model in (User, Follow, Session)] == [0, 0, 0]
    assert not Rating.objects.get().listed
    sign_up(client, "Zana")
    assert logged_in_as(client) == "Zana"
    assert Player.objects.get(name="Zana") != zana


@pytest.mark.parametrize("page", ["", "record.json"])
def test_a_replay_stays_whole_and_shows_a_deleted_player(client, zana, page):
    path = f"/games/{ended_game(zana)}/{page}"
    assert "Zana" in Client().get(path).text
    delete(client)
    text = Client().get(path).text
    assert ("Deleted player" in text, "Zana" in text) == (True, False)


def test_deleting_gives_up_the_seat_and_no_open_table_keeps_the_name(client, zana):
    codes = [start_with_a_friend(zana), start_with_a_friend(zana)]
    assert [load_room(code).game.seats[0].name for code in codes] == ["Zana", "Zana"]
    delete(client)
    assert buttons.room_of(zana) is None
    for code in codes:
        seat = load_room(code).game.seats[0]
        assert (seat.name, seat.attendance) == ("Deleted player", Attendance.GONE)
