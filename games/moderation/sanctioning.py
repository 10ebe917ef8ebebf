"""Giving and lifting sanctions."""

from datetime import timedelta
from typing import Final

from django.db import transaction

from accounts.models import Player, Sanction, SanctionKind
from games.moderation import conflicts, resetting
from games.moderation.audit import Warrant
from games.moderation.models import Act, Appeal
from games.moderation.refusals import ActRefusedError, Obstacle
from games.rooms import api
from games.table.broadcast import announce_player

TIMED_KINDS: Final = (SanctionKind.MUTE, SanctionKind.BAN)


@transaction.atomic
def give(
    warrant: Warrant, player: Player, kind: SanctionKind, lasts: timedelta | None = None
) -> Sanction:
    """Without `lasts` it is for good. A ban leaves sessions alive, for reading it and appealing."""
    player = _locked(player.pk)
    conflicts.refuse(conflicts.over_person(warrant.moderator, player))
    if player.is_deleted:
        raise ActRefusedError(Obstacle.DELETED)
    rooms = api.rooms_of(player)
    new_name = resetting.neutral_name(player) if kind is SanctionKind.NAME_RESET else ""
    sanction = Sanction.objects.create(
        player=player,
        kind=kind,
        reason=warrant.reason,
        removed=resetting.at_stake(player, kind),
        given_at=warrant.now,
        until=warrant.now + lasts if lasts else None,
    )
    code = rooms[0].code if rooms else ""
    warrant.log(Act(kind.value), player, room_code=code, sanction=sanction, detail=new_name)
    if kind is SanctionKind.BAN:
        for room in rooms:
            api.unseat(room.code, player.pk, warrant.now)
    elif kind is SanctionKind.NAME_RESET:
        resetting.set_name(player, new_name)
    elif kind is SanctionKind.BIO_RESET:
        resetting.clear_bio(player)
    announce_player(player.pk)
    return sanction


@transaction.atomic
def lift(warrant: Warrant, sanction: Sanction) -> bool:
    """An appeal that waits is granted by this. False if a name or bio could not be put back."""
    player = _locked(sanction.player_id)
    conflicts.refuse(conflicts.over_person(warrant.moderator, player))
    if not Sanction.objects.filter(pk=sanction.pk, lifted_at=None).update(lifted_at=warrant.now):
        raise ActRefusedError(Obstacle.DONE)
    _answer(warrant, sanction, granted=True)
    warrant.log(Act.LIFT, player, sanction=sanction)
    announce_player(player.pk)
    return resetting.restore(player, sanction)


@transaction.atomic
def decide_appeal(warrant: Warrant, appeal: Appeal, *, granted: bool) -> bool:
    """The reason is the answer. Granting lifts the sanction, and returns what `lift` does."""
    player = _locked(appeal.sanction.player_id)
    conflicts.refuse(conflicts.over_person(warrant.moderator, player))
    sanction = Sanction.objects.get(pk=appeal.sanction_id)
    if not _answer(warrant, sanction, granted=granted):
        raise ActRefusedError(Obstacle.DONE)
    return lift(warrant, sanction) if granted and sanction.lifted_at is None else True


def _answer(warrant: Warrant, sanction: Sanction, *, granted: bool) -> bool:
    """Whether an appeal was waiting."""
    waiting = Appeal.objects.filter(sanction=sanction, decided_at=None)
    if not waiting.update(decided_at=warrant.now, granted=granted, answer=warrant.reason):
        return False
    warrant.log(Act.GRANT if granted else Act.REFUSE, sanction.player, sanction=sanction)
    return True


def _locked(player_id: int) -> Player:
    api.hold(player_id)
    return Player.objects.get(pk=player_id)
