"""Everything that five browsers are sent, held against the games' own records."""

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

VIEWERS = (0, 1, 2, 3, None)


class Table:
    """Four players and a spectator, who keep every page and frame."""

    def __init__(self, visit, rules):
        self.rules = rules
        self.people = [*gather(visit, 4), visit()]
        self.code = self.people[0].code
        self.lines = [person.connect(self.code) for person in self.people]
        for line in self.lines:
            line.send("show-plays")
        self.pages = [[] for _ in VIEWERS]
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
            assert "data-reason" not in mover.take_turn(self.rules)
            if phase == "exchange":
                self.settle()
                self.load_pages()
        self.load_pages()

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


@pytest.mark.parametrize("open_exchange", [True, False], ids=["open exchange", "closed exchange"])
def test_no_page_or_frame_of_a_game_and_its_rematch_holds_a_hidden_card(
    visit, in_database, open_exchange
):
    rules = Rules(target=5, open_exchange=open_exchange)
    table = Table(visit, rules)
    with in_database():  # With a secret whose game is long enough to have an exchange.
        room = Room.objects.filter(code=table.code)
        room.update(rules=asdict(rules), turn_seconds=None, secret="5e" * 32)
        api.start(table.code, room.get().host_id, timezone.now())
    table.lines[0].send("return")
    first = table.await_game()
    table.play()
    for line in table.lines[:4]:
        line.send("rematch")
    rematch = table.await_game()
    table.play(moves=8)
    for person in table.people[:4]:
        person.post("/rooms/", give_up=table.code)
    records = {public_id: table.record(public_id) for public_id in (first, rematch)}
    games = {public_id: positions_by_moment(record) for public_id, record in records.items()}
    assert any(state.phase == "exchange" for state in games[first].values())

    for viewer, line, pages in zip(VIEWERS, table.lines, table.pages, strict=True):
        for received in (pages, line.history):
            public_id, shown = None, 0
            for html, status in received:
                assert not any(record.proof.secret in html for record in records.values())
                public_id = game_id(html) if "data-game=" in html else public_id
                known = may_know(games[public_id][moment(status)], viewer) if public_id else set()
                assert cards_in(html) <= known, (viewer, status, records[public_id or first].proof)
                shown += len(cards_in(html))
            assert shown > 0
