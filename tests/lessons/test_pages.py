"""The lesson's pages and sockets, on the real server."""

import re

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from accounts.models import Player
from games.exercises import consumer
from games.play.models import Game
from games.rules import STANDARD
from tests.live.tables import gather, start
from tests.staging import database_of


def open_step(visitor, slug, trail="", origin=None):
    build = re.search(r"build=(\w+)", visitor.get("/rules/").html)[1]
    return visitor.open_socket(f"/ws/learn/{slug}/?lang=en&build={build}&stage={trail}", origin)


def coach(frame):
    return dict(re.findall(r'data-(\w+)="([^"]*)"', re.search(r'<p id="coach"[^>]*>', frame)[0]))


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("mark", "step"), [("", "following"), ("bombs", "bombs"), ("<b>", "following")]
)
def test_the_lesson_opens_at_its_bookmark_and_makes_no_guest(client, mark, step):
    client.cookies["lesson"] = mark
    assert client.get("/learn/").context["step"] == step
    assert not Player.objects.exists()
    assert "sessionid" not in client.cookies


@pytest.mark.django_db
def test_an_unknown_step_is_not_found(client):
    assert client.get("/learn/poker/").status_code == 404


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("path", "framers"),
    [("/learn/?framed", "'self'"), ("/learn/", "'none'"), ("/rules/?framed", "'none'")],
)
def test_only_the_framed_lesson_may_be_framed_and_only_by_the_site(client, path, framers):
    assert client.get(path)["Content-Security-Policy"].endswith(f"frame-ancestors {framers}")


def test_someone_with_a_seat_is_led_to_their_room_or_called_back_or_warned(
    visit, server, django_db_blocker
):
    host, _ = gather(visit, 2)
    code = host.code
    assert host.get("/learn/").url.endswith(f"/r/{code}/#learn")
    assert "/learn/" in host.get("/learn/?framed").url

    start(host.get(f"/r/{code}/"), clock=0)
    assert "Your game is on" in host.get("/learn/").html
    assert "without you" not in host.html

    with database_of(server, django_db_blocker):
        game = Game.objects.filter(room__code=code)
        game.update(ending="deserted", ended_at=game.get().started_at, deadline=None)
    assert "without you" in host.get("/learn/").html


def test_the_rules_refuse_the_coach_objects_and_the_bots_answer(visit):
    line = open_step(visit(), "order")
    line.reach(0)
    assert 'data-reason="does_not_beat"' in line.move("play", ["KC"])
    line.send("play", seq=0, cards=["RJ"])
    assert coach(line.until("objecting"))["trail"] == ""
    line.move("play", ["2H"])
    line.reach(4)
    assert line.pile == ["BJ"]
    assert coach(line.move("play", ["RJ"]))["mood"] == "solved"


def test_a_new_socket_goes_on_from_the_trail_and_a_repeated_tap_is_made_once(visit):
    line = open_step(visit(), "order", trail="2H_r")
    line.reach(4)
    line.send("play", seq=0, cards=["2H"], again=True, tap=7)
    line.until("<!--7-->")
    assert not any('id="notice"' in frame for frame in line.frames)
    line.send("play", seq=0, cards=["RJ"])
    assert line.refusal() == "stale"
    assert "RJ" in line.hand


def test_no_frame_of_a_whole_hand_shows_a_card_before_it_is_played(visit):
    line = open_step(visit(), "hand")
    line.reach(0)
    known = set(line.hand)
    while line.status["phase"] != "over":
        line.take_turn(STANDARD)
        line.wait_for(lambda: line.my_turn or line.status["phase"] == "over")
    for frame in line.frames:
        if pile := re.search(r'<div id="pile".*?</div>', frame):
            known |= set(re.findall(r'data-card="(\w+)"', pile[0]))
        assert set(re.findall(r'data-card="(\w+)"', frame)) <= known


@pytest.mark.parametrize(
    "text",
    ["", "[]", '{"action": "start"}', '{"action": "play", "seq": 0, "cards": 3}', "x" * 5000],
    ids=range(5),
)
def test_nonsense_is_refused_and_the_socket_stays_open(visit, text):
    line = open_step(visit(), "passing")
    line.reach(0)
    line.socket.send(text)
    assert line.refusal() == "malformed"
    assert coach(line.move("pass"))["mood"] == "solved"


def test_a_flood_is_told_to_wait(visit):
    line = open_step(visit(), "passing")
    line.reach(0)
    for _ in range(300):
        line.send("hint")
    line.until('data-reason="too_fast"')


def test_another_sites_page_and_an_unknown_step_get_no_table(visit):
    with pytest.raises(InvalidStatus):
        open_step(visit(), "order", origin="http://elsewhere.example")
    line = open_step(visit(), "poker")
    line.until('data-stage="gone"')
    with pytest.raises(ConnectionClosed):
        line.until("never")


def test_sockets_are_limited_by_address_and_in_all(monkeypatch):
    monkeypatch.setitem(consumer._open, "192.0.2.1", consumer.MOST_SOCKETS_PER_ADDRESS)
    assert not consumer._has_space("192.0.2.1")
    assert consumer._has_space("192.0.2.2")
    monkeypatch.setitem(consumer._open, None, consumer.MOST_SOCKETS)
    assert not consumer._has_space("192.0.2.2")
