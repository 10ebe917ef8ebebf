"""Everything that a table's browsers are sent, held against the games' own records."""

import json
import math
from dataclasses import asdict

import pytest
from django.utils import timezone

from games.rooms import api
from games.rooms.models import Room
from games.rules import Rules, positions, read_record
from tests.live.tables import game_id, gather
from tests.table.cards import cards_in, may_know

LONG_ENOUGH = "5e" * 32
"""A secret whose game of four has an exchange."""
SETS_ASIDE_LOW_SPADES = "10" * 32


class Table:
    """The players and a spectator, who keep every page and frame."""

    def __init__(self, visit, rules):
        self.rules = rules
        self.people = [*gather(visit, rules.seats), visit()]
        self.code = self.people[0].code
        self.lines = [person.connect(self.code) for person in self.people]
        for line in self.lines:
            line.send("show-plays")
        self.pages = [[] for _ in self.people]
        self.load_pages()

    def load_pages(self):
        for person, line, pages in zip(self.people, self.lines, self.pages, strict=True):
            pages.append((person.get(f"/r/{self.code}/").html, line.status))

    def await_game(self):
        for line in self.lines:
            frame = line.until("data-game=")
        self.load_pages()
        return game_id(frame)

    def settle(self):
        """Wait until all show the same position, in which someone is to move or has won."""
        leader = max(self.lines, key=lambda line: line.seq)
        leader.wait_for(lambda: leader.status["phase"] != "between")
        for line in self.lines:
            line.wait_for(lambda line=line: moment(line.status) == moment(leader.status))
        return leader.status["phase"]

    def play(self, moves=math.inf):
        while (phase := self.settle()) != "over" and self.lines[0].seq < moves:
            mover = next(line for line in self.lines if line.my_turn)
            if mover.status["prompt"] == "open":
                self.pry()
            assert "data-reason" not in mover.take_turn(self.rules)
            if phase == "exchange":
                self.settle()
                self.load_pages()
        self.load_pages()

    def pry(self):
        """Before the opening, every seat asks all that could be answered with the opening card."""
        for line in self.lines[:-1]:
            line.send("select", cards=line.hand)
            line.send("select", cards=line.hand[-1:])
            line.send("hint")
            line.send("select", cards=[])
            line.send("pass", seq=line.seq, tap=1)
            line.until("<!--1-->")
            assert not any('data-reason="malformed"' in frame for frame in line.frames)

    def record(self, public_id):
        return read_record(json.loads(self.people[0].get(f"/games/{public_id}/record.json").html))


def moment(status):
    return int(status["hand"]), int(status["seq"])


def positions_by_moment(record):
    found, seq = {}, 0
    for state in positions(record):
        seq += bool(state.hand.moves)
        found[state.hand_number, seq] = state
    return found


@pytest.mark.parametrize(
    ("rules", "secret"),
    [
        (Rules(target=5), LONG_ENOUGH),
        (Rules(target=5, open_exchange=False), LONG_ENOUGH),
        (Rules(seats=2, hands=2), SETS_ASIDE_LOW_SPADES),
    ],
    ids=["open exchange", "closed exchange", "two seats"],
)
def test_no_page_or_frame_of_a_game_and_its_rematch_holds_a_hidden_card(
    visit, in_database, rules, secret
):
    table = Table(visit, rules)
    with in_database():
        room = Room.objects.filter(code=table.code)
        room.update(rules=asdict(rules), turn_seconds=None, secret=secret)
        api.start(table.code, room.get().host_id, timezone.now())
    table.lines[0].send("return")
    first = table.await_game()
    table.play()
    for line in table.lines[:-1]:
        line.send("rematch")
    rematch = table.await_game()
    table.play(moves=8)
    for person in table.people[:-1]:
        person.post("/rooms/", give_up=table.code)
    records = {public_id: table.record(public_id) for public_id in (first, rematch)}
    games = {public_id: positions_by_moment(record) for public_id, record in records.items()}
    assert any(state.phase == "exchange" for state in games[first].values())
    dealt = {card.code for cards in records[first].hands[0].deal for card in cards}
    assert ("3S" in dealt) == (rules.seats > 2)

    viewers = (*range(rules.seats), None)
    for viewer, line, pages in zip(viewers, table.lines, table.pages, strict=True):
        for received in (pages, line.history):
            public_id, shown = None, 0
            for html, status in received:
                assert not any(record.proof.secret in html for record in records.values())
                public_id = game_id(html) if "data-game=" in html else public_id
                known = may_know(games[public_id][moment(status)], viewer) if public_id else set()
                assert cards_in(html) <= known, (viewer, status, records[public_id or first].proof)
                shown += len(cards_in(html))
            assert shown > 0
