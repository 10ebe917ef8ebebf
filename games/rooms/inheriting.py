"""What goes with a guest, beside their games, to the account that they log in to."""

from accounts import dossiers
from accounts.models import Avoidance, Player
from games.rooms.avoiding import end_follows
from games.rooms.models import ChatMessage, Removal, Visit
from games.table.broadcast import announce_player


def hand_over(guest: Player, heir: Player) -> None:
    guest.sanctions.update(player=heir)
    guest.strikes.exclude(game__in=heir.strikes.values("game")).update(player=heir)
    ChatMessage.objects.filter(player=guest).update(player=heir)
    _move_removals(guest, heir)
    _move_visits(guest, heir)
    for avoidance in guest.avoidances.all():
        _move(avoidance, heir.pk, avoidance.avoided_id)
    for avoidance in Avoidance.objects.filter(avoided=guest):
        _move(avoidance, avoidance.player_id, heir.pk)
        announce_player(avoidance.player_id)
    for dossier in dossiers.registered:
        dossier.hand_over(guest, heir)
    announce_player(heir.pk)


def _move_removals(guest: Player, heir: Player) -> None:
    for removal in Removal.objects.filter(player=guest):
        kept, _ = Removal.objects.get_or_create(
            {"at": removal.at}, room_id=removal.room_id, player=heir
        )
        if removal.by_moderator:
            Removal.objects.filter(pk=kept.pk).update(by_moderator=True)
    # A host's removal ends with a seat, under either name.
    Removal.objects.filter(player=heir, by_moderator=False, room__seats__player=heir).delete()


def _move_visits(guest: Player, heir: Player) -> None:
    for visit in Visit.objects.filter(player=guest):
        own = Visit.objects.filter(room=visit.room_id, player=heir)
        own.get_or_create({"after": visit.after}, room_id=visit.room_id, player=heir)
        own.filter(after__gt=visit.after).update(after=visit.after)
    Visit.objects.filter(player=heir, room__removals__player=heir).delete()


def _move(old: Avoidance, player_id: int, avoided_id: int) -> None:
    """Where there is a mute and a block, the block stays."""
    old.delete()
    if player_id == avoided_id:
        return
    kept, _ = Avoidance.objects.get_or_create(
        {"created_at": old.created_at}, player_id=player_id, avoided_id=avoided_id
    )
    if old.blocked:
        Avoidance.objects.filter(pk=kept.pk).update(blocked=True)
        end_follows(player_id, avoided_id)
