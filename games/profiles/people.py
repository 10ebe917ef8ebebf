"""Finding a registered player by name."""

from accounts.models import Player
from accounts.names import name_key


def find_account(name: str) -> Player | None:
    """In any letter case. Guests and deleted accounts have no user, so they are never found."""
    return Player.objects.select_related("user").filter(user__name_key=name_key(name)).first()
