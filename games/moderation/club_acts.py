"""What a moderator does to a club. The log names it by its room, which lasts as long."""

from collections.abc import Iterator
from contextlib import contextmanager

from games.clubs import api
from games.clubs.models import Club
from games.moderation import conflicts
from games.moderation.audit import Warrant
from games.moderation.models import Act
from games.moderation.refusals import ActRefusedError, Obstacle
from games.play.models import Ending


def rename(warrant: Warrant, club_id: int, name: str) -> None:
    with _moderating(warrant, club_id) as club:
        if club.name == name:
            raise ActRefusedError(Obstacle.DONE)
        detail = f"{club.name} → {name}"
        warrant.log(Act.RENAME_CLUB, club.named_by, room_code=club.room.code, detail=detail)
        club.name, club.named_by, club.moderated = name, None, True


def clear_note(warrant: Warrant, club_id: int) -> None:
    """The log does not get its words, since the log outlives them."""
    with _moderating(warrant, club_id) as club:
        if not club.note:
            raise ActRefusedError(Obstacle.DONE)
        warrant.log(Act.CLEAR_NOTE, club.noted_by, room_code=club.room.code, detail=club.name)
        club.note, club.noted_by, club.note_removed = "", None, True


def close(warrant: Warrant, club_id: int) -> None:
    with _moderating(warrant, club_id) as club:
        warrant.log(Act.CLOSE_CLUB, room_code=club.room.code, detail=club.name)
        api.close(club, Ending.MODERATED, warrant.now)


@contextmanager
def _moderating(warrant: Warrant, club_id: int) -> Iterator[Club]:
    with api.editing(club_id) as club:
        conflicts.refuse(conflicts.over_club(warrant.moderator, club))
        if club.closed_at:
            raise ActRefusedError(Obstacle.DONE)
        yield club
