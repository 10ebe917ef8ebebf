"""The person at a socket."""

from dataclasses import dataclass
from datetime import datetime

from accounts.models import Player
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


def viewer_of(player: Player, now: datetime) -> Viewer:
    avoids = dict(player.avoidances.values_list("avoided", "blocked"))
    return Viewer(player.pk, player.user_id is None, standing_of(player.pk, now), avoids)


def load_viewer(player_id: int, now: datetime) -> Viewer | None:
    player = Player.objects.filter(pk=player_id).first()
    return viewer_of(player, now) if player else None
