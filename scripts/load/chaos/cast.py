"""A table of every kind, seated through the site's own forms, and how each goes on for ever."""

import asyncio
import json
import random
import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from itertools import count, cycle
from typing import Final

from django.db.models import F

from games.bots.simulation import play_game
from games.clubs.models import CLUB
from games.daily.models import DAILY
from games.daily.models import RULES as DAILY_RULES
from games.play.models import Game
from games.play.policies import IMPORTED, OPEN, PRACTICE, PRIVATE, QUICK, TRIAL, Policy
from games.rooms.models import Room
from games.rules import STANDARD, Rules, write_record
from games.table.wording import BOT_LEVELS

from ..table import Table
from .audit import BreachError, require
from .people import THINKING_SECONDS, Notes, Person, Witness, until

DROPPED_WITHIN_SECONDS: Final = 25
SEATING_SECONDS: Final = 300
"""Longer than a table may stand still, since a busy site has newcomers wait."""
_SLOWEST_SECONDS: Final = 1.5
_TEAMS: Final = replace(STANDARD, teams=True)
_TWO_HANDS: Final = replace(STANDARD, hands=2)
"""Strangers join no game that its next hand may end."""
_CLUB_LINK: Final = re.compile(r"/clubs/join/\w+/")
_OWN_ROOM: Final = re.compile(r'href="(/r/\w+/)" data-action="return"')


@dataclass(eq=False, slots=True)
class Scene:
    """A table that stays, or one after another of a kind."""

    name: str
    players: list[Witness] = field(default_factory=list)
    """Their screens must never stand still. Nobody, between one who has left and the next."""
    latecomer: Witness | None = None
    empty_since: float = field(default_factory=time.monotonic)
    games: set[str] = field(default_factory=set)
    """Those that its players have seen end."""

    @property
    def everyone(self) -> list[Witness]:
        return [*self.players, *filter(None, [self.latecomer])]


@dataclass(slots=True)
class Cast:
    urls: Sequence[str]
    clock: int
    target: int
    notes: Notes = field(default_factory=Notes)
    scenes: list[Scene] = field(default_factory=list)
    idle: Scene = field(default_factory=partial(Scene, "idle"))
    """Its one person never moves, so it goes on by the clock alone."""
    deaf: list[tuple[Witness, asyncio.Transport, float]] = field(default_factory=list)
    """Tabs that have stopped reading, and since when."""
    tasks: list[asyncio.Task[None]] = field(default_factory=list)

    async def assemble(self, rated_tables: int) -> None:
        await _rated(self, rated_tables)  # First, since whoever presses Play meanwhile joins them.
        for seat in dict.fromkeys(seat for seats in SEATINGS.values() for seat in seats):
            await seat(self)
        host = await (person := Person(self.urls)).sit(await person.post("/rooms/"), self.notes)
        self.idle.players.append(host)
        await self.start(host, _TEAMS)

    def add(self, name: str) -> Scene:
        self.scenes.append(scene := Scene(name))
        return scene

    def run(self, part: Coroutine[None, None, None]) -> None:
        self.tasks.append(asyncio.create_task(part))

    def keep_playing(self, name: str, players: list[Witness], rules: Rules) -> Scene:
        scene = self.add(name)
        scene.players = players
        for player in players:
            player.games_ended = scene.games
        self.run(_play_for_ever(players, rules))
        return scene

    async def shorten(self, code: str, rules: Rules) -> None:
        """Below what the site offers, so that most outages outlast a turn, and games end often."""
        short = asdict(rules if rules.hands else replace(rules, target=self.target))
        for rows in (Room.objects.filter(code=code), Game.objects.filter(room__code=code)):
            await rows.aupdate(turn_seconds=self.clock, rules=short, revision=F("revision") + 1)

    async def start(self, host: Witness, rules: Rules, **fields: int) -> None:
        await self.shorten(host.code, rules)
        await host.line.send("start", **fields)
        await until(lambda: host.screen.position.game)

    def raise_failures(self) -> None:
        for task in filter(asyncio.Task.done, self.tasks):
            task.result()
        for scene in self.scenes:
            waited = 0 if scene.players else time.monotonic() - scene.empty_since
            require(waited < SEATING_SECONDS, f"the next person got no seat in {scene.name}")

    def games_by_table(self) -> dict[str, int]:
        counts: Counter[str] = Counter()
        for scene in self.scenes:
            counts[scene.name] += len(scene.games)
        return dict(counts)

    async def deaf_are_dropped(self) -> None:
        for tab, transport, since in self.deaf:
            await asyncio.sleep(since + DROPPED_WITHIN_SECONDS - time.monotonic())
            transport.resume_reading()
            try:
                await asyncio.wait_for(until(partial(tab.line.counts.get, "drops")), 5)
            except TimeoutError:
                raise BreachError(f"a tab that read nothing is still in room {tab.code}") from None


async def _play_for_ever(players: list[Witness], rules: Rules) -> None:
    """A slow answer slows them down: a site with no time to spare would let no newcomer in."""
    table, delay = Table(players[0].code, rules, players), 0.0
    while True:
        await table.ready()
        await asyncio.sleep(random.uniform(*THINKING_SECONDS) + min(10 * delay, _SLOWEST_SECONDS))
        delay = (await table.move()).seconds


async def _play_until(player: Witness, rules: Rules, is_done: Callable[[], object]) -> None:
    playing = asyncio.create_task(_play_for_ever([player], rules))
    try:
        await until(lambda: playing.done() or is_done())
        if playing.done():
            playing.result()
    finally:
        playing.cancel()


async def _play_once(scene: Scene, player: Witness, rules: Rules, to: str = "over") -> None:
    """`to` is the phase in which it ends."""
    scene.players, player.wants_rematches = [player], False
    await _play_until(player, rules, lambda: player.screen.phase == to)
    scene.games.add(player.screen.position.game)
    scene.players, scene.empty_since = [], time.monotonic()
    await player.line.close()


async def _stop_clock(code: str) -> None:
    """Nobody moves until all are seated, which may take longer than a turn."""
    game = Game.objects.filter(room__code=code)
    await game.aupdate(turn_seconds=None, deadline=None, revision=F("revision") + 1)


async def _rated(cast: Cast, tables: int) -> None:
    """Two members, whose meeting is rated, and two guests press Play, each on the next server."""
    people = [Person(cast.urls) for _ in range(STANDARD.seats * tables)]
    for member in (*people[::4], *people[1::4]):
        await member.as_member()
    seated: dict[str, list[Witness]] = defaultdict(list)
    for person in people:
        player = await person.sit(await person.post("/play/", mode="teams"), cast.notes)
        seated[player.code].append(player)
        await _stop_clock(player.code)
    for code, players in seated.items():
        await cast.shorten(code, _TEAMS)
        cast.keep_playing("quick_with_people", players, _TEAMS)


async def _quick_with_bots(cast: Cast) -> None:
    """One person stays. The first latecomer is led there by Play, and the rest by the list."""
    first, second = Person(cast.urls), Person(cast.urls)
    stays = await first.sit(room := await first.post("/play/", mode="solo"), cast.notes)
    await until(lambda: stays.screen.position.game)
    await cast.shorten(stays.code, _TWO_HANDS)
    scene = cast.keep_playing("quick_with_bots", [stays], _TWO_HANDS)
    require(await second.post("/play/", mode="solo") == room, "Play passed over a bot's seat")
    cast.run(_latecomers(cast, scene, room, second))


async def _open_table(cast: Cast) -> None:
    person = Person(cast.urls)
    host = await person.sit(room := await person.post("/rooms/", mode="solo"), cast.notes)
    await host.line.send("open", value=True)
    opened = Room.objects.filter(code=host.code, kind=OPEN.kind)
    while not await opened.aexists():  # noqa: ASYNC110
        await asyncio.sleep(0.05)
    await cast.start(host, _TWO_HANDS)
    scene = cast.keep_playing("open", [host], _TWO_HANDS)
    cast.run(_latecomers(cast, scene, room, await Person(cast.urls).as_guest()))


async def _latecomers(cast: Cast, scene: Scene, room: str, person: Person) -> None:
    """In each game a stranger takes a bot's seat, plays to the end and leaves."""
    screen = scene.players[0].screen
    while True:
        late = await person.sit(await person.post(f"{room}join/", from_list="1"), cast.notes)
        scene.latecomer = late
        await _play_until(late, _TWO_HANDS, partial(_has_played_a_game, late))
        await person.post(f"{room}leave/")
        scene.latecomer = None
        await late.line.close()
        person = await Person(cast.urls).as_guest()
        await until(partial(lambda last: screen.position.game != last, late.moved_in))
        await asyncio.sleep(random.uniform(0, 5))


def _has_played_a_game(late: Witness) -> bool:
    """One who came too late for a game asks for the next, and for no other."""
    late.wants_rematches = not late.moved_in
    moved_on = late.screen.position.game != late.moved_in
    return bool(late.moved_in) and (moved_on or late.screen.phase == "over")


async def _private(name: str, people: int, rules: Rules, cast: Cast) -> None:
    """Fewer than four play without bots, and a fifth is on the bench."""
    host, *friends = (Person(cast.urls) for _ in range(people))
    players = [await host.sit(room := await host.post("/rooms/"), cast.notes)]
    players += [await one.sit(await one.post(f"{room}join/"), cast.notes) for one in friends]
    await cast.start(players[0], rules, **({"seats": people} if people < rules.seats else {}))
    cast.keep_playing(name, players, replace(rules, seats=min(people, rules.seats)))


async def _club(cast: Cast) -> None:
    """Two members face each other, which must not be rated here, beside a guest and a bot."""
    people = [await Person(cast.urls).as_member() for _ in range(2)] + [Person(cast.urls)]
    club = await people[0].post("/clubs/", name="Chaos")
    link = _CLUB_LINK.search(await people[0].get(club))
    assert link
    for person in people[1:]:
        await person.post(link[0], name=person.name)
    players = [await one.sit(await one.post(f"{club}sit/"), cast.notes) for one in people]
    await cast.start(players[0], STANDARD)
    cast.keep_playing("club", players, STANDARD)


async def _practice(cast: Cast) -> None:
    """The strongest bots get the fullest table, and keep the pool of workers busy."""
    for level, seats in zip(reversed(BOT_LEVELS), cycle((4, 3, 2))):
        person = Person(cast.urls)
        room = await person.post("/practice/", level=level, table=f"{seats}-quick", mode="solo")
        player = await person.sit(room, cast.notes)
        cast.keep_playing(f"practice_{level}", [player], replace(STANDARD, seats=seats))


async def _trials(cast: Cast) -> None:
    """One guest after another imports a record, and plays its first hand on from some move."""

    async def try_for_ever(scene: Scene) -> None:
        for seed in count():
            person = await Person(cast.urls).as_guest()
            record, _ = play_game(["greedy"] * STANDARD.seats, _TWO_HANDS, str(seed))
            replay = await person.post("/games/import/", record=json.dumps(write_record(record)))
            move = str(random.randrange(len(record.hands[0].moves) // 2))
            answer = await person.submit(f"{replay}try/", hand="1", move=move)
            # If an answer was lost, the next warns of the trial that has begun, and leads there.
            own = _OWN_ROOM.search(answer.text)
            room = answer.headers["Location"] or (own[1] if own else "")
            await _play_once(scene, await person.sit(room, cast.notes), _TWO_HANDS, to="between")

    cast.run(try_for_ever(cast.add("trial")))


async def _daily(cast: Cast) -> None:
    """One guest after another presses in two tabs at once, plays, and presses again."""

    async def play_for_ever(scene: Scene) -> None:
        while True:
            person = await Person(cast.urls).as_guest()
            other_tab = Person(cast.urls)
            other_tab.session = person.session
            room, _ = await asyncio.gather(*(t.post("/daily/play/") for t in (person, other_tab)))
            while room != "/daily/":  # After midnight there is another deal.
                await _play_once(scene, await person.sit(room, cast.notes), DAILY_RULES)
                room = await person.post("/daily/play/")

    cast.run(play_for_ever(cast.add("daily")))


SEATINGS: Final[dict[Policy, Sequence[Callable[[Cast], Coroutine[None, None, None]]]]] = {
    QUICK: [_quick_with_bots],
    OPEN: [_open_table],
    PRIVATE: [
        partial(_private, "private_two", 2, STANDARD),
        partial(_private, "private_three", 3, STANDARD),
        partial(_private, "private_four", 4, _TEAMS),
        partial(_private, "private_with_bench", 5, STANDARD),
    ],
    CLUB: [_club],
    PRACTICE: [_practice],
    TRIAL: [_trials],
    IMPORTED: [_trials],
    DAILY: [_daily],
}
"""Beside the rated tables and the tournaments. A new policy needs a line here."""
