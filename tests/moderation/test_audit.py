from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection, transaction
from django.utils import timezone

from accounts.models import Player, Sanction, User
from games.membership.deleting import delete_player
from games.moderation import roles, sanctioning
from games.moderation.audit import Warrant
from games.moderation.models import AppendOnlyError, AuditEntry
from games.moderation.refusals import ActRefusedError
from games.rooms.models import Room
from tests.moderation.desk import Desk, sanction
from tests.play.games import NOW, person
from tests.profiles.pages import browser_of, words
from tests.ratings.tables import member
from tests.rooms.rooms import waiting_room

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    "change",
    [
        lambda entry: entry.save(),
        lambda entry: entry.delete(),
        lambda entry: AuditEntry.objects.update(reason="Nothing"),
        lambda entry: AuditEntry.objects.bulk_update([entry], ["reason"]),
        lambda entry: AuditEntry.objects.all().delete(),
    ],
)
def test_the_model_refuses_to_change_an_entry(change):
    Desk()
    with pytest.raises(AppendOnlyError):
        change(AuditEntry.objects.get())


@pytest.mark.parametrize(
    "sql", ["UPDATE moderation_auditentry SET reason = 'x'", "DELETE FROM moderation_auditentry"]
)
def test_the_database_refuses_to_change_an_entry(sql):
    Desk()
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        connection.cursor().execute(sql)
    assert AuditEntry.objects.get().reason == "Trusted"


def test_entries_outlive_the_people_and_rooms_that_they_name():
    desk, reader, account = Desk(), Desk("Lexuesi"), member("Besa")
    code, (guest,) = waiting_room(1)
    desk.do("remove", code, guest.pk)
    desk.do("warn", account.pk)
    before = list(AuditEntry.objects.values())
    Room.objects.all().delete()
    Player.objects.filter(pk=guest.pk).delete()
    delete_player(account, NOW)
    delete_player(desk.player, NOW)
    assert list(AuditEntry.objects.values()) == before
    page = reader.read("log")
    assert all(word in page for word in (guest.name, "Besa", "Mira", code))


def test_an_act_that_cannot_be_logged_does_not_happen(monkeypatch):
    desk, given = Desk(), sanction(person())

    def fail(*args, **kwargs):
        raise OSError

    monkeypatch.setattr(AuditEntry, "save", fail)
    with pytest.raises(OSError):  # noqa: PT011
        sanctioning.lift(Warrant(desk.user, "Sorry", NOW), given)
    assert Sanction.objects.get().lifted_at is None


@pytest.mark.parametrize("reason", ["", " \u202e ", "x" * 301])
def test_there_is_no_warrant_without_a_reason(reason):
    with pytest.raises(ActRefusedError):
        Warrant(None, reason, NOW)


@pytest.mark.slow
def test_the_log_is_filtered_and_paged():
    desk, other = Desk(), Desk("Genti")
    code, (ana, ben) = waiting_room(2)
    for number in range(21):
        desk.do("warn", ana.pk, reason=f"Warning {number}")
    other.do("mute", ben.pk, term="day", reason="Spam")
    other.do("lock", code)

    def found(**query):
        return [entry.act for entry in desk.get("log", **query).context["page"]]

    assert found(q="genti") == ["lock", "mute", "appoint"]
    assert found(q="spam") == found(player=ben.pk) == found(act="mute") == ["mute"]
    assert found(q=code.lower(), act="lock") == ["lock"]
    assert len(found(player=ana.pk)) == 20
    assert found(player=ana.pk, page=2) == ["warning"]
    assert found(player="9" * 30) == found(act="nothing") == []


def test_the_log_names_what_was_lifted_and_has_the_appeal_while_the_player_keeps_it():
    desk, rude = Desk(), person("Rude")
    sanction(rude, "warning")
    ban = sanction(rude, "ban")
    browser_of(rude).post(f"/standing/{ban.pk}/appeal/", {"text": "It was my brother"})
    desk.do("lift", ban.pk)
    page = words(desk.read("log"))
    for act in ("Appeal filed", "Appeal granted", "Sanction lifted"):
        assert f"{act} Rude Ban #{ban.pk}" in page
    assert "It was my brother" in desk.read("log", q="brother")
    rude.delete()
    page = words(desk.read("log"))
    assert (f"Sanction lifted Rude Ban #{ban.pk}" in page, "brother" in page) == (True, False)


def run(*words):
    out = StringIO()
    call_command("appoint_moderator", *words, stdout=out)
    return out.getvalue().strip()


def test_the_command_appoints_promotes_and_revokes():
    member("Drita")
    assert run("drita") == "Drita is now a moderator."
    user = User.objects.get()
    assert user.has_perms([roles.OVERSEE, roles.SANCTION, roles.ACT_ON_ROOMS, roles.READ_LOG])
    assert not user.has_perm(roles.ISSUE_RESET_LINK)
    assert not user.is_staff
    assert run("Drita") == "Drita is already a moderator."
    run("Drita", "--admin")
    assert User.objects.filter(is_staff=True, is_superuser=True).exists()
    run("Drita", "--revoke", "--reason", "Moved away")
    assert not User.objects.get().get_all_permissions()
    assert not User.objects.get().is_staff
    entries = AuditEntry.objects.order_by("pk")
    assert [entry.act for entry in entries] == ["appoint", "appoint-admin", "revoke"]
    assert (entries[2].player_name, entries[2].reason) == ("Drita", "Moved away")


def test_the_command_refuses_strangers_look_alikes_and_the_banned():
    Sanction.objects.create(
        player=member("Drita"), kind="ban", given_at=NOW, until=timezone.now() + timedelta(days=1)
    )
    for name, error in ("Nobody", "Sign up"), ("Dr1ta", "nearest is Drita"), ("Drita", "banned"):
        with pytest.raises(CommandError, match=error):
            run(name)
    assert not roles.moderators().exists()
