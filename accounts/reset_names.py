"""Names that a moderator has taken away."""

from accounts import names
from accounts.models import Sanction, SanctionKind, User


def was_reset(name: str) -> bool:
    """Such a name is given to nobody again."""
    return bool(_accounts_once_called(name))


def account_once_called(name: str) -> User | None:
    """Its owner may have been away, and can learn the new name only by logging in."""
    return User.objects.filter(pk__in=_accounts_once_called(name)).first()


def _accounts_once_called(name: str) -> list[int | None]:
    resets = Sanction.objects.filter(kind=SanctionKind.NAME_RESET, lifted_at=None)
    key = names.name_key(name)
    rows = resets.exclude(removed="").values_list("removed", "player__user")
    return [user for removed, user in rows if names.name_key(removed) == key]
