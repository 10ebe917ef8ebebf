"""The people who play through the faults, and their notes of all that they see and send."""

import asyncio
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Final

from games.rules import Card, Rules
from games.rules.cards import opening_card

from ..entrant import Visitor
from ..player import Player
from ..screen import Position
from ..session import Answer, Session
from ..table import LANGUAGES
from .audit import BreachError, Sent, Sighting

THINKING_SECONDS: Final = (0.05, 0.3)
_NO_HAND: Final = '<div id="hand"></div>'
_numbers: Final = count()


@dataclass(slots=True)
class Notes:
    fresh: set[Sighting] = field(default_factory=set)
    checked: set[int] = field(default_factory=set)
    sent: set[Sent] = field(default_factory=set)
    undone: list[Position] = field(default_factory=list)

    def take(self) -> set[Sighting]:
        if self.undone:
            raise BreachError(f"screens went back from {self.undone}")
        fresh, self.fresh = self.fresh, set()
        self.checked.update(map(hash, fresh))
        return fresh


class Person(Visitor):
    """A browser. Each begins with the next server, and tries a form until it is answered."""

    def __init__(self, urls: Sequence[str]) -> None:
        number = next(_numbers)
        super().__init__(Session(), rotated(urls, number))
        self.name = "Chaos" + "".join(chr(ord("k") + int(digit)) for digit in f"{number:o}")

    async def as_guest(self) -> "Person":
        """Before they sit down, or a lost answer would leave a seat that no browser has."""
        await self.post("/name/", name=self.name)
        return self

    async def as_member(self) -> "Person":
        await self.post("/accounts/signup/", username=self.name, password1="cards and coffee")
        return self

    async def get(self, path: str) -> str:
        return (await self._load(path)).text

    async def submit(self, path: str, **fields: str) -> Answer:
        return await self._load(path, fields)

    async def post(self, path: str, **fields: str) -> str:
        """Returns where it leads."""
        if not (address := (await self.submit(path, **fields)).headers["Location"]):
            raise BreachError(f"the form of {path} was refused")
        return address

    async def sit(self, room: str, notes: Notes) -> "Witness":
        """`room` is its address."""
        if not room.startswith("/r/"):
            raise BreachError(f"a form led to {room}, and to no room")
        witness = Witness(self.session, list(self.servers), room.split("/")[2], notes)
        await witness.line.open()
        return witness


class Witness(Player):
    def __init__(
        self, session: Session, urls: Sequence[str], code: str, notes: Notes, query: str = ""
    ) -> None:
        self.session, self.urls, self.code, self._notes = session, urls, code, notes
        self.moved_in = ""
        """The game of their latest move."""
        self.games_ended: set[str] = set()
        super().__init__(session, urls, code, random.choice(LANGUAGES), query)

    def twin(self) -> "Witness":
        """The same person in another tab, on another server if there is one."""
        twin = Witness(self.session, rotated(self.urls, 1), self.code, self._notes)
        twin.wants_rematches = False  # The person may be about to leave.
        return twin

    def choose(self, rules: Rules) -> Sequence[Card]:
        # With fewer than four seats, the card that must open need not be the lowest.
        opens = self.screen.position.seq == 0
        cards = [opening_card(self.screen.hand)] if opens else super().choose(rules)
        self.moved_in = self.screen.position.game
        self._notes.sent.add(Sent(*self.screen.position, frozenset(cards)))
        return cards

    def _read(self, frame: str) -> None:
        screen, before = self.screen, self.screen.position
        if '<main id="stage"' in frame and '<p id="status"' in frame:
            screen.read(_NO_HAND)  # All is drawn anew, and whoever has gone to the bench has none.
        super()._read(frame)
        # A lost move would be made again alike, and the log would then look right.
        if screen.position.game == before.game and screen.position.seq < before.seq:
            self._notes.undone.append(before)
        if screen.position.game:
            cards = frozenset(screen.pile), frozenset(screen.hand)
            self._notes.fresh.add(Sighting(*screen.position, screen.hand_number, *cards))
        if screen.phase == "over":
            self.games_ended.add(screen.position.game)


def rotated(urls: Sequence[str], by: int) -> list[str]:
    return [urls[(by + step) % len(urls)] for step in range(len(urls))]


async def until(holds: Callable[[], object]) -> None:
    while not holds():  # noqa: ASYNC110 (a table has the one listener that a player has room for)
        await asyncio.sleep(0.05)
