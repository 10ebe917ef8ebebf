"""From what a visitor pasted or uploaded to a record that may be stored."""

import unicodedata
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import islice
from typing import Any, Final, NamedTuple

from django.utils.translation import gettext as _

from games.bots import LEVELS
from games.play.copying import Holder, Notes
from games.play.models import Mover
from games.rules import Cause, GameState, MalformedRecordError, Record, replay
from games.rules.record_files import MOST_BYTES, Entry, entries, read_entry
from games.rules.record_json import FORMAT
from games.transfer.faults import CAUSES, describe_fault, describe_malformed

MOST_RECORDS: Final = 500
LARGEST_FILE: Final = 40_000_000
"""Room for that many of the site's own records."""
MOST_HANDS: Final = 100
MOST_MOVES: Final = 10_000
HIGHEST_TARGET: Final = 9999
LONGEST_PROOF: Final = 4096
LONGEST_NAME: Final = 24
MOST_HOLDERS: Final = 100
"""Of one seat."""

_YEARS: Final = range(1970, 3000)
_MILLISECONDS: Final = range(10**12)


class RefusedError(Exception):
    """`str()` of it tells the visitor why, in their language."""


class Checked(NamedTuple):
    record: Record
    notes: Notes
    end: GameState


def entries_in(source: bytes) -> list[Entry]:
    """Several only where there is something to choose from."""
    # Each line costs time, a blank one too, and no record has more lines than bytes.
    if max(source.count(b"\n"), source.count(b"\r")) > MOST_BYTES:
        raise RefusedError(CAUSES[Cause.TOO_LARGE])
    found = list(islice(entries(source), MOST_RECORDS + 1))
    if not any(FORMAT in entry.text for entry in found):
        return found[:1]  # Text that is no record reads as a fault a line.
    if len(found) > MOST_RECORDS:
        raise RefusedError(_("A file may hold %(most)d records at most.") % {"most": MOST_RECORDS})
    return found


def check(entry: Entry) -> Checked:
    try:
        record, data = read_entry(entry)
    except MalformedRecordError as error:
        raise RefusedError(describe_malformed(error)) from None
    _check_size(record)
    names = tuple(_name(name, seat) for seat, name in enumerate(record.players))
    record = replace(record, players=names)
    replayed = replay(record)
    if replayed.fault:
        raise RefusedError(describe_fault(record, replayed.fault))
    return Checked(record, _notes(data, record), replayed.game)


def _name(name: str, seat: int) -> str:
    return tidy_name(name) or f"#{seat + 1}"


def tidy_name(name: str) -> str:
    """Without controls, marks of direction or anything else that could disturb the text around."""
    kept = "".join(char for char in name if char.isprintable() or char.isspace())
    # Normalising a long run of accents takes quadratic time.
    short = " ".join(kept.split())[: 4 * LONGEST_NAME]
    return unicodedata.normalize("NFC", short)[:LONGEST_NAME].strip()


def _notes(data: dict[str, Any], record: Record) -> Notes:
    """But for `holders`, these keys are no part of the format, and nonsense is passed over."""
    moves = [move for hand in data["hands"] for move in hand["moves"]]
    bots, times = data.get("bots"), [move.get("ms") for move in moves]
    if not isinstance(bots, list) or len(bots) != len(record.players):
        bots = [None] * len(record.players)
    timed = all(type(ms) is int and ms in _MILLISECONDS for ms in times)
    movers = Mover.values
    return Notes(
        holders=[
            [Holder(name, _level(bot))] for name, bot in zip(record.players, bots, strict=True)
        ]
        if data.get("holders") is None
        else _holders(data["holders"], record.players, len(moves)),
        movers=[move["by"] if move.get("by") in movers else "" for move in moves],
        started_at=_moment(data.get("started_at")),
        times=[timedelta(milliseconds=ms) for ms in times] if timed else [],
    )


def _level(value: Any) -> str:
    return value if value in LEVELS else ""


def _holders(lines: Any, players: tuple[str, ...], moves: int) -> list[list[Holder]]:
    """Passing over a flaw here would put one person's moves down to another."""
    lists = isinstance(lines, list) and [type(line) for line in lines] == [list] * len(players)
    if not (lists and all(0 < len(line) <= MOST_HOLDERS for line in lines)):
        raise RefusedError(
            _("“holders” must have %(seats)d lists, one a seat, of 1 to %(most)d holders each.")
            % {"seats": len(players), "most": MOST_HOLDERS}
        )
    return [_line(line, seat, players[seat], moves) for seat, line in enumerate(lines)]


def _line(written: list[Any], seat: int, player: str, moves: int) -> list[Holder]:
    line: list[Holder] = []

    def refused(why: str) -> RefusedError:
        place = {"seat": seat, "number": len(line) + 1, "why": why}
        return RefusedError(_("“holders”, seat %(seat)d, holder %(number)d: %(why)s") % place)

    for holder in written:
        if not isinstance(holder, dict) or not isinstance(holder.get("name"), str):
            raise refused(_("“name” must be text."))
        name, after = _name(holder["name"], seat), holder.get("after", -1 if line else 0)
        if not line and (type(after) is not int or after):
            raise refused(_("“after” must be 0 for a seat’s first holder."))
        if line and (type(after) is not int or not line[-1].after <= after <= moves):
            span = {"least": line[-1].after, "most": moves}
            raise refused(_("“after” must be a number of moves from %(least)d to %(most)d.") % span)
        if len(line) == len(written) - 1 and name != player:
            raise refused(_("A seat’s last holder must have its name in “players”."))
        line.append(Holder(name, _level(holder.get("bot")), after))
    return line


def _moment(value: Any) -> datetime | None:
    with suppress(TypeError, ValueError):
        moment = datetime.fromisoformat(value)
        return moment if moment.tzinfo and moment.year in _YEARS else None
    return None


def _check_size(record: Record) -> None:
    if not record.hands:
        raise RefusedError(_("This record has no hands, so there is nothing to replay."))
    hands = max(len(record.hands), record.rules.hands)
    if hands > MOST_HANDS or sum(len(h.moves) for h in record.hands) > MOST_MOVES:
        raise RefusedError(
            _("An imported game may have %(hands)d hands and %(moves)d moves at most.")
            % {"hands": MOST_HANDS, "moves": MOST_MOVES}
        )
    if record.rules.target > HIGHEST_TARGET:
        raise RefusedError(_("The target may be %(most)d at most.") % {"most": HIGHEST_TARGET})
    proof = record.proof
    if proof and len("\n".join((proof.secret, *proof.seeds))) > LONGEST_PROOF:
        raise RefusedError(
            _("The secret and seeds may take %(most)d characters at most.")
            % {"most": LONGEST_PROOF}
        )
    # PostgreSQL cannot store one, and without it the deals would no longer follow.
    if proof and "\0" in "".join((proof.secret, *proof.seeds)):
        raise RefusedError(_("The secret and seeds may not contain a null character."))
