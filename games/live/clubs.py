"""This process's pages that show a club: its own, and its people's home pages.

As for the home page's lists, whatever they show is read once for all of them.
"""

import time
from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Final

from django.utils import timezone

from games.clubs import board
from games.clubs.board import Book, Company
from games.clubs.models import Club
from games.live.database import in_database
from games.live.pages import Page, pages

SEEN_SECONDS: Final = board.SEEN_LASTS.total_seconds() / 2.5
BOOK_SECONDS: Final = 60
"""For what no revision counts: a new name, a mute, or the end of an evening."""


class ClubPages:
    """`refresh` never runs twice at once, so the database thread may use what is kept here."""

    def __init__(self) -> None:
        self._books: dict[int, tuple[float, Book]] = {}
        self._seen: dict[int, tuple[float, set[int]]] = {}

    async def refresh(self) -> None:
        viewers: defaultdict[str, list[Page]] = defaultdict(list)
        for page in pages.open:
            if page.club:
                viewers[page.club].append(page)
        looking = {key: {page.player_id or 0 for page in some} for key, some in viewers.items()}
        read = await in_database(self._read, looking, timezone.now()) if looking else {}
        for key, some in viewers.items():
            for page in some:
                shown = read.get(key)
                parts = shown and board.page_parts(*shown, page.player_id, page.origin)
                await page.show(parts or board.GONE)

    def _read(
        self, looking: Mapping[str, set[int]], now: datetime
    ) -> dict[str, tuple[Club, Book, Company]]:
        clubs = list(Club.objects.filter(public_id__in=list(looking)).select_related("room"))
        self._books = {club.pk: self._book(club, now) for club in clubs}
        self._seen = {club.pk: self._see(club, looking[club.public_id], now) for club in clubs}
        companies = board.read_company(now, list(self._books))
        return {
            club.public_id: (club, self._books[club.pk][1], companies.get(club.pk, Company()))
            for club in clubs
        }

    def _book(self, club: Club, now: datetime) -> tuple[float, Book]:
        kept = self._books.get(club.pk)
        if kept and kept[1].revision == club.revision and time.monotonic() < kept[0]:
            return kept
        return time.monotonic() + BOOK_SECONDS, board.read_book(club, now)

    def _see(self, club: Club, player_ids: set[int], now: datetime) -> tuple[float, set[int]]:
        kept = self._seen.get(club.pk)
        if kept and player_ids <= kept[1] and time.monotonic() < kept[0]:
            return kept
        board.note_seen(club.pk, player_ids, now)
        return time.monotonic() + SEEN_SECONDS, player_ids


async def show_cards() -> None:
    homes = [page for page in pages.open if page.is_home and page.player_id]
    if homes:
        players: Collection[int] = {page.player_id or 0 for page in homes}
        cards = await in_database(board.read_cards, players, timezone.now())
        for page in homes:
            await page.show(board.card_parts(cards.get(page.player_id or 0)))


club_pages: Final = ClubPages()
