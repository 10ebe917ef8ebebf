"""What a moderator does to a tournament."""

from games.moderation import conflicts
from games.moderation.audit import Warrant
from games.moderation.models import Act
from games.moderation.refusals import ActRefusedError, Obstacle
from games.tournaments import api, rounds
from games.tournaments.models import Close


def close(warrant: Warrant, tournament_id: int) -> None:
    """One that has ended can be closed too, since profiles show its name beside their podiums."""
    with rounds.editing(tournament_id, warrant.now) as tournament:
        conflicts.refuse(conflicts.over_tournament(warrant.moderator, tournament))
        if tournament.ending == Close.MODERATED:
            raise ActRefusedError(Obstacle.DONE)
        detail = f"{tournament.code} · {tournament.name}"
        warrant.log(Act.CLOSE_TOURNAMENT, tournament.organiser, detail=detail)
        api.close(tournament, warrant.now)
