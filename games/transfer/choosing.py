"""A file of several records, kept for a while so that its games can be listed and opened.

Each page of it is a row of the session table, which all servers share and which is cleaned of
expired rows already. Only a page is replayed at a time, since 500 games would take many seconds.
"""

import secrets
from datetime import datetime, timedelta
from typing import Final, NamedTuple

from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from games.rules import Rules
from games.rules.record_files import Entry
from games.rules.scoring import side_scores
from games.transfer.importing import RefusedError, check

KEPT_FOR: Final = timedelta(hours=1)
PAGE: Final = 50


class Page(NamedTuple):
    entries: dict[int, Entry]
    """By their number in the file, from 1."""
    total: int

    @property
    def spans(self) -> list[tuple[int, int]]:
        """The first and last number of every page."""
        return [(n, min(n + PAGE - 1, self.total)) for n in range(1, self.total + 1, PAGE)]


class Side(NamedTuple):
    names: list[str]
    score: int
    won: bool


class Choice(NamedTuple):
    number: int
    fault: str = ""
    rules: Rules | None = None
    sides: tuple[Side, ...] = ()
    started_at: datetime | None = None
    finished: bool = False
    drawn: bool = False


def keep(entries: list[Entry], now: datetime) -> str:
    """Returns the token that finds them again."""
    token, encode = secrets.token_urlsafe(), SessionStore().encode
    pages = [
        Session(
            session_key=_key(token, start + 1),
            session_data=encode({"entries": entries[start : start + PAGE], "total": len(entries)}),
            expire_date=now + KEPT_FOR,
        )
        for start in range(0, len(entries), PAGE)
    ]
    Session.objects.bulk_create(pages)
    return token


def page_with(token: str, number: int) -> Page:
    row = Session.objects.filter(pk=_key(token, number), expire_date__gt=timezone.now()).first()
    if row is None:
        raise RefusedError(_("A file is kept for only an hour. Please choose it again."))
    kept, first = row.get_decoded(), number - (number - 1) % PAGE
    return Page({n: Entry(*entry) for n, entry in enumerate(kept["entries"], first)}, kept["total"])


def entry_of(token: str, number: int) -> Entry:
    if number < 1 or not (entry := page_with(token, number).entries.get(number)):
        raise RefusedError(_("The file has no such game."))
    return entry


def choices(page: Page) -> list[Choice]:
    return [_choice(number, entry) for number, entry in page.entries.items()]


def _choice(number: int, entry: Entry) -> Choice:
    try:
        record, notes, end = check(entry)
    except RefusedError as refusal:
        return Choice(number, fault=str(refusal))
    drawn = end.rules.is_draw(end.winners)
    sides = tuple(
        Side([record.players[seat] for seat in side], score, side[0] in end.winners and not drawn)
        for side, score in zip(end.rules.sides, side_scores(end.scores, end.rules), strict=True)
    )
    return Choice(number, "", record.rules, sides, notes.started_at, bool(end.winners), drawn)


def _key(token: str, number: int) -> str:
    # Not the token itself, or a cookie could make every request load the row as its session.
    return salted_hmac(__name__, f"{token}:{(number - 1) // PAGE}").hexdigest()
