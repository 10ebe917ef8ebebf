import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from accounts.models import Player
from games.membership import retention
from tests.accounts.forms import sign_up
from tests.play.games import new_game, person
from tests.rooms.rooms import clean_in, press, waiting_room

pytestmark = pytest.mark.django_db


def test_only_guests_who_never_played_go_and_only_after_a_week():
    new_game()
    waiting_room(1)
    sign_up(Client(), "Zana")
    Player.objects.create(deleted_at=timezone.now())
    kept, idle = set(Player.objects.all()), person()
    clean_in(days=6, hours=23)
    assert set(Player.objects.all()) == kept | {idle}
    clean_in(days=7)
    assert set(Player.objects.all()) == kept


def test_a_returning_browser_becomes_a_new_guest(client):
    client.post("/name/", {"name": "Ylli"})
    clean_in(days=8)
    press(client, "/practice/")
    assert Player.objects.get().name != "Ylli"


def test_guests_and_expired_sessions_go_a_batch_at_a_time(monkeypatch):
    monkeypatch.setattr(retention, "BATCH", 2)
    for _ in range(3):
        Client().post("/name/", {"name": "Ylli"})
    clean_in(days=8)
    assert (Player.objects.count(), Session.objects.count()) == (1, 3)
    clean_in(days=366)
    assert (Player.objects.count(), Session.objects.count()) == (0, 1)
