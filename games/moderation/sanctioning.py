"""Giving and lifting sanctions."""

from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import Final

from django.db import transaction
from django.db.models import Max, Value
from django.db.models.functions import Coalesce

from accounts.models import Player, Sanction, SanctionKind
from accounts.standing import in_force
from games.clubs import api as clubs
from games.moderation import conflicts, resetting
from games.moderation.audit import Warrant
from games.moderation.models import Act, Appeal
from games.moderation.refusals import ActRefusedError, Obstacle
from games.rooms import api
from games.rooms.models import Happening, Room
from games.table.broadcast import announce_player
from games.tournaments import api as tournaments

TIMED_KINDS: Final = (SanctionKind.MUTE, SanctionKind.BAN)
_NEVER: Final = datetime.max.replace(tzinfo=UTC)


def state_of(player: Player, kind: SanctionKind) -> str:
    """What a form was opened on. A second tab, Back or a colleague finds it changed."""
    latest = player.sanctions.filter(kind=kind).aggregate(Max("pk"))["pk__max"]
    return sha256(f"{latest} {resetting.at_stake(player, kind)}".encode()).hexdigest()[:16]


@transaction.atomic
def give(
    warrant: Warrant,
    player: Player,
    kind: SanctionKind,
    lasts: timedelta | None = None,
    *,
    seen: str = "",
) -> Sanction:
    """Without `lasts` it is for good. A mute or a ban replaces the one in force.

    A ban leaves sessions alive, for reading it and appealing.
    """
    player = _locked(player.pk)
    conflicts.refuse(conflicts.over_person(warrant.moderator, player))
    if player.is_deleted:
        raise ActRefusedError(Obstacle.DELETED)
    removed = resetting.at_stake(player, kind)
    if kind is SanctionKind.BIO_RESET and not removed:
        raise ActRefusedError(Obstacle.NO_BIO)
    if seen and seen != state_of(player, kind):
        raise ActRefusedError(Obstacle.CHANGED)
    if kind in TIMED_KINDS:
        replaced = in_force(warrant.now).filter(player=player, kind=kind)
        replaced.update(until=warrant.now, seen_at=Coalesce("seen_at", Value(warrant.now)))
    rooms = api.rooms_of(player)
    new_name = resetting.neutral_name(player) if kind is SanctionKind.NAME_RESET else ""
    sanction = Sanction.objects.create(
        player=player,
        kind=kind,
        reason=warrant.reason,
        removed=removed,
        given_at=warrant.now,
        until=warrant.now + lasts if lasts else None,
    )
    code = rooms[0].code if rooms else ""
    warrant.log(Act(kind.value), player, room_code=code, sanction=sanction, detail=new_name)
    if kind is SanctionKind.BAN:
        for room in rooms:
            api.unseat(room.code, player.pk, warrant.now, Happening.EXPELLED)
        tournaments.withdraw(player.pk, warrant.now, for_good=not lasts)
        if not lasts:
            clubs.end_roles(player, warrant.now)
    elif kind is SanctionKind.NAME_RESET:
        resetting.set_name(player, new_name)
    elif kind is SanctionKind.BIO_RESET:
        resetting.clear_bio(player)
    announce_player(player.pk)
    return sanction


def note_removal(warrant: Warrant, player: Player, code: str) -> Sanction:
    """What the player reads, and may appeal, of being removed from a room."""
    announce_player(player.pk)
    return player.sanctions.create(
        kind=SanctionKind.REMOVAL, reason=warrant.reason, room_code=code, given_at=warrant.now
    )


def lifted_along(sanction: Sanction, now: datetime) -> list[Sanction]:
    """Those of its kind that would still hold the player, who has not been free since it began."""
    if not sanction.lasts:
        return []
    alike = Sanction.objects.filter(player=sanction.player_id, kind=sanction.kind, lifted_at=None)
    others = list(alike.exclude(pk=sanction.pk).order_by("given_at"))
    end = sanction.until or _NEVER
    for other in others:
        if other.given_at <= end:
            end = max(end, other.until or _NEVER)
    return [other for other in others if end > now and other.is_in_force(now)]


@transaction.atomic
def lift(warrant: Warrant, sanction: Sanction) -> bool:
    """An appeal that waits is granted by this. False if a name or bio could not be put back."""
    player = _locked(sanction.player_id, sanction.room_code)
    conflicts.refuse(conflicts.over_person(warrant.moderator, player))
    sanction = Sanction.objects.get(pk=sanction.pk)
    if sanction.lifted_at:
        raise ActRefusedError(Obstacle.DONE)
    for one in (sanction, *lifted_along(sanction, warrant.now)):
        Sanction.objects.filter(pk=one.pk).update(lifted_at=warrant.now)
        _answer(warrant, one, granted=True)
        warrant.log(Act.LIFT, player, room_code=one.room_code, sanction=one)
    if room := Room.objects.filter(code=sanction.room_code).first():
        room.removals.filter(player=player).delete()  # Also from one that sleeps.
        api.refresh_tables(room)
    announce_player(player.pk)
    return resetting.restore(player, sanction)


@transaction.atomic
def decide_appeal(warrant: Warrant, appeal: Appeal, *, granted: bool) -> bool:
    """The reason is the answer. Granting lifts the sanction, and returns what `lift` does."""
    player = _locked(appeal.sanction.player_id, appeal.sanction.room_code)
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
    Sanction.objects.filter(pk=sanction.pk).update(seen_at=None)
    announce_player(sanction.player_id)
    warrant.log(Act.GRANT if granted else Act.REFUSE, sanction.player, sanction=sanction)
    return True


def _locked(player_id: int, code: str = "") -> Player:
    api.hold(player_id, code=code)
    return Player.objects.get(pk=player_id)
