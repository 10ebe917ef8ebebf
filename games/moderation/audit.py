"""Writing the audit log."""

from dataclasses import dataclass
from datetime import datetime

from django.db import connection

from accounts.models import Player, Sanction, User
from accounts.text import plain_line
from games.moderation.models import Act, AuditEntry
from games.moderation.refusals import ActRefusedError, Obstacle
from games.rooms.models import LONGEST_TEXT


@dataclass(frozen=True, slots=True)
class Warrant:
    """Who acts, why and when. No act can be called without one, nor one made without a reason."""

    moderator: User | None
    """None is whoever runs the server, at its command line."""
    reason: str
    now: datetime

    def __post_init__(self) -> None:
        if not 0 < len(plain_line(self.reason)) <= LONGEST_TEXT:
            raise ActRefusedError(Obstacle.REASON)

    def log(
        self,
        act: Act,
        player: Player | None = None,
        *,
        room_code: str = "",
        sanction: Sanction | None = None,
        detail: str = "",
    ) -> None:
        assert connection.in_atomic_block, "An act and its entry stand or fall together."
        if sanction and sanction.kind != act:
            detail = sanction.kind  # The sanction itself may go, with an idle guest.
        AuditEntry.objects.create(
            at=self.now,
            act=act,
            moderator_id=self.moderator.pk if self.moderator else None,
            moderator_name=self.moderator.username if self.moderator else "",
            player_id=player.pk if player else None,
            player_name=player.name if player else "",
            room_code=room_code,
            sanction_id=sanction.pk if sanction else None,
            until=sanction.until if sanction and sanction.kind == act else None,
            reason=self.reason,
            detail=detail,
        )
