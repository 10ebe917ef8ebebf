"""Letting someone back into an account that no mail can reach."""

from django.db import transaction
from django.http import HttpRequest

from accounts import mail, passwords
from accounts.models import Player, User
from accounts.players import player_of
from games.moderation import conflicts
from games.moderation.audit import Warrant
from games.moderation.models import Act
from games.moderation.refusals import ActRefusedError, Obstacle


def needs_an_admin(player: Player) -> bool:
    """With a confirmed email on a site that sends mail, the owner can ask for a link themselves."""
    user = player.user
    mailed = mail.delivery() is mail.Delivery.SENT
    return user is not None and user.is_active and not (user.email and mailed)


@transaction.atomic
def issue_reset_link(warrant: Warrant, player: Player, request: HttpRequest) -> str:
    conflicts.refuse(conflicts.over_person(warrant.moderator, player))
    if player.user is None or not needs_an_admin(player):
        raise ActRefusedError(Obstacle.NO_LINK)
    return mail.link_to(request, issue_reset_path(warrant, player.user))


@transaction.atomic
def issue_reset_path(warrant: Warrant, user: User) -> str:
    """It is stored nowhere: whoever reads it can take the account."""
    if not user.is_active:
        raise ActRefusedError(Obstacle.NO_LINK)
    warrant.log(Act.RESET_LINK, player_of(user))
    return passwords.reset_path(user)
