"""Founding a club, getting in and out of one, and running it."""

from datetime import timedelta
from unittest import mock

import pytest
from django.test import Client
from django.utils import timezone

from accounts.models import Player, Sanction
from games.clubs import api
from games.clubs.api import ClubError
from games.clubs.models import Club, Member, Role
from games.conduct.blocks import Distance, keep_distance
from games.play import chores
from games.play.models import Ending
from games.rooms import api as rooms
from games.rooms.models import Room
from games.rooms.snapshots import load_room
from tests.clubs.clubs import club_of, entered, page, place, table_of
from tests.guards.markup import Markup
from tests.play.games import NOW, person, together
from tests.profiles.pages import browser_of, html_of, words
from tests.ratings.tables import member, play
from tests.rooms import buttons

pytestmark = pytest.mark.django_db


def names_in(club):
    return {one.player.name: one.role for one in club.people()}


def act(club, admin, player, what, **more):
    address = page(club, f"people/{place(club, player).pk}/")
    return browser_of(admin).post(address, {"act": what, **more}, follow=True)


def sit(club, player):
    return browser_of(player).post(page(club, "sit/")).url.split("/")[2]


def test_a_member_founds_one_by_typing_a_name_and_a_guest_is_told_why_not():
    ana = member("Ana")
    browser = browser_of(ana)
    for _ in range(2):
        answer = browser.post("/clubs/", {"name": " Kafja  e Çelës ", "zone": "America/New_York"})
    club = Club.objects.get()
    assert (answer.url, club.name, club.zone) == (page(club), "Kafja e Çelës", "America/New_York")
    assert names_in(club) == {"Ana": "owner"}
    assert "It takes an account" in browser_of(person()).post("/clubs/", {"name": "Ours"}).text
    assert "Type a name first." in browser.post("/clubs/", {"name": "\u200b"}).text


@pytest.mark.parametrize("zone", ["", "Mars/Olympus", "../../etc/passwd", "Europe", "a\0b"])
def test_a_zone_that_is_none_is_tiranas(zone):
    browser_of(member()).post("/clubs/", {"name": "Kafja", "zone": zone})
    assert Club.objects.get().zone == "Europe/Tirane"


def test_one_tap_keeps_tonights_people_games_and_rules_also_from_a_table_still_playing():
    now, ana = timezone.now(), member("Ana")
    code = buttons.create_room(ana, now, teams=False)
    rooms.change_setting(code, ana.pk, "hands", 1, now)
    guests = [person(name) for name in ("Besi", "Cen", "Dua", "Eri", "Fati")]
    for guest in guests:
        rooms.join(code, guest, now)
    rooms.split(code, ana.pk, now)
    other = Room.objects.latest("pk")
    rooms.start(code, ana.pk, now, size=3)
    rooms.start(other.code, other.host_id, now, size=3)
    play(code)
    rooms.leave_for_good(code, guests[0], now)
    assert 'data-action="found-club"' in html_of(f"/r/{code}/", ana)
    answers = [browser_of(ana).post(f"/clubs/from/{code}/") for _ in range(2)]
    club = Club.objects.get()
    assert {answer.url for answer in answers} == {page(club)}
    assert (len(names_in(club)), len(table_of(club))) == (6, 3)
    play(other.code)
    chores.run_due(now + timedelta(hours=1))
    assert (len(table_of(club)), len(load_room(code).tally)) == (6, 6)
    assert "1 hand" in html_of(page(club), guests[0])
    assert [Client().get(f"/r/{one}/").status_code for one in (code, other.code)] == [404, 404]


def test_its_link_lets_a_guest_in_by_name_and_its_preview_names_nothing(client):
    club, _ = club_of("Besi", name="Familja Hoxha")
    seen = client.get(club.link).text
    head, _, body = seen.partition("</head>")
    assert "Familja" in body
    assert not any(word in head + Markup(seen).preview for word in ("Familja", "Ana"))
    assert not any(word in body for word in ("Besi", club.public_id, club.room.code))
    assert client.post(club.link, {"name": "Ana"}).status_code == 422
    assert (
        client.post(club.link, {"name": "Gjyshja"}).url == client.get(club.link).url == page(club)
    )
    assert names_in(club)["Gjyshja"] == "member"


def test_an_outsider_cannot_tell_a_club_from_none_nor_find_its_table():
    club, (ana,) = club_of()
    code, outsider = sit(club, ana), browser_of(member())
    real, none = (words(outsider.get(f"/clubs/{key}/").text) for key in (club.public_id, "x" * 12))
    assert real == none
    for _ in ("open", "asleep"):
        assert outsider.get(f"/r/{code}/").status_code == 404
        assert outsider.post(f"/r/{code}/join/").status_code == 404
        if not load_room(code).closed:
            rooms.close(code, Ending.IDLE, NOW)


def test_the_house_rules_are_there_a_year_later_and_after_a_moderator_closed_the_table():
    club, (ana, besi) = club_of("Besi")
    code = sit(club, besi)
    rooms.change_setting(code, besi.pk, "flushes", False, NOW)
    for ending in (Ending.IDLE, Ending.MODERATED):
        rooms.close(code, ending, timezone.now() - timedelta(days=365))
        room = load_room(sit(club, ana))
        assert (room.code, room.closed, room.rules.flushes) == (code, False, False)


def test_a_club_whose_room_is_damaged_gets_another():
    club, (ana,) = club_of()
    Room.objects.update(rules="nonsense")
    assert "Kafja" in html_of(page(club), ana)
    assert load_room(club.room.code).damaged
    assert load_room(sit(club, ana)).sitter(ana.pk)


def test_only_those_who_run_it_rename_pin_and_replace_the_link():
    club, (ana, besi, cen) = club_of("Besi", "Cen")
    old = club.link
    act(club, ana, besi, "admin")
    changes = [{"name": "Shtëpia"}, {"note": "Fridays at nine"}, *[{"old_link": club.token}] * 2]
    for change in changes:
        assert (
            "does not allow"
            in browser_of(cen).post(page(club, "people/"), change, follow=True).text
        )
    tokens = set()
    for change in changes:
        browser_of(besi).post(page(club, "people/"), change)
        tokens.add(Club.objects.get().token)
    assert "Shtëpia Fridays at nine" in words(html_of(page(club), cen))
    assert len(tokens) == 2
    assert (Client().get(old).status_code, Client().post(old).status_code) == (404, 404)
    assert Club.objects.get().link in html_of(f"/r/{sit(club, cen)}/", cen)


def test_an_admin_acts_on_neither_the_owner_nor_an_admin_and_names_none():
    club, (ana, besi, cen, dua) = club_of("Besi", "Cen", "Dua")
    for player in (besi, cen):
        act(club, ana, player, "admin")
    before = names_in(club)
    for player, what in [(ana, "remove"), (cen, "remove"), (cen, "offer"), (dua, "admin")]:
        assert "does not allow" in act(club, besi, player, what).text
    assert names_in(club) == before
    act(club, ana, besi, "owner")
    assert names_in(club) == before | {"Ana": "admin", "Besi": "owner"}


@pytest.mark.parametrize("new_link", [{}, {"new_link": "on"}])
def test_a_removed_person_gets_nothing_further(new_link):
    club, (ana, besi) = club_of("Besi")
    code, browser = sit(club, besi), browser_of(besi)
    act(club, ana, besi, "remove", **new_link)
    fresh = Club.objects.get().link
    assert (fresh != club.link) == bool(new_link)
    pages = [page(club, rest) for rest in ("", "games/", "games.csv", "people/")]
    for address in (*pages, f"/r/{code}/", fresh):
        for answer in (browser.get(address), browser.post(address)):
            assert (answer.status_code in (404, 405), "Kafja" in answer.text) == (True, False)
    assert "You were removed" in browser.get(page(club)).text
    assert buttons.room_of(besi) is None
    act(club, ana, besi, "forgive")
    assert browser_of(besi).post(fresh).url == page(club)


def test_leaving_ends_a_role_and_the_club_passes_to_an_admin_then_an_account_then_anyone():
    club, (ana, first, admin) = club_of("First", "Admin")
    api.join(club.pk, club.token, account := member("Account"), timezone.now())
    act(club, ana, admin, "admin")
    for leaver, heir in [(ana, "Admin"), (admin, "Account"), (account, "First")]:
        browser_of(leaver).post(page(club, "leave/"))
        assert names_in(club)[heir] == "owner"
    browser_of(ana).post(club.link)
    assert names_in(club) == {"Ana": "member", "First": "owner"}
    for leaver in (ana, first):
        browser_of(leaver).post(page(club, "leave/"))
    assert Client().get(club.link).status_code == 404


@pytest.mark.parametrize("joined_again", [False, True])
def test_a_lost_place_is_given_back_once_and_nothing_outside_the_club_with_it(joined_again):
    club, (ana, besi) = club_of("Besi")
    game, phone = entered(club, [(ana, 0), (besi, 1)]), Client()
    elsewhere = api.found(ana, "Puna", "UTC", NOW)
    api.join(elsewhere.pk, elsewhere.token, besi, NOW)
    sit(club, besi)
    if joined_again:
        assert "so you are Besi 2" in phone.post(club.link, {"name": "Besi"}, follow=True).text
        entered(club, [(ana, 0), (Player.objects.latest("pk"), 1)], at=timezone.now())
    link = act(club, ana, besi, "offer").context["link"].removeprefix("http://testserver")
    assert "Send it to them" in browser_of(ana).post(link).text
    assert 'value="Besi"' in phone.get(link).text
    assert phone.post(link, {"name": "Besi"}).url == page(club)
    new = Player.objects.latest("pk")
    assert new.name == "Besi"
    assert (table_of(club)[0][2], club.people().count()) == (1 + joined_again, 2)
    assert place(club, new).scores.count() == 1 + joined_again
    assert [browser_of(besi).get(page(one)).status_code for one in (club, elsewhere)] == [404, 200]
    assert phone.get(page(elsewhere)).status_code == Client().get(link).status_code == 404
    assert browser_of(besi).post(club.link).status_code == 404
    assert (game.seats.filter(player=new).exists(), buttons.room_of(besi)) == (False, None)


@pytest.mark.parametrize(
    "since", ["a week", "a sign-up", "a ban", "a role", "a new link", "its maker's leaving"]
)
def test_the_link_to_a_place_ends(since):
    club, (ana, besi) = club_of("Besi")
    link = act(club, ana, besi, "offer").context["link"].removeprefix("http://testserver")
    {
        "a week": lambda: Member.objects.update(claim_until=timezone.now()),
        "a sign-up": lambda: browser_of(besi).post(
            "/accounts/signup/", {"username": "Besi", "password1": "a long password"}
        ),
        "a ban": lambda: Sanction.objects.create(player=besi, kind="ban", given_at=NOW),
        "a role": lambda: api.set_role(place(club, ana), place(club, besi).pk, Role.ADMIN),
        "a new link": lambda: api.replace_link(place(club, ana), club.token),
        "its maker's leaving": lambda: api.leave(place(club, ana), NOW),
    }[since]()
    assert Client().post(link).status_code == 404


def test_a_link_to_a_place_that_lands_in_the_family_chat_merges_and_renames_nobody():
    club, (ana, before, ermal, after) = club_of("Besnik", "Ermal", "Drita")
    entered(club, [(ermal, 1), (after, 0)], at=timezone.now())
    link = act(club, ana, ermal, "offer").context["link"].removeprefix("http://testserver")
    people = names_in(club)
    for other in (before, after):
        assert "Go on only if you are also" in browser_of(other).get(link).text
        assert "Send it to them" in browser_of(other).post(link, {"name": "Ermal"}).text
    assert names_in(club) == people


def test_a_game_in_which_the_phone_was_lost_counts_for_the_place():
    club, (ana, besi) = club_of("Besi")
    code, _ = sit(club, ana), sit(club, besi)
    rooms.change_setting(code, ana.pk, "hands", 1, NOW)
    rooms.start(code, ana.pk, timezone.now(), size=2)
    link = act(club, ana, besi, "offer").context["link"].removeprefix("http://testserver")
    Client().post(link, {"name": "Besnik"})
    game = play(code)
    chores.run_due(timezone.now() + timedelta(hours=1))
    assert sorted(row[0] for row in table_of(club)) == ["Ana", "Besnik"]
    assert "club" not in Client().get(f"/games/{game.public_id}/record.json").text


def test_its_link_can_be_pasted_as_a_room_code():
    club, _ = club_of()
    assert Client().post("/join/", {"code": f"Eja: https://x.al{club.link}."}).url == club.link


def test_someone_whom_an_admin_has_blocked_finds_the_link_dead():
    club, (ana, besi) = club_of("Besi")
    blocked, disliked = person("Zana"), person("Yll")
    keep_distance(ana.pk, blocked.pk, Distance.BLOCK)
    keep_distance(besi.pk, disliked.pk, Distance.BLOCK)
    assert [browser_of(one).post(club.link).status_code for one in (blocked, disliked)] == [
        404,
        302,
    ]


def test_the_limits_are_500_people_and_20_clubs():
    club, (ana,) = club_of()
    crowd = Player.objects.bulk_create(Player(name=f"Guest {n}") for n in range(498))
    Member.objects.bulk_create(Member(club=club, player=one) for one in crowd)
    assert Client().post(club.link).status_code == 302
    assert "it has 500 people" in Client().post(club.link).text
    for number in range(19):
        other, _ = club_of(owner=f"Owner{number}")
        api.join(other.pk, other.token, ana, NOW)
    assert "You are in 20 clubs" in browser_of(ana).post(club_of(owner="Last")[0].link).text
    assert "You are in 20 clubs" in browser_of(ana).post("/clubs/", {"name": "More"}).text


@pytest.mark.django_db(transaction=True)
def test_races_leave_one_owner_and_overfill_no_club():
    club, (ana, besi, _) = club_of("Besi", "Cen")
    api.set_role(place(club, ana), place(club, besi).pk, Role.ADMIN)
    leaving = [place(club, one) for one in (ana, besi)]
    together(*(lambda one=one: api.leave(one, NOW) for one in leaving))
    assert names_in(club) == {"Cen": "owner"}
    late = [person(name) for name in "XYZ"]
    with mock.patch.object(api, "MOST_MEMBERS", 2):
        ends = together(*(lambda one=one: api.join(club.pk, club.token, one, NOW) for one in late))
    assert [isinstance(end, ClubError) for end in ends].count(True) == 2
