"""What a member shows to whom. Every page and list asks here, and none reads the choices itself."""

from enum import Enum, auto

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import Audience, Avoidance, Follow, Player


class Fact(Enum):
    HISTORY = auto()
    """Their games as a list, and all that is added up from them: ratings, figures, partners."""
    ONLINE = auto()
    """That they are on the site now, and at which table. A list of tables asks with no viewer, so
    that it betrays no block."""
    RANK = auto()
    """Their line on a board. The same for every viewer, so that all count the same places."""


def may_see(viewer: Player | None, fact: Fact, player: Player) -> bool:
    return not _hiding(fact, viewer).filter(pk=player.pk).exists()


def hidden(fact: Fact, viewer: Player | None, field: str = "player") -> Exists:
    """For `exclude()`: the row's player keeps this from the viewer. A bot keeps nothing."""
    return Exists(_hiding(fact, viewer).filter(pk=OuterRef(field)))


def unranked() -> QuerySet[Player]:
    """The few who hide `Fact.RANK`. A count along a board excludes them without a join a line."""
    return _hiding(Fact.RANK, None)


def blocking(field: str, viewer_field: str) -> Exists:
    """For rows of many viewers: what `hidden(Fact.ONLINE, viewer)` adds to that with no viewer."""
    return Exists(_blocks(field, OuterRef(viewer_field)))


def _blocks(field: str, viewer: Player | OuterRef) -> QuerySet[Avoidance]:
    return Avoidance.objects.filter(Q(avoided=viewer), player=OuterRef(field), blocked=True)


def _hiding(fact: Fact, viewer: Player | None) -> QuerySet[Player]:
    if fact is Fact.RANK:
        return Player.objects.filter(user__on_leaderboard=False)
    if fact is Fact.ONLINE:
        hides = Q(user__shows_online=False)
        if viewer:
            hides |= Q(Exists(_blocks("pk", viewer)))
    else:
        follows = Follow.objects.filter(follower=OuterRef("pk"), followed=viewer)
        outside = Q(~Exists(follows), user__history_for=Audience.FOLLOWED)
        hides = Q(user__history_for=Audience.NOBODY) | outside
    hiding = Player.objects.filter(hides)
    return hiding.exclude(pk=viewer.pk) if viewer else hiding
