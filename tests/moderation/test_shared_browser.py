"""A sanctioned guest's phone, on which someone logs in."""

import json

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from accounts.models import Player, Sanction, SharedBrowser, User
from games.rooms import api
from games.rooms.snapshots import load_room
from tests.accounts.forms import PASSWORD, log_in, logged_in_as, sign_up
from tests.moderation.desk import Desk
from tests.moderation.public import report_by, sanction
from tests.play.games import NOW, person
from tests.profiles.pages import body_of, browser_of
from tests.rooms import buttons

pytestmark = pytest.mark.django_db


def account(name):
    sign_up(Client(), name)
    return Player.objects.get(name=name)


@pytest.mark.parametrize("kind", ["ban", "mute"])
def test_an_older_account_is_untouched_and_moderators_see_the_link(kind):
    desk, zana, guest = Desk(), account("Zana"), person("Rude")
    own, _ = (buttons.create_room(one, NOW, teams=True) for one in (zana, guest))
    sanction(guest, kind)
    report_by(person(), guest)
    phone = browser_of(guest)
    log_in(phone, "Zana")
    assert "Your account is untouched" in phone.get("/").text
    assert (zana.sanctions.count(), zana.reports.count()) == (0, 0)
    assert [room.code for room in api.rooms_of(zana)] == [own]
    assert phone.post("/practice/").status_code == 302
    for one, other in (zana, guest), (guest, zana):
        (sharer,) = desk.get("person", one.pk).context["sharers"]
        assert sharer.player == other


def test_an_account_that_has_never_played_is_not_a_new_one():
    admin, guest = User.objects.create_superuser("Era", password=PASSWORD), person()
    sanction(guest, "ban")
    phone = browser_of(guest)
    log_in(phone, "Era")
    assert Sanction.objects.get().player.user != admin
    assert phone.get("/moderation/").status_code == 200


@pytest.mark.parametrize("kind", ["ban", "mute", "cool-down", "warning"])
def test_logging_in_and_out_gives_the_browser_its_sanctioned_guest_back(kind):
    guest = person()
    given, phone = sanction(guest, kind), browser_of(guest)
    for name in ("Zana", "Besa"):
        account(name)
        log_in(phone, name)
        assert "Nothing stands against you" in phone.get("/standing/").text
        phone.post("/accounts/logout/")
    assert f"/standing/{given.pk}/appeal/" in phone.get("/standing/").text
    assert (phone.post("/practice/").status_code == 403) == (kind == "ban")
    assert SharedBrowser.objects.count() == 2


def test_a_guest_with_a_clean_record_is_forgotten_and_no_link_is_shown():
    zana, phone = account("Zana"), browser_of(person())
    log_in(phone, "Zana")
    phone.post("/accounts/logout/")
    assert phone.get("/standing/").context["player"] is None
    assert "In the same browser" not in Desk().read("person", zana.pk)


def test_a_link_is_in_the_download_and_goes_with_the_account():
    zana, guest = account("Zana"), person()
    sanction(guest, "ban")
    phone = browser_of(guest)
    log_in(phone, "Zana")
    assert len(json.loads(body_of(phone.post("/accounts/settings/data/")))["shared_browsers"]) == 1
    phone.post("/accounts/settings/delete/", {"password": PASSWORD})
    assert Player.objects.get(pk=zana.pk).is_deleted
    assert not SharedBrowser.objects.exists()
    assert phone.post("/practice/").status_code == 403


def test_a_browser_sheds_a_ban_neither_for_a_shorter_one_nor_when_it_is_replaced():
    long, short, phone = account("Long"), account("Short"), Client()
    for player, hours in (long, None), (short, 1):
        sanction(player, "ban", hours)
        log_in(phone, player.name)
        phone.post("/accounts/logout/")
    short.sanctions.update(until=timezone.now())
    Desk().do("ban", long.pk, term="week")
    assert phone.post("/practice/").status_code == 403


def test_a_guest_at_a_damaged_table_logs_in_and_the_account_keeps_its_seat():
    zana, guest = account("Zana"), person()
    own, damaged = (buttons.create_room(one, NOW, teams=True) for one in (zana, guest))
    # Only SQLite stores such a value. A room that closes at that moment raises the same error.
    harm = "turn_seconds = 'x'" if connection.vendor == "sqlite" else "closed_at = active_at"
    connection.cursor().execute(f"UPDATE rooms_room SET {harm} WHERE code = %s", [damaged])
    phone = browser_of(guest)
    log_in(phone, "Zana")
    assert logged_in_as(phone) == "Zana"
    assert load_room(damaged).closed
    assert [room.code for room in api.rooms_of(zana)] == [own]
