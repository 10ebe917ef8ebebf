"""What a ban, a mute, a log-in, a download, a deletion and time do to a tournament's people."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import Player
from games.membership import export
from games.membership.deleting import delete_player
from games.membership.guests import adopt
from games.rooms import api as rooms
from games.tournaments import api
from games.tournaments.api import Refusal
from games.tournaments.models import Close, Entrant, Seating, Tournament
from tests.moderation.desk import Desk
from tests.moderation.public import sanction
from tests.play.games import person
from tests.profiles.pages import browser_of, html_of
from tests.ratings.tables import member
from tests.rooms.rooms import clean_in
from tests.tournaments.events import Event, refused

pytestmark = pytest.mark.django_db


def log_in(guest, heir):
    adopt(guest, heir.user, timezone.now())


def seated(event, number=None):
    """Whom that round's games seated."""
    return [s.player for t in event.tables(number) for s in t.room.game.seats.exclude(player=None)]


def people(event):
    return {one.player for one in event.stored.people()}


def make_member(guest):
    """As signing up does."""
    account = member("Heir")
    user = account.user
    account.delete()
    adopt(guest, user, timezone.now())
    return Player.objects.get(pk=guest.pk)


@pytest.mark.parametrize("duplicate", [False, True])
@pytest.mark.parametrize("term", ["day", "ever"])
def test_a_ban_takes_an_entrant_out_and_their_table_plays_on(term, duplicate):
    event = Event(4, hands=2, duplicate=duplicate).start()
    rude = event.people[0]
    Desk().do("ban", rude.pk, term=term)
    assert rooms.rooms_of(rude) == []
    with refused(Refusal.SHUT_OUT):
        event.enter(rude)
    event.play_all()
    assert (event.stored.ending, set(seated(event))) == (Close.PLAYED, set(event.people[1:]))
    assert (event.line(rude).by_round, event.line(rude).gone) == ((0, None), True)


def test_after_a_ban_has_run_out_they_enter_again_and_find_their_points():
    event = Event(4).start().play_round()
    first = event.standings()[0]
    best = Entrant.objects.get(entry=first.entry_id).player
    Desk().do("ban", best.pk, term="hour")
    event.now += timedelta(hours=2)
    event.enter(best)
    assert event.line(best) == first


@pytest.mark.parametrize(("term", "goes_on"), [("day", False), ("ever", True)])
def test_a_pause_waits_for_a_banned_organiser_only_if_they_will_be_back(term, goes_on):
    event = Event(4).start()
    api.set_pause(*event.as_organiser, event.now, paused=True)
    event.play_round()
    Desk().do("ban", event.organiser.pk, term=term)
    answer = browser_of(event.organiser).post(f"{event.path}run/", {"end": ""})
    assert (answer.status_code, event.stored.ended_at) == (403, None)
    assert event.tick(timezone.now()).row.rounds.count() == (2 if goes_on else 1)


def test_without_its_organiser_only_one_with_a_start_time_begins():
    organiser, soon = person(), timezone.now() + timedelta(hours=1)
    untimed, timed = Event(organiser=organiser), Event(organiser=organiser, starts_at=soon)
    Desk().do("ban", organiser.pk, term="ever")
    assert untimed.stored.ending == Close.LAPSED
    assert set(seated(timed.tick(soon))) == set(timed.people)


def test_a_muted_organiser_runs_it_and_takes_a_notice_down_but_writes_nothing():
    event = Event(4)
    api.send_notice(*event.as_organiser, "Welcome", event.now)
    Desk().do("mute", event.organiser.pk, term="day")
    browser = browser_of(event.organiser)
    for path, field in [(f"{event.path}run/", "notice"), ("/tournaments/", "name")]:
        assert "while you are muted" in browser.post(path, {field: "Rude"}).text
    assert Tournament.objects.get().notice == "Welcome"
    browser.post(f"{event.path}run/", {"notice": ""})
    assert (event.stored.notice, len(seated(event.start()))) == ("", 4)


@pytest.mark.parametrize("duplicate", [False, True])
@pytest.mark.parametrize("when", ["before", "during", "between", "after"])
def test_a_guest_who_logs_in_brings_their_entry_seat_and_points(when, duplicate):
    event, heir = Event(4, hands=2, duplicate=duplicate), member("Heir")
    guest = event.people[0]
    entry = event.entrant(guest).entry
    steps = {"before": event.start, "during": event.play_round, "between": event.play_all}
    for moment, step in (steps | {"after": event.tick}).items():
        if moment == when:
            log_in(guest, heir)
            assert len(rooms.rooms_of(heir)) == (when == "during")
        step()
    assert event.entrant(heir).entry == entry
    assert (event.line(heir).names, people(event)) == (("Heir",), {heir, *event.people[1:]})
    assert [one.missed for one in entry.seatings.all()] == [0, 0]


@pytest.mark.parametrize("same_table", [True, False])
def test_where_both_are_playing_the_account_keeps_its_own_seat_and_entry(same_table):
    event = Event(8).start()
    first, second = ([seat.player for seat in t.room.people()] for t in event.tables())
    heir, guest = make_member(first[0]), (first if same_table else second)[1]
    entry, room = event.entrant(heir).entry, event.room_of(heir)
    log_in(guest, heir)
    assert (rooms.rooms_of(heir), rooms.rooms_of(guest)) == ([room], [])
    event.play_all()
    assert (seated(event).count(heir), guest in seated(event)) == (1, False)
    assert (event.entrant(heir).entry, event.line(guest).by_round) == (entry, (0, None))
    assert [one.missed for one in entry.seatings.all()] == [0, 0]


def test_where_both_wait_for_the_start_one_entry_is_left():
    event = Event(4)
    heir = event.enter(member("Heir"))
    log_in(event.people[0], heir)
    assert (event.row.entries.count(), people(event)) == (4, set(event.people[1:]))


@pytest.mark.parametrize("played", [False, True])
def test_a_guest_who_has_left_does_not_take_the_account_out(played):
    event = Event(4)
    guest = event.people[0]
    if played:
        event.start().play_round()
    api.leave(event.pk, guest.pk, event.now)
    heir = event.enter(member("Heir"))
    log_in(guest, heir)
    assert heir in people(event)
    assert Seating.objects.filter(entry=event.entrant(heir).entry).exists() == played


def test_a_guest_without_a_partner_does_not_break_up_the_accounts_pair():
    event = Event([heir := member("Heir"), person("Mate"), guest := person("Single")], pairs=True)
    log_in(guest, heir)
    assert [line.names for line in event.standings()] == [("Heir", "Mate")]
    assert event.row.entries.count() == 1


def test_partners_who_turn_out_to_be_one_person_need_another():
    event = Event([guest := person("Guest"), heir := member("Heir")], pairs=True)
    log_in(guest, heir)
    assert (people(event), event.standings()) == ({heir}, ())
    event.enter(person("Mate"), partner=heir)
    assert event.line(heir).names == ("Heir", "Mate")


def test_partners_at_a_table_who_are_one_person_go_on_with_a_bot():
    event = Event(4, pairs=True).start()
    guest, heir = event.people[0], make_member(event.people[1])
    log_in(guest, heir)
    assert (len(rooms.rooms_of(heir)), rooms.rooms_of(guest)) == (1, [])
    event.play_all()
    assert (event.stored.ending, set(seated(event))) == (Close.PLAYED, set(event.people[1:]))


@pytest.mark.parametrize("entered", [False, True])
def test_a_removed_guest_stays_out_after_logging_in(entered):
    event, heir = Event(1), member("Heir")
    (guest,) = event.people
    api.set_removed(*event.as_organiser, event.entrant(guest).pk, event.now, removed=True)
    if entered:
        event.enter(heir)
    log_in(guest, heir)
    with refused(Refusal.SHUT_OUT):
        event.enter(heir)


def test_a_guest_organiser_who_logs_in_goes_on_running_it():
    event, heir = Event(4), member("Heir")
    log_in(event.organiser, heir)
    with refused(Refusal.NOT_ORGANISER):
        event.start()
    browser_of(heir).post(f"{event.path}run/", {"start": 1})
    assert len(seated(event.tick(timezone.now()))) == 4


def test_logging_in_to_an_account_that_is_banned_for_good_leaves_nobody_waiting():
    event, heir = Event(4), member("Heir")
    event.enter(event.organiser)
    api.set_pause(*event.start().as_organiser, event.now, paused=True)
    sanction(heir, "ban")
    log_in(event.organiser, heir)
    assert (event.stored.paused, heir in people(event), rooms.rooms_of(heir)) == (False, False, [])


def test_the_download_has_ones_entries_and_what_one_organised_but_no_secret():
    event = Event(4, rounds=3, duplicate=True)
    api.send_notice(*event.as_organiser, "Coffee is ready", event.now)
    event.start().play_round().tick()
    best = Entrant.objects.filter(entry=event.standings()[0].entry_id).get()
    texts = ["".join(export.everything_of(one)) for one in (best.player, event.organiser)]
    (entered,), (organised,) = (
        json.loads(text)[key]
        for text, key in zip(texts, ("tournaments", "tournaments_organised"), strict=True)
    )
    assert (entered["code"], entered["points"], entered["podium"]) == (event.code, 3, None)
    assert (organised["name"], organised["notice"]) == ("Kafe Flora", "Coffee is ready")
    for secret in (*event.row.last_round().secrets, best.entry.token):
        assert secret not in "".join(texts)


@pytest.mark.filterwarnings("ignore:StreamingHttpResponse")
def test_a_deleted_entrant_leaves_their_points_and_no_name():
    event = Event([gone := member("Anisa"), *map(person, ("Besi", "Cen", "Dua"))], rounds=3)
    event.start().play_round().tick()
    before = [line.total for line in event.standings()]
    delete_player(gone, event.now)
    assert [line.total for line in event.standings()] == before
    assert gone not in seated(event.play_all())
    for rest in ("", "projector/", "rounds/1/", "standings.csv"):
        page = b"".join(browser_of(None).get(event.path + rest)).decode()
        assert ("Anisa" in page, "Deleted player" in page) == (False, True), rest


def test_a_deleted_organiser_leaves_no_notice_and_the_rounds_go_on():
    event = Event(4, organiser=member("Anisa")).start()
    api.send_notice(*event.as_organiser, "Call me", event.now)
    api.set_pause(*event.as_organiser, event.now, paused=True)
    delete_player(event.organiser, event.now)
    player = event.people[0]
    pages = html_of(event.path, player) + html_of(f"/r/{event.room_of(player).code}/", player)
    assert ("Call me" in pages, event.stored.organiser) == (False, None)
    assert event.play_round().tick().play_round().stored.ending == Close.PLAYED


def test_a_waiting_tournament_keeps_its_guests_until_it_has_lapsed_and_gone():
    event = Event(2)
    api.leave(event.pk, event.people[1].pk, event.now)
    clean_in(days=7)
    assert set(Player.objects.all()) == {event.organiser, event.people[0]}
    clean_in(days=29)
    assert event.stored.ended_at is None
    clean_in(days=30)
    clean_in(days=59)
    assert (event.stored.ending, Player.objects.count()) == (Close.LAPSED, 2)
    clean_in(days=60)
    assert (Tournament.objects.count(), Player.objects.count()) == (0, 0)


def test_one_with_a_start_time_waits_for_it_and_a_paused_one_lapses_with_its_podium():
    planned = Event(starts_at=timezone.now() + timedelta(days=80))
    paused = Event().start()
    api.set_pause(*paused.as_organiser, paused.now, paused=True)
    paused.play_round()
    for days in (31, 70):
        clean_in(days=days)
    assert (planned.stored.ending, paused.stored.ending) == ("", Close.LAPSED)
    assert paused.row.entries.filter(place=1).exists()


def test_a_ban_takes_the_organisers_notice_down():
    event = Event(4)
    api.send_notice(*event.as_organiser, "Rude", event.now)
    api.withdraw(event.organiser.pk, event.now, for_good=False)
    assert (event.stored.notice, event.stored.ended_at) == ("", None)


def test_a_log_in_leaves_no_two_with_one_name():
    heir = member("Besa")
    event = Event([person(heir.name), person("Someone")])
    log_in(event.people[1], heir)
    assert [one.names for one in event.standings()] == [(f"{heir.name} 2",), (heir.name,)]
