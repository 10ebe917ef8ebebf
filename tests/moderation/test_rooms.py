import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.chat import messages as chat
from games.play.models import Attendance, Ending
from games.ratings.models import Rating, Result
from games.rooms import api
from games.rooms.models import ChatMessage, Room
from games.rooms.snapshots import load_room
from games.table.problems import Problem
from tests.moderation.desk import Desk, address, logged, report
from tests.play.games import NOW, person
from tests.profiles.pages import browser_of
from tests.ratings.tables import member, play, table
from tests.rooms import buttons
from tests.rooms.rooms import playing_room, refused, waiting_room

pytestmark = pytest.mark.django_db


def test_the_overview_counts_rooms_and_puts_reported_ones_first():
    desk = Desk()
    playing, players = playing_room()
    waiting, _ = waiting_room(2)
    closed, _ = waiting_room(1)
    desk.do("close", closed)
    report(players[0], room=Room.objects.get(code=playing))
    context = desk.get("").context
    assert context["census"] == {"playing": 1, "waiting": 1, "people": 6}
    assert [room.code for room in context["page"]] == [playing, waiting]
    assert [room.code for room in desk.get("", state="waiting").context["page"]] == [waiting]


def test_a_thousand_rooms_cost_the_overview_no_more_queries_or_rows():
    desk = Desk()
    waiting_room(2)
    desk.read("")  # The first request also renews the session.
    with CaptureQueriesContext(connection) as few:
        desk.read("")
    expected = len(few)
    Room.objects.bulk_create(
        Room(code=f"{number:06}", kind="private", rules={}, active_at=NOW) for number in range(999)
    )
    with CaptureQueriesContext(connection) as many:
        page = desk.read("", page=50)
    assert len(many) == expected
    assert page.count('class="room-code"') == 20


def test_a_poll_gets_its_part_only_when_that_has_changed():
    desk = Desk()
    version = re.search(r'id="live-rooms".*?"X-Version": "(\w+)"', desk.read(""))[1]
    headers = {"HX-Request": "true", "HX-Trigger": "live-rooms", "X-Version": version}
    assert desk.client.get(address(""), headers=headers).status_code == 204
    code, _ = waiting_room(1)
    part = desk.client.get(address(""), headers=headers).text
    assert code in part
    assert "<input" not in part
    desk.client.logout()
    assert desk.client.get(address(""), headers=headers).headers["HX-Refresh"] == "true"


def test_search_finds_a_room_by_code_and_a_person_by_name():
    desk = Desk()
    code, _ = waiting_room(1)
    partly, wholly = person("Big Ëndrra"), member("Ëndrra")
    assert address("room", code) in desk.read("search", q=f"http://site/r/{code.lower()}/")
    assert list(desk.get("search", q="Ëndrra").context["people"]) == [wholly, partly]
    assert list(desk.get("search", q="endrra").context["people"]) == [wholly, partly]
    for nothing in ("", "%", "\0", "x" * 201, "[(", "e" * 60, "\ufdfa" * 200):
        assert "Nothing matches." in desk.read("search", q=nothing)


@pytest.mark.parametrize("typed", ["pellumbi", "PËLLUMBI", "pellumbi26", "Pëllumbi 26"])
def test_search_and_the_log_ignore_case_and_accents(typed):
    desk, guest = Desk(), person("Pëllumbi 26")
    desk.do("warn", guest.pk)
    desk.do("warn", person("Pelikani 26").pk)
    assert list(desk.get("search", q=typed).context["people"]) == [guest]
    assert [entry.player_id for entry in desk.get("log", q=typed).context["page"]] == [guest.pk]


def test_search_and_the_log_know_the_name_that_still_logs_in_after_a_reset():
    desk, rude = Desk(), member("Çakalli")
    desk.do("reset_name", rude.pk)
    desk.do("warn", rude.pk)
    assert list(desk.get("search", q="cakalli").context["people"]) == [rude]
    assert [entry.act for entry in desk.get("log", q="cakall").context["page"]] == [
        "warning",
        "name",
    ]


def test_a_rooms_people_come_before_its_chat():
    page = Desk().read("room", playing_room()[0])
    assert page.index('data-act="remove"') < page.index('id="live-chat"')


def test_a_moderator_sees_the_pile_and_no_hand_even_at_their_own_table():
    desk = Desk()
    code = table(desk.player, member())
    game = play(code, until=lambda game: game.state.view(None).pile)
    pile = {card.code for card in game.state.view(None).pile.cards}
    for reader in (desk, Desk("Genti")):
        assert set(re.findall(r'data-card="(\w+)"', reader.read("room", code))) == pile


def test_a_moderator_who_plays_cannot_read_the_spectators():
    desk = Desk()
    code = table(desk.player, opener=buttons.create_room)
    chat.say(code, person().pk, NOW, text="He has the joker")
    assert "He has the joker" in Desk("Genti").read("room", code)
    assert "He has the joker" not in desk.read("room", code)
    assert "He has the joker" not in desk.get("delete", ChatMessage.objects.get().pk).text


def test_a_notice_reaches_the_room_and_a_deleted_message_leaves_it():
    desk = Desk()
    code, (ana,) = waiting_room(1)
    chat.say(code, ana.pk, NOW, text="Idiot")
    insult = ChatMessage.objects.get()
    desk.do("notice", code, text="Keep it\ncivil")
    desk.do("delete", insult.pk)
    assert [(said.player_id, said.text) for said in load_room(code).chat] == [
        (None, "Keep it civil")
    ]
    assert "<del><bdi>Idiot" in desk.read("room", code)
    assert "Idiot" not in desk.read("log")
    assert desk.post("delete", insult.pk).status_code == 409
    assert logged() == ["notice", "delete-message"]


def test_a_bot_takes_a_removed_players_seat_for_good():
    desk = Desk()
    code, players = playing_room()
    desk.do("remove", code, players[1].pk)
    assert load_room(code).game.seats[1].attendance is Attendance.REMOVED
    with refused(Problem.EXPELLED, code):
        api.join(code, players[1], NOW)
    assert desk.post("remove", code, players[1].pk).status_code == 409
    assert logged() == ["remove"]


@pytest.mark.parametrize("room", [playing_room, waiting_room])
def test_only_the_removed_player_is_told_so_at_the_table(room):
    code, (stays, removed) = room(2)
    Desk().do("remove", code, removed.pk)
    pages = [browser_of(one).get(f"/r/{code}/").text for one in (removed, stays, person())]
    assert ["A moderator removed you" in page for page in pages] == [True, False, False]
    assert 'data-action="join"' not in pages[0]


def test_a_removed_spectator_can_say_no_more():
    desk, heckler = Desk(), person("Heckler")
    code, _ = playing_room()
    chat.say(code, heckler.pk, NOW, text="Boo")
    assert address("remove", code, heckler.pk) in desk.read("room", code)
    desk.do("remove", code, heckler.pk)
    with refused(Problem.EXPELLED, code):
        chat.say(code, heckler.pk, NOW, text="Boo")


def test_a_locked_room_seats_nobody_until_it_is_unlocked():
    desk, late = Desk(), person("Late")
    code, _ = waiting_room(1)
    desk.do("lock", code)
    with refused(Problem.LOCKED, code):
        api.join(code, late, NOW)
    desk.do("unlock", code)
    api.join(code, late, NOW)
    assert logged() == ["lock", "unlock"]


def test_closing_a_rated_game_moves_no_rating_and_blames_nobody():
    desk, players = Desk(), [member() for _ in range(4)]
    code = table(*players)
    assert play(code, until=lambda game: game.seq > 5).rated
    api.leave(code, players[0].pk, NOW)
    desk.do("close", code)
    assert load_room(code).game.ending == Ending.MODERATED
    assert list(Result.objects.values_list("outcome", "change")) == [("unfinished", None)] * 4
    assert not Rating.objects.exists()
    assert "A moderator closed it" in browser_of(players[1]).get(f"/r/{code}/").text
    assert "This room has closed." in desk.post("lock", code).text
    assert address("close", code) not in desk.read("room", code)
    assert logged() == ["close"]


def test_a_rooms_page_names_the_game_being_played_not_the_largest_that_it_could_hold():
    desk, (code, (host, *_)) = Desk(), waiting_room(3)
    api.change_setting(code, host.pk, "hands", 3, NOW)
    api.start(code, host.pk, NOW, size=3)
    page = desk.read("room", code)
    assert "3 players · Standard · 3 hands" in page
    assert page.count('class="seat"') == 3
