"""From what a visitor pasted or uploaded to a stored game."""

import unicodedata
from dataclasses import replace
from datetime import datetime
from itertools import islice
from typing import Final

from django.utils.translation import gettext as _

from games.play.copying import store_import
from games.play.models import Game
from games.rules import MalformedRecordError, Record, read_records, replay
from games.transfer.faults import describe_fault, describe_malformed

MOST_RECORDS: Final = 500
MOST_HANDS: Final = 100
MOST_MOVES: Final = 10_000
HIGHEST_TARGET: Final = 9999
LONGEST_PROOF: Final = 4096
LONGEST_NAME: Final = 24


class RefusedError(Exception):
    """`str()` of it tells the visitor why, in their language."""


class SeveralRecordsError(RefusedError):
    """The visitor must say which one they mean."""


def import_record(source: bytes | str, number: int | None, now: datetime) -> Game:
    """`number` counts from 1, and matters only where there are several records."""
    record = _choose(source, number)
    _check_size(record)
    names = tuple(tidy_name(name) or f"#{seat + 1}" for seat, name in enumerate(record.players))
    record = replace(record, players=names)
    replayed = replay(record)
    if replayed.fault:
        raise RefusedError(describe_fault(record, replayed.fault))
    return store_import(record, now, won=bool(replayed.game.winners))


def tidy_name(name: str) -> str:
    """Without controls, marks of direction or anything else that could disturb the text around."""
    kept = "".join(char for char in name if char.isprintable() or char.isspace())
    # Normalising a long run of accents takes quadratic time.
    short = " ".join(kept.split())[: 4 * LONGEST_NAME]
    return unicodedata.normalize("NFC", short)[:LONGEST_NAME].strip()


def _choose(source: bytes | str, number: int | None) -> Record:
    found = list(islice(read_records(source), MOST_RECORDS + 1))
    if sum(isinstance(one, Record) for one in found) < 2:
        # Text that is no record reads as a fault a line, and the first says the most.
        chosen = next((one for one in found if not isinstance(one, Record)), found[0])
    elif len(found) > MOST_RECORDS:
        raise RefusedError(_("A file may hold %(most)d records at most.") % {"most": MOST_RECORDS})
    elif number is not None and 1 <= number <= len(found):
        chosen = found[number - 1]
    else:
        raise SeveralRecordsError(
            _("There are several records here. Say which to open, from 1 to %(count)d.")
            % {"count": len(found)}
        )
    if isinstance(chosen, MalformedRecordError):
        raise RefusedError(describe_malformed(chosen))
    return chosen


def _check_size(record: Record) -> None:
    if not record.hands:
        raise RefusedError(_("This record has no hands, so there is nothing to replay."))
    if len(record.hands) > MOST_HANDS or sum(len(h.moves) for h in record.hands) > MOST_MOVES:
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
