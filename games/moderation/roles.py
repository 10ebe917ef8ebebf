"""Who moderates, and with which permissions."""

from typing import Final

from django.contrib.auth.models import Group, Permission
from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from accounts.players import player_of
from games.moderation.audit import Warrant
from games.moderation.models import Act
from games.moderation.refusals import ActRefusedError, Obstacle

GROUP: Final = "Moderators"

OVERSEE: Final = "moderation.oversee"
"""Whoever has this is a moderator."""
ACT_ON_ROOMS: Final = "moderation.act_on_rooms"
SANCTION: Final = "moderation.sanction_players"
DECIDE_REPORTS: Final = "moderation.decide_reports"
READ_LOG: Final = "moderation.view_auditentry"
ISSUE_RESET_LINK: Final = "moderation.issue_reset_link"
"""It opens other people's accounts, so the group lacks it."""

_OF_THE_GROUP: Final = (OVERSEE, ACT_ON_ROOMS, SANCTION, DECIDE_REPORTS, READ_LOG)


def moderators() -> QuerySet[User]:
    """Admins too."""
    return User.objects.with_perm(OVERSEE)


def moderators_group() -> Group:
    group, _ = Group.objects.get_or_create(name=GROUP)
    codenames = [name.partition(".")[2] for name in _OF_THE_GROUP]
    ours = Permission.objects.filter(content_type__app_label="moderation")
    group.permissions.add(*ours.filter(codename__in=codenames))
    return group


@transaction.atomic
def appoint(warrant: Warrant, user: User, *, admin: bool = False) -> None:
    group = moderators_group()
    if user.groups.contains(group) and (not admin or (user.is_superuser and user.is_staff)):
        raise ActRefusedError(Obstacle.DONE)
    user.groups.add(group)
    if admin:
        User.objects.filter(pk=user.pk).update(is_superuser=True, is_staff=True)
    warrant.log(Act.APPOINT_ADMIN if admin else Act.APPOINT, player_of(user))


@transaction.atomic
def revoke(warrant: Warrant, user: User) -> None:
    """Make it an ordinary account, however it came by its powers."""
    if not (user.is_staff or user.is_superuser or user.get_all_permissions()):
        raise ActRefusedError(Obstacle.DONE)
    user.groups.clear()
    user.user_permissions.clear()
    User.objects.filter(pk=user.pk).update(is_superuser=False, is_staff=False)
    warrant.log(Act.REVOKE, player_of(user))
