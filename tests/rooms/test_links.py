"""One link: for several tables, for a month, and with a name beside its button."""

import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from accounts.models import Player, Sanction
from games.live import presence
from games.membership import retention
from games.moderation import room_acts
from games.moderation.audit import Warrant
from games.play.models import Ending
from games.rooms import api
from games.rooms.models import Room
from games.rooms.snapshots import load_room
from games.rooms.tally import tally_of
from games.table.problems import Problem
from tests.guards.markup import Markup
from tests.play.games import NOW, later, person, together
from tests.profiles.pages import browser_of, words
from tests.ratings.tables import member, play
from tests.rooms import buttons
from tests.rooms.rooms import benched, gathering, guest_at, names, refused, stage

pytestmark = pytest.mark.django_db

NINE = ("Ana", "Besi", "Cen", "Dua", "Eri", "Fati", "Gent", "Hana", "Ilir")


def split(count):
    code, players = gathering(*NINE[:count])
    api.split(code, players[0].pk, NOW)
    return code, Room.objects.latest("pk").code, players


def sizes(*codes):
    return [len(load_room(code).people) for code in codes]


@pytest.mark.parametrize(
    ("count", "offer", "after"),
    [(6, "3 + 3", [3, 3]), (7, "4 + 3", [4, 3]), (8, "4 + 4", [4, 4]), (9, "4 + 4", [5, 4])],
)
def test_with_six_or_more_the_host_is_offered_a_split(count, offer, after):
    code, (ana, besi, *_) = gathering(*NINE[:count])
    assert f"Two tables {offer}" in words(stage(code, ana))
    assert "Two tables" not in stage(code, besi)
    with refused(Problem.NOT_HOST, code):
        api.split(code, besi.pk, NOW)
    api.split(code, ana.pk, NOW)
    other = load_room(Room.objects.latest("pk").code)
    assert (sizes(code, other.code), other.rules) == (after, load_room(code).rules)
    assert other.sitter(other.host_id)
    with refused(Problem.TOO_FEW, code):
        api.split(code, ana.pk, NOW)


def test_a_split_after_a_game_seats_the_bench_before_the_loser_and_moves_nobody_offline():
    code, (ana, *_) = gathering(*NINE)
    api.start(code, ana.pk, NOW)
    game = play(code)
    last = game.seats[game.state.results[-1].places[-1]].name
    api.split(code, ana.pk, NOW)
    assert benched(code) == [last]
    code, (ana, *_, dua, _, fati) = gathering(*NINE[:6])
    presence.depart(code, dua.pk, NOW)
    api.split(code, ana.pk, timezone.now())
    assert names(Room.objects.latest("pk").code) == ["Eri", "Fati", "Cen", None]
    assert "has moved you" in browser_of(fati).get(f"/r/{code}/", follow=True).text


def test_nobody_has_the_name_of_someone_at_the_other_table():
    code, other, _ = split(7)
    api.join(code, person("Besi"), NOW)
    assert names(other)[3] == "Besi 2"


def test_a_table_that_everyone_has_left_for_the_other_leads_there():
    code, other, players = split(6)
    for player in players:
        api.join(other, player, NOW, this_table=True)
    assert Client().get(f"/r/{code}/").url == f"/r/{other}/"


def test_during_a_game_only_the_bench_is_split_off():
    code, (ana, *_) = gathering(*NINE[:6])
    api.start(code, ana.pk, NOW)
    with refused(Problem.TOO_FEW, code):
        api.split(code, ana.pk, NOW)
    api.join(code, person("Gent"), NOW)
    api.split(code, ana.pk, NOW)
    assert names(Room.objects.latest("pk").code) == ["Eri", "Fati", "Gent", None]
    assert (load_room(code).game.ending, benched(code)) == ("", [])


def test_the_link_leads_everyone_to_their_own_table_and_a_newcomer_to_the_smaller():
    code, other, (ana, *_, gent) = split(7)
    assert browser_of(gent).get(f"/r/{code}/").url == f"/r/{other}/"
    assert browser_of(ana).get(f"/r/{other}/").url == f"/r/{code}/"
    assert f'value="http://testserver/r/{code}/"' in stage(other, gent)
    assert api.join(code, gent, NOW) == api.join(code, person("Hana"), NOW) == other
    assert sizes(code, other) == [4, 4]


def test_both_tables_have_one_tally():
    code, other, _ = split(6)
    for table in (code, other):
        api.start(table, load_room(table).host_id, NOW, size=3)
        play(table)
    tallies = [tally_of(room, NOW) for room in Room.objects.all()]
    assert (len(tallies[0]), tallies[0]) == (6, tallies[1])


def test_someone_changes_tables_without_a_warning_unless_they_are_playing():
    code, other, (ana, besi, cen, *_) = split(6)
    assert api.join(other, cen, NOW, this_table=True) == other
    api.start(code, ana.pk, NOW)
    with pytest.raises(api.SeatedElsewhereError):
        api.join(other, besi, NOW, this_table=True)


def test_the_tables_become_one_again_and_the_spare_link_leads_there():
    code, other, (ana, *_) = split(7)
    api.start(other, load_room(other).host_id, NOW)
    api.start(code, ana.pk, NOW)
    with refused(Problem.STILL_PLAYING, code):
        api.unite(code, ana.pk, other, NOW)
    play(other)
    api.unite(code, ana.pk, other, NOW)
    assert benched(code) == ["Eri", "Fati", "Gent"]
    assert Client().get(f"/r/{other}/").url == f"/r/{code}/"
    assert api.join(other, person("Hana"), NOW) == code


def test_the_link_works_while_only_the_second_table_is_open():
    code, other, _ = split(6)
    api.close(code, Ending.IDLE, timezone.now())
    assert Client().get(f"/r/{code}/").url == f"/r/{other}/"
    assert api.join(code, person("Gent"), NOW) == other


@pytest.mark.django_db(transaction=True)
def test_a_split_that_races_a_leaver_and_a_newcomer_loses_nobody():
    code, (ana, *_, gent, hana) = gathering(*NINE[:8])
    ilir = person("Ilir")
    together(
        lambda: api.split(code, ana.pk, NOW),
        lambda: api.join(code, ilir, NOW),
        lambda: api.join(code, gent, NOW),
        lambda: api.leave_for_good(code, hana, NOW),
    )
    placed = [one.name for room in Room.objects.all() for one in load_room(room.code).people]
    assert sorted({*placed, "Hana"}) == list(NINE)
    assert (len(placed), Room.objects.count()) == (len(set(placed)), 2)


@pytest.mark.parametrize("opened", [False, True])
def test_an_invitation_works_a_week_later_with_its_name_and_rules(opened):
    week_ago = timezone.now() - timedelta(days=8)
    ana = Player.objects.create(name="Ana", created_at=week_ago)
    code = buttons.create_room(ana, week_ago, teams=True)
    api.change_setting(code, ana.pk, "hands", 3, week_ago)
    api.set_open(code, ana.pk, week_ago, to_strangers=opened)
    api.leave(code, ana.pk, week_ago)
    api.close(code, Ending.DESERTED, week_ago)
    retention.clean(timezone.now())
    page = Client().get(f"/r/{code}/").text
    assert "Ana invites you to play Murlan" in Markup(page).preview
    assert 'data-offer="sit"' in page
    _, besi, table = guest_at(f"/r/{code}/join/", name="Besi")
    room = load_room(code)
    assert (table, room.closed, room.host_id, room.rules.hands) == (code, False, besi.pk, 3)
    assert not room.policy.strangers


@pytest.mark.parametrize(("ending", "days"), [(Ending.IDLE, 31), (Ending.MODERATED, 0)])
def test_a_link_ends_after_30_days_or_by_a_moderator(ending, days):
    code, (ana,) = gathering("Ana")
    api.close(code, ending, NOW)
    with refused(Problem.CLOSED, code):
        api.join(code, ana, later(days=days))


def test_a_moderators_removal_holds_at_the_other_table_and_after_a_sleep():
    code, other, (_, besi, *_) = split(6)
    room_acts.remove_player(Warrant(None, "Rude", NOW), code, besi)
    with refused(Problem.EXPELLED, other):
        api.join(other, besi, NOW, this_table=True)
    for table in (other, code):
        api.close(table, Ending.IDLE, NOW)
    with refused(Problem.EXPELLED, code):
        api.join(code, besi, NOW)


def field_of(page):
    return re.search(r'name="name" value="([^"]*)"', page.text)[1]


def test_a_newcomers_field_is_filled_in_and_that_is_the_name_they_get(client):
    shown = field_of(client.get("/"))
    assert not Player.objects.exists()
    _, guest, code = guest_at("/rooms/", name=shown, shown_name=shown)
    assert guest.name == shown
    assert field_of(client.get(f"/r/{code}/"))


def test_a_guest_changes_their_name_with_the_button_but_an_old_page_changes_none():
    client, guest, code = guest_at("/rooms/", name="  Ana   Çela ")
    assert names(code)[0] == "Ana Çela"
    client.post(f"/r/{code}/join/", {"name": "Nëna", "shown_name": "Ana Çela"})
    for stale in ({"name": "Ana Çela", "shown_name": "Ana Çela"}, {"name": " "}):
        client.post("/practice/", stale)
    guest.refresh_from_db()
    assert guest.name == names(code)[0] == "Nëna"


@pytest.mark.parametrize(
    ("typed", "why"), [("A", "2 to 20"), ("Mira", "is taken"), ("Bot 1", "could pass for")]
)
def test_a_refused_name_stays_in_its_field_with_the_reason_and_seats_nobody(client, typed, why):
    code = buttons.create_room(member("Mira"), NOW, teams=True)
    for path in ("/rooms/", f"/r/{code}/join/"):
        page = client.post(path, {"name": typed})
        assert (page.status_code, field_of(page), why in page.text) == (422, typed, True)
    assert (Player.objects.count(), Room.objects.count()) == (1, 1)


def test_a_muted_guest_keeps_their_name_here_too():
    client, guest, code = guest_at("/rooms/", name="Ana")
    Sanction.objects.create(player=guest, kind="mute", reason="Rude", given_at=NOW)
    assert "while you are muted" in client.post(f"/r/{code}/join/", {"name": "Zana"}).text
    assert names(code)[0] == "Ana"
