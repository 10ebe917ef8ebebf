import json

import pytest
from django.contrib.auth.models import Permission
from django.test import Client
from django.utils import timezone

from accounts.models import Avoidance, Player, Sanction, Strike
from games.chat import messages as chat
from games.conduct.blocks import Distance, keep_distance
from games.moderation.models import Appeal, Report
from games.rooms.models import ChatMessage, Removal, Room
from games.rooms.snapshots import load_room
from tests.accounts.forms import PASSWORD, log_in, sign_up
from tests.moderation.public import report_by, sanction
from tests.play.conftest import _seeded_deals_and_real_pauses  # noqa: F401
from tests.play.games import NOW, person
from tests.profiles.pages import body_of, browser_of, html_of, member
from tests.rooms.rooms import clean_in, waiting_room

pytestmark = pytest.mark.django_db


def entangle(player):
    """Give a player one of everything. Returns the room that they spoke in."""
    code, (rude,) = waiting_room(1)
    chat.say(code, player.pk, NOW, text="My words")
    keep_distance(player.pk, rude.pk, Distance.BLOCK)
    keep_distance(person("Wary").pk, player.pk, Distance.BLOCK)
    Appeal.objects.create(sanction=sanction(player, "mute"), text="My appeal", created_at=NOW)
    Strike.objects.create(player=player, game="left", at=NOW)
    report_by(player, rude, details="My report", chat=[{"player": rude.pk, "text": "Theirs"}])
    report_by(person("Informer"), player, details="Accusation", chat=[{"player": player.pk}])
    return code


@pytest.mark.parametrize("enter", [sign_up, log_in])
def test_what_stands_against_a_guest_follows_only_into_a_new_account(enter):
    if enter is log_in:
        sign_up(Client(), "Zana")
    guest = person()
    entangle(guest)
    Sanction.objects.update(kind="warning")
    Removal.objects.create(room=Room.objects.get(), player=guest, at=NOW, by_moderator=True)
    enter(browser_of(guest), "Zana")
    zana = Player.objects.get(user__username="Zana")
    assert (zana == guest) == (enter is sign_up)
    owners = (
        ChatMessage.objects.get().player,
        Avoidance.objects.get(player__name="Wary", blocked=True).avoided,
        Avoidance.objects.exclude(player__name="Wary").get(blocked=True).player,
        Report.objects.get(details="My report").reporter,
    )
    assert set(owners) == {zana}
    against = (Sanction.objects, Strike.objects, Removal.objects, guest.reports)
    assert {rows.get().player for rows in against} == {guest}


@pytest.mark.parametrize("make", [person, member])
def test_the_download_has_their_own_side_and_never_who_reported_them(make):
    zana = make("Zana")
    entangle(zana)
    text = body_of(browser_of(zana).post("/accounts/settings/data/")).decode()
    data = json.loads(text)
    assert data["chat"][0]["text"] == "My words"
    assert data["appeals"][0]["sanction"] == data["sanctions"][0]["id"]
    assert [report["details"] for report in data["reports"]] == ["My report"]
    assert [len(data[name]) for name in ("avoidances", "strikes")] == [1, 1]
    assert [word for word in ("Informer", "Accusation", "Wary", "Theirs") if word in text] == []


@pytest.mark.parametrize("registered", [False, True])
def test_deleting_takes_chat_off_the_table_and_leaves_reports_about_them(registered):
    zana = person("Zana")
    client = browser_of(zana)
    if registered:
        sign_up(client, "Zana")
    code = entangle(zana)
    before = load_room(code)
    client.post("/accounts/settings/delete/", {"password": PASSWORD})
    assert load_room(code).revision > before.revision
    assert [model.objects.count() for model in (ChatMessage, Avoidance, Appeal)] == [0, 0, 0]
    assert Report.objects.get(details="My report").reporter is None
    assert Report.objects.get(details="Accusation").player.is_deleted


def test_chat_and_its_copy_in_a_closed_report_go_when_the_privacy_page_says():
    code, (ana, rude) = waiting_room(2)
    now = timezone.now()
    chat.say(code, rude.pk, now, text="Idiot")
    report_by(ana, rude, chat=["open"])
    report_by(ana, rude, chat=["closed"], closed_at=now, upheld=True)
    page = html_of("/privacy/")
    assert "Deleted after 30 days" in page
    assert "deleted 90 days after" in page
    kept = []
    for days in (29, 30, 89, 90):
        clean_in(days=days)
        copies = [line for report in Report.objects.order_by("pk") for line in report.chat]
        kept.append((ChatMessage.objects.count(), *copies))
    assert kept == [
        (1, "open", "closed"),
        (0, "open", "closed"),
        (0, "open", "closed"),
        (0, "open"),
    ]


def test_idle_guests_stay_while_a_sanction_or_a_report_matters():
    sanction(person("Banned"), "ban")
    sanction(person("Warned"), "warning")
    report_by(person("Waiting"), person("Accused"))
    report_by(None, person("Cleared"), closed_at=timezone.now(), upheld=False)
    person("Idle")
    left = []
    for days in (8, 91, 366):
        clean_in(days=days)
        left.append(set(Player.objects.values_list("name", flat=True)))
    lasting = {"Banned", "Waiting", "Accused"}
    assert left == [lasting | {"Warned", "Cleared"}, lasting | {"Warned"}, lasting]


def test_the_footer_leads_everyone_to_privacy_and_only_moderators_to_moderation():
    ana = member("Ana")
    assert html_of("/accounts/signup/").count('href="/privacy/"') == 2
    assert 'href="/moderation/"' not in html_of("/", ana)
    ana.user.user_permissions.add(Permission.objects.get(codename="view_report"))
    assert 'href="/moderation/"' not in html_of("/", ana)
    ana.user.user_permissions.add(Permission.objects.get(codename="oversee"))
    assert 'href="/moderation/"' in html_of("/", ana)
