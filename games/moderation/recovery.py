"""Letting someone back into an account that has no email."""

from django.db import transaction
from django.http import HttpRequest

from accounts import passwords
from accounts.models import Player
from games.moderation import conflicts
from games.moderation.audit import Warrant
from games.moderation.models import Act
from games.moderation.refusals import ActRefusedError, Obstacle


def needs_an_admin(player: Player) -> bool:
    """With a confirmed email, the owner can ask for a link themselves."""
    return player.user is not None and player.user.is_active and not player.user.email


@transaction.atomic
def issue_reset_link(warrant: Warrant, player: Player, request: HttpRequest) -> str:
    """The link is stored nowhere: whoever reads it can take the account."""
    conflicts.refuse(conflicts.over_person(warrant.moderator, player))
    if player.user is None or not needs_an_admin(player):
        raise ActRefusedError(Obstacle.NO_LINK)
    warrant.log(Act.RESET_LINK, player)
    return passwords.reset_link(request, player.user)
