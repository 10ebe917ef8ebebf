"""The person at a socket."""

from dataclasses import dataclass
from datetime import datetime

from accounts.models import Avoidance, Player
from accounts.standing import Standing, standing_of


@dataclass(frozen=True, slots=True, eq=False)
class Viewer:
    """For showing alone: an action is judged from the database."""

    player_id: int
    guest: bool
    standing: Standing
    avoids: dict[int, bool]
    """Whom they have muted, and whether they have blocked them too."""

    def is_outdated(self, now: datetime) -> bool:
        shown = (self.standing.ban, self.standing.mute, self.standing.unseen)
        return any(one and one.until and one.until <= now for one in shown)


def load_viewer(player_id: int, now: datetime) -> Viewer:
    return Viewer(
        player_id,
        guest=Player.objects.filter(pk=player_id, user=None).exists(),
        standing=standing_of(player_id, now),
        avoids=dict(Avoidance.objects.filter(player=player_id).values_list("avoided", "blocked")),
    )
