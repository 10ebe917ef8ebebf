"""What one browser asks about its own view: its selection, a hint, the earlier plays.

None of this changes the game or reads the database.
"""

from typing import Final

from django.utils.html import format_html

from games.live.sockets.messages import Message
from games.live.sockets.notices import Remark, render_notice
from games.rules import Card
from games.table.fragments import Region
from games.table.hints import bot_choice, hints
from games.table.regions import NO_VERDICT, plays_region, verdict_region
from games.table.scene import Scene

QUESTIONS: Final = frozenset({"select", "hint", "show-plays", "hide-plays"})
_NO_NOTICE: Final = '<p id="notice"></p>'
_NOTHING_ASKED: Final = {"verdict": NO_VERDICT}


class Advice:
    def __init__(self) -> None:
        self._selection: tuple[Card, ...] = ()
        self._shows_plays = False
        self._listed: Scene | None = None
        """The one whose plays the browser has."""
        self._hinted = (-1, 0)
        """The position of the last hint, and how many have been given there."""
        self._first: tuple[Card, ...] = ()

    def note(self, message: Message) -> None:
        if message.action == "select":
            self._selection = tuple(sorted(set(message.cards())))
        else:
            self._shows_plays, self._listed = message.action == "show-plays", None

    def regions(self, scene: Scene | None) -> dict[str, Region]:
        """The selection is judged again at every push, since the pile changes under it."""
        if scene is None:
            return {}
        view = scene.view
        if not (self._selection or self._shows_plays):
            return _NOTHING_ASKED
        self._selection = tuple(card for card in self._selection if card in view.cards)
        regions = {"verdict": verdict_region(view, self._selection)}
        if self._shows_plays:
            regions |= self._plays(scene)
        return regions

    def _plays(self, scene: Scene) -> dict[str, Region]:
        """Only what is new, since a wide screen shows the list all the time."""
        before, self._listed = self._listed, scene
        moves = scene.view.moves
        same_seat = before is not None and before.view.seat == scene.view.seat
        listed = before.view.moves if before and same_seat else ()
        if not listed or moves[: len(listed)] != listed:
            return {"plays": plays_region(scene)}
        return {"plays": plays_region(scene, len(listed))} if moves != listed else {}

    def hint(self, scene: Scene, language: str, *, contest: bool) -> str:
        """The next legal move. In a contest no bot helps, so the plays come weakest first."""
        given = self._hinted[1] if self._hinted[0] == scene.seq else 0
        if not given:
            self._first = () if contest else bot_choice(scene.view)
        options = hints(scene.view, self._first)
        if not options:
            return render_notice(Remark.NOTHING_BEATS, language)
        if not (contest or self._first):
            options.insert(0, ())
        self._hinted = (scene.seq, given + 1)
        cards = options[given % len(options)]
        remark = _NO_NOTICE if cards else render_notice(Remark.BOT_WOULD_PASS, language)
        return render_hint(cards, scene.seq) + remark


def render_hint(cards: tuple[Card, ...], seq: int) -> str:
    codes = " ".join(card.code for card in cards)
    return format_html('<i id="hint" data-cards="{}" data-at-seq="{}" hidden></i>', codes, seq)
