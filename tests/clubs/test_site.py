"""What the rest of the site knows of clubs."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.handles import handle_of
from accounts.models import Player, Sanction, User
from games.clubs import api, board
from games.clubs.models import Club, Member
from games.conduct.blocks import Distance, keep_distance
from games.invitations import api as invitations
from games.membership import export, retention
from games.membership.deleting import delete_player
from games.membership.guests import adopt
from games.moderation.models import AuditEntry, Report
from games.rooms import api as rooms
from games.rooms.snapshots import load_room
from tests.clubs.clubs import club_of, entered, page, place, table_of
from tests.moderation.desk import Desk, logged
from tests.play.games import NOW
from tests.profiles.pages import browser_of, html_of, words
from tests.ratings.tables import member

pytestmark = pytest.mark.django_db


def sit(club, player):
    return rooms.join(club.room.code, player, timezone.now())


def look(club, *players):
    board.note_seen(club.pk, [one.pk for one in players], timezone.now())


def test_its_page_and_home_say_who_is_there_at_a_table_or_on_the_page():
    club, (ana, besi, cen) = club_of("Besi", "Cen")
    look(club, ana)
    assert "Kafja" not in html_of("/", ana)
    assert "Kafja Ana is there." in words(html_of("/", cen))
    sit(club, besi)
    assert "Kafja Ana and 1 other are there." in words(html_of("/", cen))
    assert "Here now Ana , Besi" in words(html_of(page(club), cen))
    assert "Besi Between games · 3 seats to be had" in words(html_of(page(club), cen))
    assert "Kafja" not in html_of("/", member()) + html_of("/games/", cen)
    assert board.read_cards({cen.pk}, timezone.now() + timedelta(minutes=1)) == {}


def test_whoever_hides_being_online_or_has_blocked_the_viewer_is_not_shown_as_here():
    club, (ana, besi, cen, dua) = club_of("Besi", "Cen", "Dua")
    User.objects.update(shows_online=False)
    keep_distance(besi.pk, cen.pk, Distance.BLOCK)
    look(club, ana)
    sit(club, besi)
    assert "Kafja" not in html_of("/", cen)
    assert "Nobody else is here" in html_of(page(club), cen)
    assert "Besi" not in html_of(page(club), cen)
    assert "Here now Besi Sit down" in words(html_of(page(club), dua))


def test_a_mute_hides_its_authors_note_and_a_moderators_mute_stops_writing_one():
    club, (ana, besi) = club_of("Besi")
    api.pin(place(club, ana), "Fridays", NOW)
    keep_distance(besi.pk, ana.pk, Distance.MUTE)
    assert ["Fridays" in html_of(page(club), one) for one in (ana, besi)] == [True, False]
    Sanction.objects.create(player=ana, kind="mute", given_at=NOW)
    for path, field in [
        (page(club, "people/"), "note"),
        (page(club, "people/"), "name"),
        ("/clubs/", "name"),
    ]:
        answer = browser_of(ana).post(path, {field: "Rude words"}).text
        assert "while you are muted" in answer
        assert "Rude words" in answer
    assert (Club.objects.get().name, Club.objects.get().note) == ("Kafja", "Fridays")


def test_a_guest_who_signs_up_keeps_their_place_and_results():
    club, (ana, besi) = club_of("Besi")
    entered(club, [(ana, 0), (besi, 1)])
    browser = browser_of(besi)
    browser.post("/accounts/signup/", {"username": "Besnik", "password1": "a long password"})
    assert browser.get(page(club)).status_code == 200
    assert table_of(club)[0] == ("Besnik", 54.5, 1, 1)


@pytest.mark.parametrize("account", ["outside", "inside", "left", "removed"])
def test_a_guest_who_logs_in_brings_their_place_role_and_results(account):
    club, (ana, guest) = club_of("Guest")
    heir = member("Heir")
    api.set_role(place(club, ana), place(club, guest).pk, api.Role.ADMIN)
    entered(club, [(ana, 0), (guest, 1)])
    if account != "outside":
        api.join(club.pk, club.token, heir, NOW)
        entered(club, [(ana, 0), (heir, 1)])
        entered(club, [(guest, 0), (heir, 1)])
    if account == "left":
        api.leave(place(club, heir), NOW)
    if account == "removed":
        api.remove(place(club, ana), place(club, heir).pk, NOW, new_link=False)
    sit(club, guest)
    adopt(guest, heir.user, timezone.now())
    is_in = account != "removed"
    assert bool(load_room(club.room.code).sitter(heir.pk)) == is_in
    assert load_room(club.room.code).is_open_to(heir.pk) == is_in
    assert place(club, heir).role == ("admin" if is_in else "member")
    games = {"outside": [1], "removed": []}.get(account, [3])
    assert [row[2] for row in table_of(club) if row[0] != "Ana"] == games


def test_a_removed_guest_stays_out_after_logging_in():
    club, (ana, guest) = club_of("Guest")
    api.remove(place(club, ana), place(club, guest).pk, NOW, new_link=False)
    adopt(guest, (heir := member()).user, NOW)
    assert browser_of(heir).post(club.link).status_code == 404


def test_the_download_has_ones_places_and_results_but_no_link_nor_a_lost_clubs_name():
    club, (ana, besi) = club_of("Besi")
    game = entered(club, [(ana, 0), (besi, 1)])
    text = "".join(export.everything_of(besi))
    data = json.loads(text)
    assert (data["clubs"][0]["name"], data["club_games"][0]["game"]) == ("Kafja", game.public_id)
    assert club.token not in text
    api.remove(place(club, ana), place(club, besi).pk, NOW, new_link=False)
    assert "Kafja" not in "".join(export.everything_of(besi))


def test_a_deleted_owner_leaves_no_name_or_note_and_the_others_results_whole():
    club, (ana, besi) = club_of("Besi", owner="Anisa")
    api.pin(place(club, ana), "Call me", NOW)
    entered(club, [(ana, 1), (besi, 0)])
    delete_player(ana, NOW)
    pages = "".join(
        html_of(page(club, rest), besi) for rest in ("", "notebook/", "games/", "people/")
    )
    assert ("Anisa" in pages, "Call me" in pages, "Deleted player" in pages) == (False, False, True)
    assert (place(club, besi).role, table_of(club)) == ("owner", [("Besi", 45.5, 1, 0)])


def test_a_clubs_guests_are_not_cleaned_away_and_a_closed_club_is_after_90_days():
    club, (ana, stays, left) = club_of("Stays", "Left")
    api.leave(place(club, left), NOW)
    retention.clean(timezone.now() + timedelta(days=400))
    assert {one.name for one in Player.objects.all()} == {"Ana", "Stays"}
    game = entered(club, [(ana, 1), (stays, 0)])
    for player in (ana, stays):
        api.leave(place(club, player), NOW)
    for days in (89, 90, 90):
        assert Club.objects.exists()
        retention.clean(NOW + timedelta(days=days))
    assert not Member.objects.exists()
    game.refresh_from_db()


def test_nobody_outside_is_invited_to_its_table():
    club, (ana,) = club_of()
    ana.follows.create(followed=(outsider := member()))
    with pytest.raises(invitations.InvitationError, match="Send them its link"):
        invitations.invite(ana, outsider, timezone.now(), sit(club, ana))


def test_a_report_keeps_the_name_and_note_and_leads_a_moderator_to_the_club():
    club, (ana, besi) = club_of("Besi", name="Rude name")
    api.pin(place(club, ana), "Rude note", NOW)
    address = f"/report/{handle_of(ana.pk)}/?club={club.public_id}"
    assert html_of(page(club, "people/"), besi).count(address) == 2
    assert browser_of(member()).get(address).status_code == 404
    browser_of(besi).post(address, {"complaint": "name"})
    api.rename(place(club, ana), "Sweet", NOW)
    api.pin(place(club, ana), "", NOW)
    seen = Desk().read("person", ana.pk)
    assert "Rude name Rude note" in words(seen)
    assert f"/moderation/clubs/{club.public_id}/" in seen
    assert Report.objects.get().club == club


def test_moderators_rename_clear_and_close_a_club_in_the_log():
    club, (ana, besi) = club_of("Besi", name="Çorapet")
    api.pin(place(club, ana), "Rude", NOW)
    code, desk = sit(club, besi), Desk()
    rooms.start(code, besi.pk, timezone.now())
    assert club.public_id in desk.read("search", q="corap")
    assert club.token not in desk.read("club", club.public_id) + desk.read("room", code)
    desk.do("rename_club", club.public_id, name="Klubi")
    desk.do("clear_note", club.public_id)
    assert "Klubi A moderator chose this name. A moderator removed the note." in words(
        html_of(page(club), ana)
    )
    desk.do("close_club", club.public_id)
    assert desk.post("close_club", club.public_id, reason="Again").status_code == 409
    assert logged() == ["rename-club", "clear-note", "close-club"]
    assert AuditEntry.objects.get(act="rename-club").detail == "Çorapet → Klubi"
    assert "Club renamed" in words(desk.read("log", q="corapet").partition("audit-log")[2])
    assert "A moderator closed this club." in browser_of(ana).get(page(club)).text
    assert load_room(code).game.ending == "moderated"
    for address in (club.link, f"/r/{code}/join/", page(club, "sit/")):
        assert browser_of(besi).post(address).status_code == 404


def test_a_moderator_leaves_their_own_club_to_another():
    club, _ = club_of()
    desk = Desk()
    api.join(club.pk, club.token, desk.player, NOW)
    assert desk.post("close_club", club.public_id).status_code == 403


@pytest.mark.parametrize(("term", "owner"), [("day", "Ana"), ("ever", "Besi")])
def test_a_ban_bars_the_club_but_for_leaving_and_one_for_good_passes_it_on(term, owner):
    club, (ana, _) = club_of("Besi")
    Desk().do("ban", ana.pk, term=term)
    assert club.members.get(role="owner").player.name == owner
    for rest in ("sit/", "people/"):
        assert browser_of(ana).post(page(club, rest), {"name": "Mine"}).status_code == 403
    assert browser_of(ana).post(page(club, "leave/")).status_code == 302
