import json
import re

import pytest

from games.live.sockets.messages import (
    ACTION_COST,
    BURST,
    LONGEST_MESSAGE,
    MESSAGES_PER_SECOND,
    Throttle,
)
from games.play.models import Game
from games.rooms.models import Room
from tests.live.tables import gather
from tests.table.cards import cards_in

OPENING = {"action": "play", "seq": 0, "cards": ["3S"]}


def opening(**changes):
    return json.dumps(OPENING | changes)


REFUSED = [
    (opening(action="pass"), "must_lead"),
    (opening(cards=["4S"]), "needs_three_of_spades"),
    (opening(cards=["3S", "9S"]), "not_a_combination"),
    (opening(cards=[]), "not_a_combination"),
    (opening(cards=["KS"]), "cards_not_held"),
    (opening(cards=["3S", "3S"]), "cards_not_held"),
    (opening(action="give"), "wrong_phase"),
    (opening(seq=1), "stale"),
    (opening(game="thegamebefore"), "stale"),
    (opening(action="next-hand"), "not_alone"),
    (opening(action="set", setting="target", value=7), "not_waiting"),
    (opening(action="reopen"), "still_playing"),
    *(
        (message, "malformed")
        for message in (
            "",
            "{",
            "[]",
            "null",
            "[" * 4000,
            opening().encode(),
            opening(action=None),
            opening(action=["play"]),
            opening(action="<b>cheat</b>"),
            opening(action="sit", seat=4),
            opening(seq=None),
            opening(seq=False),
            opening(seq=-1),
            opening(seq=0.0),
            opening(seq="²"),
            opening(seq="9" * 3000),
            opening(game=7),
            opening(cards=[0]),
            opening(cards=[["3S"]]),
            opening(cards={"3S": 1}),
            opening(cards=["1S"]),
            opening(cards=["\ud800"]),
            opening(cards=["3S"] * 20),
            opening(padding="x" * LONGEST_MESSAGE),
            opening(padding="x" * 200_000),
        )
    ),
]


def test_a_bad_message_gets_its_reason_changes_nothing_and_leaves_the_socket_open(
    table, in_database
):
    def stored():
        with in_database():
            return list(Game.objects.filter(room__code=table[0].code).values())

    line = table[0].connect()
    before = stored()
    for message, reason in REFUSED:
        line.socket.send(message)
        assert line.refusal() == reason, message[:80]
    assert stored() == before
    line.move("play", ["3S"])
    assert line.pile == ["3S"]


def test_a_move_reaches_every_seat_and_spectator_as_the_regions_that_changed(table, visit):
    first, second = table[0].connect(), table[1].connect()
    watching = visit().connect(table[0].code)
    first.move("play", ["3S"])
    for line in (second, watching):
        frame = line.until('data-seq="1"')
        assert line.pile == ["3S"]
        assert 'id="hand"' not in frame
        assert 'id="sheet"' not in frame
    assert (first.my_turn, second.my_turn, "3S" in first.hand) == (False, True, False)


def test_the_session_and_not_the_message_says_which_seat_moves(table, visit):
    guest = visit().post("/name/", name="Zana")
    for line, reason in (
        (table[1].connect(), "not_your_turn"),
        (guest.connect(table[0].code), "not_seated"),
        (visit().connect(table[0].code), "not_seated"),
    ):
        line.socket.send(opening(seat=0))
        assert line.refusal() == reason


def test_a_pass_tapped_offline_is_refused_a_turn_later_with_the_table_as_it_stands(table):
    lines = [person.connect() for person in table]
    for seq, card in enumerate(["3S", "4H", None, None, "9S"]):
        lines[seq % 4].reach(seq)
        lines[seq % 4].move(*(("play", [card]) if card else ("pass",)))
    lines[1].socket.close()

    back = table[1].connect()
    back.send("pass", seq=1)

    answer = back.until('data-reason="stale"')
    assert 'id="hand"' in answer
    assert (back.seq, back.my_turn, back.pile) == (5, True, ["9S"])


def test_the_same_move_from_two_tabs_is_made_once(table):
    tabs = table[0].connect(), table[0].connect()
    for tab in tabs:
        tab.socket.send(opening())
    reasons = []
    for tab in tabs:
        tab.send("nothing")
        while (reason := tab.refusal()) != "malformed":
            reasons.append(reason)
    assert (reasons, [tab.seq for tab in tabs]) == (["stale"], [1, 1])


def test_a_flood_is_told_to_slow_down_and_the_socket_stays_open(table):
    line = table[0].connect()
    for _ in range(3 * BURST):
        line.socket.send("{}")
    line.until('data-reason="too_fast"')
    table[0].connect().move("play", ["3S"])
    line.reach(1)


def test_the_throttle_allows_a_burst_then_a_steady_rate_and_saves_nothing_up():
    throttle = Throttle(0)

    def allowed(now):
        return sum(throttle.allow(now) for _ in range(2 * BURST))

    assert [allowed(0), allowed(1), allowed(3600)] == [BURST, MESSAGES_PER_SECOND, BURST]
    throttle.settle(legal_move=True)
    assert allowed(3600) == 1
    throttle.settle(legal_move=False)
    assert allowed(3601) == MESSAGES_PER_SECOND - ACTION_COST + 1


def test_the_waiting_room_is_set_up_over_the_socket_and_everyone_sees_it(visit, in_database):
    host, friend = gather(visit, 2)
    hosts, friends = host.connect(), friend.connect()
    friends.send("add-bot", seat=2)
    assert friends.refusal() == "not_host"

    friends.send("sit", seat=3)
    friends.until('<li data-seat="3" class="mine"')
    hosts.send("add-bot", seat=1)
    hosts.send("set", setting="target", value=7)
    friends.until('value="7" checked')
    hosts.send("remove", player=re.search('data-player="(.*?)"', "".join(hosts.frames))[1])
    friends.until('data-action="join"')

    with in_database():
        seats = Room.objects.get(code=host.code).seats.values_list("number", "bot_level")
        assert list(seats) == [(0, ""), (1, "medium")]


def test_leave_hands_the_seat_to_a_bot_and_return_takes_it_back(table):
    own, others = table[0].connect(), table[1].connect()
    table[0].post(f"/r/{table[0].code}/leave/")
    others.reach(1)
    assert "3S" in others.pile
    own.until('data-action="return"')
    own.send("return")
    own.until('<p id="away" hidden>')


def test_giving_a_seat_up_takes_the_cards_from_its_open_socket(table):
    line = table[3].connect()
    table[3].post("/rooms/", give_up=table[3].code)
    assert not cards_in(line.until('id="stage"'))
    line.send("return")
    assert line.refusal() == "not_seated"


def test_a_socket_that_reconnects_by_itself_is_no_return(table):
    code = table[1].code
    table[1].post(f"/r/{code}/leave/")
    for _ in range(2):
        line = table[1].connect(code)
        line.send("seed", tap=1)
        line.until("<!--1-->")
        assert 'data-action="return"' in "".join(line.frames)
        assert '<p id="away" hidden>' not in "".join(line.frames)
        line.socket.close()


@pytest.mark.parametrize(("cards", "refused"), [(["3S"], False), (["4S"], True)])
def test_a_move_sent_again_after_a_lost_line_is_refused_only_if_it_was_not_made(
    table, cards, refused
):
    table[0].connect().move("play", ["3S"])
    back = table[0].connect()
    back.send("play", seq=0, cards=cards, tap=7, again=True)
    back.until("<!--7-->")
    assert ('data-reason="stale"' in "".join(back.frames), back.seq) == (refused, 1)


def test_a_tap_that_was_meant_for_an_earlier_game_gets_a_reason(visit):
    (host,) = gather(visit, 1)
    line = host.connect()
    line.send("start", next="0" * 64)
    assert line.refusal() == "moved_on"
    meant = re.search('data-commitment="(.*?)"', host.html)[1]
    line.send("start", next=meant)
    line.reach(0)
    line.send("start", next=meant)
    assert line.refusal() == "under_way"
    line.send("next-hand", seq=0)
    assert line.refusal() == "dealt"
