import re
from datetime import timedelta
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.test import Client
from django.utils import timezone

from accounts.models import Player, Sanction, User
from accounts.standing import in_force, standing_of
from games.membership.deleting import delete_player
from games.moderation.models import Appeal, AuditEntry
from games.play.models import Attendance
from games.rooms import api
from games.rooms.api import change_likeness
from games.rooms.snapshots import load_room
from games.table import broadcast
from tests.moderation.desk import Desk, appeal, logged, sanction
from tests.play.games import NOW, person
from tests.ratings.tables import member, play, table
from tests.rooms import buttons
from tests.rooms.rooms import names, playing_room, waiting_room

pytestmark = pytest.mark.django_db


def test_a_mute_lasts_for_its_term_or_until_it_is_lifted():
    desk, guest = Desk(), person()
    desk.do("mute", guest.pk, term="hour", reason="Insults")
    mute = standing_of(guest.pk, timezone.now()).mute
    assert (mute.reason, mute.until - mute.given_at) == ("Insults", timedelta(hours=1))
    assert AuditEntry.objects.first().until == mute.until
    desk.do("lift", mute.pk)
    assert standing_of(guest.pk, timezone.now()).mute is None
    assert desk.post("lift", mute.pk).status_code == 409
    assert logged() == ["mute", "lift"]


def test_a_ban_takes_the_seat_and_leaves_the_session():
    desk, culprit, browser = Desk(), member(), Client()
    browser.force_login(culprit.user)
    code = table(member(), culprit)
    desk.do("ban", culprit.pk, term="ever")
    assert Sanction.objects.get(kind="ban").until is None
    assert buttons.room_of(culprit) is None
    assert load_room(code).game.seats[1].attendance is Attendance.REMOVED
    assert browser.get("/rules/").wsgi_request.user == culprit.user


def test_sockets_are_told_of_a_sanction_and_of_its_lifting(
    monkeypatch, django_capture_on_commit_callbacks
):
    desk, guest, heard = Desk(), person(), []

    def listener(announcement):
        heard.append(announcement)

    monkeypatch.setattr(broadcast, "_listeners", [listener])
    with django_capture_on_commit_callbacks(execute=True):
        desk.do("warn", guest.pk)
        desk.do("lift", Sanction.objects.get().pk)
    assert heard == [broadcast.Announcement("player", str(guest.pk))] * 2


def test_a_bad_term_is_refused_and_the_reason_is_kept():
    response = Desk().post("ban", person().pk, term="century", reason="A long story")
    assert "Choose one from the list." in response.text
    assert "A long story" in response.text
    assert not Sanction.objects.exists()


def test_a_guests_name_is_reset_at_the_table_and_comes_back():
    desk = Desk()
    code, (guest,) = playing_room(1)
    desk.do("reset_name", guest.pk)
    assert load_room(code).game.seats[0].name != guest.name
    desk.do("lift", Sanction.objects.get().pk)
    assert load_room(code).game.seats[0].name == guest.name


def test_an_accounts_name_is_reset_to_a_free_one(monkeypatch):
    monkeypatch.setattr("accounts.names.friendly_name", lambda: "Bufi 77")
    desk, culprit = Desk(), member("Rude")
    member("bufi77")
    desk.do("reset_name", culprit.pk)
    culprit = Player.objects.get(pk=culprit.pk)
    assert culprit.name == culprit.user.username == "Bufi777"
    desk.do("lift", Sanction.objects.get().pk)
    assert User.objects.get(name_key="rude").player.name == "Rude"


def test_lifting_never_takes_a_name_from_someone_else():
    desk, culprit = Desk(), member("Rude")
    desk.do("reset_name", culprit.pk)
    member("rude")
    desk.do("lift", Sanction.objects.get().pk)
    assert Sanction.objects.get().lifted_at
    assert Player.objects.get(pk=culprit.pk).name != "Rude"
    assert "so it stays away" in desk.read("person", culprit.pk)


def test_lifting_leaves_a_name_that_was_chosen_since():
    desk = Desk()
    code, (guest,) = waiting_room(1)
    desk.do("reset_name", guest.pk)
    change_likeness(guest, name="Polite")
    desk.do("lift", Sanction.objects.get().pk)
    assert names(code)[0] == "Polite"


@pytest.mark.parametrize(("since", "after"), [("", "Rude words"), ("Kind words", "Kind words")])
def test_a_reset_bio_comes_back_unless_there_is_a_new_one(since, after):
    desk, culprit = Desk(), member()
    account = User.objects.filter(player=culprit)
    account.update(bio="Rude words")
    desk.do("reset_bio", culprit.pk)
    assert account.get().bio == ""
    assert desk.post("reset_bio", culprit.pk).status_code == 409
    account.update(bio=since)
    desk.do("lift", Sanction.objects.get().pk)
    assert account.get().bio == after


def test_a_deleted_account_gets_no_new_name():
    desk, gone = Desk(), member()
    delete_player(gone, NOW)
    assert desk.post("reset_name", gone.pk).status_code == 409
    assert "Deleted player" in desk.read("person", gone.pk)


@pytest.mark.parametrize(
    ("route", "granted", "acts"),
    [("grant", True, ["grant", "lift"]), ("refuse", False, ["refuse"])],
)
def test_an_appeal_is_decided_once_and_granting_lifts(route, granted, acts):
    desk, plea = Desk(), appeal(sanction(person(), "ban"))
    assert plea.text in desk.read("appeals")
    desk.do(route, plea.pk, reason="We looked again")
    assert desk.post("grant", plea.pk).status_code == 409
    plea.refresh_from_db()
    assert (plea.granted, plea.answer) == (granted, "We looked again")
    assert bool(Sanction.objects.get().lifted_at) == granted
    assert plea.text not in desk.read("appeals")
    assert logged() == acts


def test_lifting_a_sanction_grants_the_appeal_that_waits():
    plea = appeal(sanction(person()))
    Desk().do("lift", plea.sanction_id)
    plea.refresh_from_db()
    assert plea.granted


def test_a_persons_page_counts_abandoned_games():
    quitter = member()
    code = table(member(), quitter, target=3)
    api.leave(code, quitter.pk, NOW)
    game = play(code)
    page = Desk().read("person", quitter.pk)
    assert "1 of 1 in all" in page
    assert game.public_id in page


def test_an_admins_link_sets_a_password_and_stays_out_of_the_log():
    admin, forgetful = Desk(admin=True), member()
    link = re.search(r'value="(http[^"]+)"', admin.post("reset_link", forgetful.pk).text)[1]
    assert logged() == ["reset-link"]
    assert link.split("/")[-2] not in str(list(AuditEntry.objects.values()))
    Client().post(link, {"new_password": "a fresh start"})
    assert User.objects.get(player=forgetful).check_password("a fresh start")


def test_a_link_is_only_from_an_admin_and_for_an_account_without_email():
    admin, reachable = Desk(admin=True), member()
    User.objects.filter(player=reachable).update(email="a@example.org")
    assert Desk("Genti").post("reset_link", member().pk).status_code == 403
    assert admin.post("reset_link", reachable.pk).status_code == 409
    assert admin.post("reset_link", person().pk).status_code == 409
    assert logged() == []


def test_a_sanction_in_force_is_listed_first_and_named_before_another_is_given():
    desk, rude = Desk(), person()
    assert "Already in force" not in desk.read("mute", rude.pk)
    running, lifted, warning = (sanction(rude, kind) for kind in ("mute", "ban", "warning"))
    desk.do("lift", lifted.pk)
    listed = desk.get("person", rude.pk).context["penalties"]
    assert [penalty.sanction for penalty in listed] == [running, warning, lifted]
    assert desk.get("ban", rude.pk).context["in_force"] == [running]
    assert "Muted in chat, with no end" in " ".join(desk.read("mute", rude.pk).split())


def test_times_read_as_people_say_them():
    desk, rude = Desk(), person()
    Player.objects.filter(pk=rude.pk).update(created_at=NOW.replace(month=12, day=25))
    sanction(rude)
    assert "just now" in desk.read("person", rude.pk)
    desk.client.defaults["HTTP_ACCEPT_LANGUAGE"] = "sq"
    assert "25 dhj " in desk.read("person", rude.pk)


def seen_on(page):
    return re.search(r'name="seen" value="(\w+)"', page)[1]


@pytest.mark.parametrize("route", ["warn", "mute", "ban", "reset_name"])
def test_a_form_opened_before_the_same_act_does_nothing_until_it_is_sent_again(route):
    first, second, rude = Desk(), Desk("Genti"), member()
    seen = seen_on(second.read(route, rude.pk))
    first.do(route, rude.pk, term="ever", seen=seen)
    refused = second.post(route, rude.pk, term="hour", seen=seen, reason="My own words")
    assert (refused.status_code, Sanction.objects.count()) == (409, 1)
    assert "My own words" in refused.text
    second.do(route, rude.pk, term="hour", seen=seen_on(refused.text))


def test_a_bio_that_the_moderator_has_not_seen_is_not_reset():
    desk, rude = Desk(), member()
    User.objects.filter(player=rude).update(bio="Vile")
    seen = seen_on(desk.read("reset_bio", rude.pk))
    User.objects.filter(player=rude).update(bio="Kind")
    assert desk.post("reset_bio", rude.pk, seen=seen).status_code == 409


@pytest.mark.parametrize("kind", ["mute", "ban"])
def test_a_new_term_replaces_the_old_and_the_first_appeal_still_frees(kind):
    desk, rude = Desk(), person()
    desk.do(kind, rude.pk, term="ever")
    plea = appeal(Sanction.objects.get())
    for term in ("week", "hour"):
        desk.do(kind, rude.pk, term=term)
    running = in_force(timezone.now()).get()
    assert running.until - running.given_at == timedelta(hours=1)
    assert "This ends too" in desk.read("grant", plea.pk)
    desk.do("grant", plea.pk)
    assert not in_force(timezone.now())


def test_lifting_one_of_two_stored_bans_lifts_both_and_leaves_other_kinds():
    desk, rude = Desk(), person()
    first, twin, mute = (sanction(rude, kind) for kind in ("ban", "ban", "mute"))
    appeal(first)
    desk.do("lift", twin.pk)
    assert list(in_force(timezone.now())) == [mute]
    assert logged() == ["lift", "grant", "lift"]


def test_an_appeal_against_a_ban_that_was_served_leaves_a_later_one():
    rude = person()
    served = sanction(rude, "ban")
    Sanction.objects.update(until=timezone.now() - timedelta(days=1))
    later = sanction(rude, "ban")
    Desk().do("grant", appeal(served).pk)
    assert list(in_force(timezone.now())) == [later]


def test_the_upgrade_frees_someone_whose_granted_appeal_left_a_twin():
    freed, twin, other = (sanction(person(), "ban") for _ in range(3))
    Sanction.objects.filter(pk=twin.pk).update(player=freed.player)
    Sanction.objects.filter(pk=freed.pk).update(lifted_at=NOW)
    Appeal.objects.create(sanction=freed, created_at=NOW, decided_at=NOW, granted=True)
    migration = import_module("games.moderation.migrations.0005_copies_and_appeals")
    migration.lift_twins(apps, SimpleNamespace(connection=connection))
    assert list(in_force(timezone.now())) == [other]
    assert AuditEntry.objects.get().sanction_id == twin.pk
