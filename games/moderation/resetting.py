"""Resetting an offensive name or bio, or a password that no mail can reach."""

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts import mail, names, passwords
from accounts.models import Player, Sanction, SanctionKind, User
from accounts.players import player_of
from games.moderation import conflicts
from games.moderation.audit import Warrant
from games.moderation.models import Act, AuditEntry
from games.moderation.refusals import ActRefusedError, Obstacle
from games.rooms import api


def at_stake(player: Player, kind: SanctionKind) -> str:
    """The text that a sanction of this kind would remove."""
    if kind is SanctionKind.BIO_RESET:
        return player.user.bio if player.user else ""
    return player.name if kind is SanctionKind.NAME_RESET else ""


def neutral_name(player: Player) -> str:
    name = names.friendly_name()
    if player.user is None:
        return name
    name = name.replace(" ", "")
    while User.objects.filter(name_key=names.name_key(name)).exists():
        name += names.friendly_name()[-1]
    return name


@transaction.atomic
def set_name(player: Player, name: str) -> None:
    if user := player.user:
        user.username = name
        user.save(update_fields=["username", "name_key"])
    api.change_likeness(player, name=name)


def may_rename(player: Player) -> bool:
    """An account keeps its name, unless that is still the one which a reset gave it."""
    given = _names_given(player.sanctions.filter(lifted_at=None))
    return player.user is not None and names.name_key(player.name) in map(names.name_key, given)


def _names_given(sanctions: QuerySet[Sanction]) -> list[str]:
    resets = AuditEntry.objects.filter(act=Act.NAME_RESET, sanction_id__in=sanctions.values("pk"))
    return list(resets.values_list("detail", flat=True))


def clear_bio(player: Player) -> None:
    User.objects.filter(player=player).update(bio="")


def restore(player: Player, sanction: Sanction) -> bool:
    """False if the player has replaced it since, or someone else has taken the name."""
    if sanction.kind == SanctionKind.BIO_RESET:
        return bool(User.objects.filter(player=player, bio="").update(bio=sanction.removed))
    if sanction.kind != SanctionKind.NAME_RESET:
        return True
    if player.name not in _names_given(player.sanctions.filter(pk__gte=sanction.pk)):
        return False
    try:
        set_name(player, sanction.removed)
    except IntegrityError:
        return False
    return True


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
