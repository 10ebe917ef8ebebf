"""The tables that play through the faults, and their notes of all that they see and send."""

import asyncio
import random
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Final

from django.db.models import F

from games.play.models import Game
from games.rooms.models import Room
from games.rules import STANDARD, Card, Rules

from ..player import Player
from ..screen import Position
from ..session import Session
from ..table import LANGUAGES, Table
from .audit import BreachError, Sent, Sighting

THINKING_SECONDS: Final = (0.05, 0.3)
DROPPED_WITHIN_SECONDS: Final = 25
_RULES: Final = replace(STANDARD, teams=True)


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


class Witness(Player):
    def __init__(
        self, session: Session, urls: Sequence[str], code: str, notes: Notes, query: str = ""
    ) -> None:
        self.session, self.urls, self.code, self._notes = session, urls, code, notes
        super().__init__(session, urls, code, random.choice(LANGUAGES), query)

    def twin(self) -> "Witness":
        """The same person in another tab, on another server if there is one."""
        return Witness(self.session, [*self.urls[1:], self.urls[0]], self.code, self._notes)

    def choose(self, rules: Rules) -> Sequence[Card]:
        cards = super().choose(rules)
        self._notes.sent.add(Sent(*self.screen.position, frozenset(cards)))
        return cards

    def _read(self, frame: str) -> None:
        screen, before = self.screen, self.screen.position
        super()._read(frame)
        # A lost move would be made again alike, and the log would then look right.
        if screen.position.game == before.game and screen.position.seq < before.seq:
            self._notes.undone.append(before)
        if screen.position.game:
            cards = frozenset(screen.pile), frozenset(screen.hand)
            self._notes.fresh.add(Sighting(*screen.position, screen.hand_number, *cards))


@dataclass(slots=True)
class Cast:
    tables: list[Table]
    idle: Table
    """Its one person never moves, so it goes on by the clock alone."""
    notes: Notes
    deaf: list[tuple[Witness, asyncio.Transport, float]] = field(default_factory=list)
    """Tabs that have stopped reading, and since when."""

    async def deaf_are_dropped(self) -> None:
        for tab, transport, since in self.deaf:
            await asyncio.sleep(since + DROPPED_WITHIN_SECONDS - time.monotonic())
            transport.resume_reading()
            try:
                async with asyncio.timeout(5):
                    while not tab.line.counts["drops"]:  # noqa: ASYNC110
                        await asyncio.sleep(0.05)
            except TimeoutError:
                raise BreachError(f"a tab that read nothing is still in room {tab.code}") from None


async def assemble(urls: Sequence[str], count: int, clock: int, target: int) -> Cast:
    notes = Notes()
    with_bots = [await _against_bots(urls, n, "expert", notes) for n in range(0, count, 5)]
    idle = await _against_bots(urls, 0, "medium", notes)
    members = [await _sign_up(urls[0], n) for n in range(2 * (count - len(with_bots)))]
    rated = await _quick_tables(urls, members, notes)
    await asyncio.to_thread(_shorten, clock, target)
    await asyncio.gather(*(table.start() for table in (*with_bots, idle)))
    return Cast([*with_bots, *rated], idle, notes)


async def play_for_ever(table: Table) -> None:
    while True:
        await table.ready()
        await asyncio.sleep(random.uniform(*THINKING_SECONDS))
        await table.move()


async def _sign_up(url: str, number: int) -> Session:
    session = Session()
    name, password = f"Load{number:b}".replace("0", "x"), "cards and coffee"
    await session.post(url, "/accounts/signup/", username=name, password1=password)
    return session


async def _against_bots(urls: Sequence[str], number: int, level: str, notes: Notes) -> Table:
    session, own = Session(), rotated(urls, number)
    code = (await session.post(own[0], "/rooms/", mode="teams")).split("/")[2]
    host = Witness(session, own, code, notes)
    await host.line.open()
    await host.line.send("set", setting="bots", value=level)
    return Table(code, _RULES, [host])


async def _quick_tables(urls: Sequence[str], members: list[Session], notes: Notes) -> list[Table]:
    """Two members, whose meeting is rated, and two guests press Play, each on the next server."""
    seated: dict[str, list[Player]] = defaultdict(list)
    rivals = zip(members[::2], members[1::2], strict=True)
    sessions = [one for pair in rivals for one in (*pair, Session(), Session())]
    for number, session in enumerate(sessions):
        own = rotated(urls, number)
        code = (await session.post(own[0], "/play/", mode="teams")).split("/")[2]
        seated[code].append(Witness(session, own, code, notes))
        # Nobody moves until all are seated, which may take longer than a turn.
        await Game.objects.aupdate(turn_seconds=None, deadline=None, revision=F("revision") + 1)
    for players in seated.values():
        await asyncio.gather(*(player.line.open() for player in players))
    return [Table(code, _RULES, players) for code, players in seated.items()]


def rotated(urls: Sequence[str], by: int) -> list[str]:
    return [urls[(by + step) % len(urls)] for step in range(len(urls))]


def _shorten(seconds: int, target: int) -> None:
    """Below what the site offers, so that most outages outlast a turn, and games end often."""
    rules = asdict(replace(_RULES, target=target))
    for model in (Room, Game):
        model.objects.update(turn_seconds=seconds, rules=rules, revision=F("revision") + 1)
