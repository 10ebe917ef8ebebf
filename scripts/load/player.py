"""One person at a table, who knows only what their screen shows."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Final

from games.rules import Card, Rules, classify, legal_plays

from .line import Line
from .screen import Screen, leads_away, offers_return, refusal_in
from .session import Session

TAP_SECONDS: Final = 0.15
RETRY_SECONDS: Final = 0.5


class Player:
    """Moves when told to. Asks for a rematch, and takes the seat back from a stand-in, unasked."""

    def __init__(
        self, session: Session, servers: Sequence[str], code: str, language: str, query: str = ""
    ) -> None:
        """`query` is what a loaded page adds to its socket's address."""
        self.screen = Screen()
        self.wants_rematches = True
        self.is_led_away = False
        self.is_connected = False
        self.setbacks: list[str] = []
        """The reason for each refusal, and `dropped` for each time that the socket did."""
        self.on_change: Callable[[], None] = lambda: None
        self.line = Line(
            servers,
            f"/ws/r/{code}/?lang={language}{query}",
            cookies=session.cookie_header,
            headers=session.headers,
            on_frame=self._read,
            on_drop=self._lose_line,
        )
        self._asked_after = ""
        self._answers: set[asyncio.Task[None]] = set()

    def choose(self, rules: Rules) -> Sequence[Card]:
        """The longest play with the lowest card, the lowest card as a gift, or none to pass."""
        held = self.screen.hand
        if self.screen.phase == "exchange":
            return [min(held)]
        plays = legal_plays(held, classify(self.screen.pile, rules), rules)
        return min(plays, key=lambda p: (min(p.cards), -len(p.cards))).cards if plays else ()

    async def play(self, cards: Sequence[Card], **more: object) -> None:
        codes, position = [card.code for card in cards], self.screen.position
        await self.line.send("play" if cards else "pass", cards=codes, **position._asdict(), **more)

    async def tap(self, cards: Sequence[Card]) -> None:
        for count in range(1, len(cards) + 1):
            await self.line.send("select", cards=[card.code for card in cards[:count]])
            await asyncio.sleep(TAP_SECONDS)

    def _read(self, frame: str) -> None:
        self.is_connected = True
        self.screen.read(frame)
        self.is_led_away |= leads_away(frame)
        if reason := refusal_in(frame):
            self.setbacks.append(reason)
            if reason == "server" and self.wants_rematches and self.screen.phase == "over":
                self._answer("rematch", after=RETRY_SECONDS)
        if offers_return(frame):
            self._answer("return")
        may_ask = self.wants_rematches and self.screen.phase == "over"
        if may_ask and self._asked_after != self.screen.position.game:
            self._asked_after = self.screen.position.game
            self._answer("rematch")
        self.on_change()

    def _answer(self, action: str, after: float = 0) -> None:
        async def answer() -> None:
            await asyncio.sleep(after)
            await self.line.send(action)

        task = asyncio.create_task(answer())
        self._answers.add(task)
        task.add_done_callback(self._answers.discard)

    def _lose_line(self) -> None:
        self.is_connected, self._asked_after = False, ""
        self.setbacks.append("dropped")
        self.on_change()
