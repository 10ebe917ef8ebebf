"""How a page names a player, a guest too, in a way that cannot be guessed or counted through."""

from functools import lru_cache

from django.utils.crypto import constant_time_compare, salted_hmac

from accounts.models import Player


@lru_cache(maxsize=4096)
def handle_of(player_id: int) -> str:
    seal = salted_hmac("accounts.handles", str(player_id), algorithm="sha256").hexdigest()
    return f"{player_id:x}-{seal[:12]}"


def player_id_of(handle: str) -> int | None:
    try:
        player_id = int(handle[:16].partition("-")[0], 16)
    except ValueError:
        return None
    return (
        player_id
        if handle.isascii() and constant_time_compare(handle, handle_of(player_id))
        else None
    )


def find_by_handle(handle: str) -> Player | None:
    """A deleted account is nobody."""
    player_id = player_id_of(handle)
    return Player.objects.filter(pk=player_id, deleted_at=None).first() if player_id else None
