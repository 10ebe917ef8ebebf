import pytest

from games.rooms.snapshots import load_room
from games.rules import read_records, replay
from games.transfer.views import EXPORTS
from tests.play.games import new_game, play_until
from tests.profiles.pages import body_of
from tests.rooms.rooms import guest_at, press

pytestmark = pytest.mark.django_db

MINE = "/games/mine.jsonl"


def guest_with_two_ended_games_and_a_live_one():
    client, _, code = guest_at("/practice/")
    for _ in range(2):
        code = press(client, "/practice/", give_up=code)
    return client, load_room(code).game


def test_a_guest_gets_their_ended_games_and_nothing_else():
    play_until(new_game(target=3))
    client, live = guest_with_two_ended_games_and_a_live_one()
    body = body_of(client.get(MINE))
    assert [replay(record).fault for record in read_records(body)] == [None, None]
    assert live.proof.secret.encode() not in body


def test_downloads_are_limited():
    client, _ = guest_with_two_ended_games_and_a_live_one()
    answers = [client.get(MINE).status_code for _ in range(EXPORTS.most + 1)]
    assert answers[-2:] == [200, 429]


def test_someone_without_games_is_told_so(client):
    assert "no ended games" in client.get(MINE, follow=True).text
