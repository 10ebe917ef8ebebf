"""What goes with a guest, beside their games, to the account that they log in to."""

from accounts import dossiers
from accounts.models import Avoidance, Player
from games.rooms.avoiding import end_follows
from games.rooms.models import ChatMessage, Removal
from games.table.broadcast import announce_player


def hand_over(guest: Player, heir: Player) -> None:
    guest.sanctions.update(player=heir)
    guest.strikes.exclude(game__in=heir.strikes.values("game")).update(player=heir)
    ChatMessage.objects.filter(player=guest).update(player=heir)
    for removal in Removal.objects.filter(player=guest):
        kept, _ = Removal.objects.get_or_create(
            {"at": removal.at}, room_id=removal.room_id, player=heir
        )
        if removal.by_moderator:
            Removal.objects.filter(pk=kept.pk).update(by_moderator=True)
    for avoidance in guest.avoidances.all():
        _move(avoidance, heir.pk, avoidance.avoided_id)
    for avoidance in Avoidance.objects.filter(avoided=guest):
        _move(avoidance, avoidance.player_id, heir.pk)
        announce_player(avoidance.player_id)
    for dossier in dossiers.registered:
        dossier.hand_over(guest, heir)
    announce_player(heir.pk)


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
