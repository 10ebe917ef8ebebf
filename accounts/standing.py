"""What stands against a player now, and the names that moderators have taken away."""

from dataclasses import dataclass
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import names
from accounts.models import Player, Sanction, SanctionKind, User


@dataclass(frozen=True, slots=True)
class Standing:
    """Of each kind, the sanction that lasts longest."""

    ban: Sanction | None = None
    mute: Sanction | None = None
    cool_down: Sanction | None = None
    unseen: Sanction | None = None
    """The latest sanction that the player has not acknowledged, even if it has run out since."""
    answered: bool = False
    """What is new about `unseen` is the answer to its appeal."""


def in_force(now: datetime) -> QuerySet[Sanction]:
    return Sanction.objects.filter(Q(until=None) | Q(until__gt=now), lifted_at=None)


def banned(now: datetime, field: str = "player") -> Exists:
    """For a query of rows that name a player in this field."""
    return Exists(in_force(now).filter(player=OuterRef(field), kind=SanctionKind.BAN))


def standing_of(player_id: int, now: datetime) -> Standing:
    ever = Sanction.objects.filter(player=player_id)
    if not ever.exists():  # As for nearly everyone, and much quicker to ask.
        return Standing()
    own = ever & (in_force(now) | Sanction.objects.filter(seen_at=None))
    longest: dict[str, Sanction] = {}
    news: list[tuple[Sanction, bool]] = []
    for one in own.annotate(answer=F("appeal__granted")).order_by(
        F("until").asc(nulls_last=True), "pk"
    ):
        if one.is_in_force(now):
            longest[one.kind] = one
        # A ban shows for as long as it lasts, and a cool-down where it bars the way.
        told = not one.lifted_at and one.kind not in (SanctionKind.BAN, SanctionKind.COOL_DOWN)
        if one.seen_at is None and (told or one.answer is not None):
            news.append((one, one.answer is not None))
    unseen, answered = max(news, key=lambda item: item[0].pk, default=(None, False))
    return Standing(
        ban=longest.get(SanctionKind.BAN),
        mute=longest.get(SanctionKind.MUTE),
        cool_down=longest.get(SanctionKind.COOL_DOWN),
        unseen=unseen,
        answered=answered,
    )


def refuse_if_frozen(guest: Player | None, name: str) -> None:
    """A muted guest signs up under the name that they have, less what an account's cannot hold."""
    if guest is None or names.name_key(name) == names.name_key(guest.name):
        return
    if standing_of(guest.pk, timezone.now()).mute:
        raise ValidationError(
            _("While you are muted you keep your name. Sign up as %(name)s, or wait for the end.")
            % {"name": "".join(char for char in guest.name if char not in " '’")}
        )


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
