"""This process's pages that show a tournament. Its board is read once for all of them."""

import time
from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import Final

from django.utils import timezone

from games.live.database import in_database
from games.live.pages import PUSHES_AT_ONCE, Page, pages
from games.live.tasks import spread
from games.tournaments.board import GONE, Board
from games.tournaments.models import Tournament

PLAYING_SECONDS: Final = 1.5
RESTING_SECONDS: Final = 10
"""For what no revision counts: the tables' progress, a new name, or someone leaving the club."""


class TournamentPages:
    """`refresh` never runs twice at once, so the database thread may use what is kept here."""

    def __init__(self) -> None:
        self._boards: dict[str, tuple[float, Board]] = {}

    async def refresh(self) -> None:
        viewers: defaultdict[str, list[Page]] = defaultdict(list)
        for page in pages.open:
            if page.tournament:
                viewers[page.tournament].append(page)
        before = self._boards
        self._boards = await in_database(self._read, viewers, timezone.now()) if viewers else {}
        for code, some in viewers.items():
            board = self._boards[code][1] if code in self._boards else None
            if board and board.phase == "playing" and before.get(code) != self._boards[code]:
                # News of their table may have been lost.
                pages.redraw(page.player_id for page in some if page.player_id)
            async for few in spread(some, 0, PUSHES_AT_ONCE // 4):
                for page in filter(pages.open.__contains__, few):
                    viewer = (page.player_id, page.origin)
                    await page.show(
                        board.parts(*viewer, projector=page.is_projector) if board else GONE
                    )

    def _read(self, codes: Collection[str], now: datetime) -> dict[str, tuple[float, Board]]:
        tournaments = Tournament.objects.filter(code__in=list(codes))
        return {one.code: self._board(one, now) for one in tournaments}

    def _board(self, tournament: Tournament, now: datetime) -> tuple[float, Board]:
        kept = self._boards.get(tournament.code)
        is_current = kept and kept[1].tournament.revision == tournament.revision
        if kept and is_current and time.monotonic() < kept[0]:
            return kept
        board = Board(tournament, now)
        lasts = PLAYING_SECONDS if board.phase == "playing" else RESTING_SECONDS
        return time.monotonic() + lasts, board


tournament_pages: Final = TournamentPages()
