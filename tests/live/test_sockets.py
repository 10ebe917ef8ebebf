import pytest
from autobahn.exception import Disconnected
from django.contrib.sessions.models import Session
from websockets.exceptions import ConnectionClosedError, InvalidStatus

from games.live.sockets.admission import MOST_SOCKETS_PER_PLAYER
from games.live.sockets.consumer import HEARTBEAT, RoomConsumer
from games.live.sockets.handshake import read_handshake
from games.rooms.models import Room
from tests.accounts.forms import PASSWORD
from tests.live.tables import gather
from tests.table.cards import cards_in


def handshake(host="localhost:8000", **headers):
    return read_handshake(
        {
            "headers": [(k.encode(), v.encode()) for k, v in {"host": host, **headers}.items()],
            "query_string": b"lang=xx",
            "url_route": {"kwargs": {"code": "AB3K9X"}},
        }
    )


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"origin": "null"},
        {"origin": "http://["},
        {"origin": "http://localhost:8001"},
        {"origin": "http://localhost:8000.other.example"},
        {"origin": "ftp://localhost:8000"},
        {"origin": "http://other.example", "host": "other.example"},
    ],
)
def test_only_a_page_of_this_very_site_may_open_a_socket(headers):
    assert handshake(**headers) is None


def test_a_handshake_reads_the_session_and_falls_back_to_the_sites_language():
    read = handshake(origin="http://LOCALHOST:8000", cookie="mode=solo; sessionid=abc")
    assert (read.origin, read.session_key, read.language) == ("http://localhost:8000", "abc", "en")


def test_a_socket_from_another_site_is_refused(visit):
    (host,) = gather(visit, 1)
    with pytest.raises(InvalidStatus, match="403"):
        host.connect(origin="http://other.example")


def test_a_socket_to_no_room_is_told_that_it_is_gone(visit):
    line = visit().open_line("AAAAAA", language="it")
    assert "Questa stanza non esiste più" in line.until('data-stage="gone"')
    with pytest.raises(ConnectionClosedError, match="4404"):
        line.until("anything more")


def test_tabs_that_watch_other_rooms_keep_nobody_from_their_own_table(visit):
    (host,), (other,) = gather(visit, 1), gather(visit, 1)
    for _ in range(MOST_SOCKETS_PER_PLAYER):
        host.connect(other.code)
    assert 'data-action="start"' in host.connect().frames[0]


def test_one_person_cannot_open_sockets_without_end(visit):
    host, friend = gather(visit, 2)
    for _ in range(MOST_SOCKETS_PER_PLAYER):
        host.connect()
    with pytest.raises(InvalidStatus, match="403"):
        host.connect()
    friend.connect()


def test_logging_out_takes_the_cards_from_an_open_socket_and_refuses_its_moves(table):
    ana, code = table[0], table[0].code
    ana.post("/accounts/signup/", username=f"Ana.{code}", password1=PASSWORD)
    line = ana.connect(code)
    assert "3S" in line.hand

    ana.post("/accounts/logout/")

    assert not cards_in(line.until('data-reason="session_ended"'))
    assert line.hand == []
    assert 'data-reason="not_seated"' in line.move("play", ["3S"])


def test_a_socket_from_before_logging_in_does_not_outlive_the_logout(table):
    ana, code = table[0], table[0].code
    line = ana.connect()
    ana.post("/accounts/signup/", username=f"Ana.{code}", password1=PASSWORD)
    ana.post("/accounts/logout/")
    assert (line.refusal(), line.hand) == ("session_ended", [])


def test_a_session_that_was_ended_elsewhere_has_its_next_action_refused(table, in_database):
    line = table[0].connect()
    with in_database():
        Session.objects.get(pk=table[0].cookie("sessionid")).delete()
    assert 'data-reason="session_ended"' in line.move("play", ["3S"])
    assert (line.seq, line.hand, table[0].connect().hand) == (0, [], [])


def test_someone_is_offline_only_once_their_last_tab_closes(table, in_database):
    watching, one_tab, other_tab = table[1].connect(), table[2].connect(), table[2].connect()
    last_tab = table[3].connect()
    one_tab.socket.close()
    last_tab.socket.close()
    watching.until('<div id="who-2" class="who offline"')
    other_tab.send("pass", seq=0)
    other_tab.refusal()
    with in_database():
        assert Room.objects.get(code=table[0].code).seats.get(number=2).online


def test_a_quiet_line_has_a_heartbeat_and_catches_up_with_an_unannounced_change(visit, in_database):
    (host,) = gather(visit, 1)
    line = host.connect()
    line.until(HEARTBEAT)
    with in_database():
        Room.objects.filter(code=host.code).update(turn_seconds=60, revision=1000)
    line.until('value="60" checked')


async def test_a_socket_that_is_closing_does_not_fail_whoever_pushes_to_it():
    attempts = []

    async def daphne_mid_close(message):
        attempts.append(message["text"])
        raise Disconnected("Attempt to send on a closed protocol")

    socket = RoomConsumer()
    socket.base_send, socket.sent_at = daphne_mid_close, float("-inf")
    await socket.beat()
    assert attempts == [HEARTBEAT]
