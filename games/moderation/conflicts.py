"""What a moderator must leave to someone else. The command line, given as None, has no stake."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import Player, User
from games.clubs.models import Club, Member
from games.moderation.models import Report
from games.moderation.refusals import ActRefusedError, Conflict
from games.moderation.roles import moderators
from games.play.models import Seat
from games.rooms.models import ChatMessage, Room, RoomSeat
from games.tournaments.models import Entrant, Tournament


def over_room(moderator: User | None, room: Room) -> Conflict | None:
    if moderator is None:
        return None
    if _tables_of(moderator).filter(pk=room.pk).exists():
        return Conflict.OWN_TABLE
    of_rivals = _tournaments_of(moderator).filter(rounds__tables__room=room)
    return Conflict.OWN_TOURNAMENT if of_rivals.exists() else None


def over_club(moderator: User | None, club: Club) -> Conflict | None:
    own = moderator is not None and club.people().filter(player__user=moderator).exists()
    return Conflict.OWN_CLUB if own else None


def over_tournament(moderator: User | None, tournament: Tournament) -> Conflict | None:
    if moderator is not None and _tournaments_of(moderator).contains(tournament):
        return Conflict.OWN_TOURNAMENT
    return over_club(moderator, tournament.club) if tournament.club else None


def over_person(moderator: User | None, player: Player) -> Conflict | None:
    if moderator is None:
        return None
    if player.user_id == moderator.pk:
        return Conflict.SELF
    if moderators().filter(player=player).exists():
        return Conflict.MODERATOR
    together = _tables_of(moderator).filter(closed_at=None, seats__player=player)
    return Conflict.TABLEMATE if together.exists() else None


def over_message(moderator: User | None, message: ChatMessage) -> Conflict | None:
    """A notice is nobody's own, so any moderator may take it back."""
    over_author = over_person(moderator, message.player) if message.player else None
    return over_room(moderator, message.room) or over_author


def over_report(moderator: User | None, report: Report) -> Conflict | None:
    return None if reports_for(moderator).contains(report) else Conflict.REPORT


def reports_for(moderator: User | None) -> QuerySet[Report]:
    """Those that they may read and decide. Reports about a moderator are for admins."""
    if moderator is None:
        return Report.objects.all()
    # What may be long is asked for each report, and never listed: games, tournaments and accounts.
    own_game = Seat.objects.filter(player__user=moderator, game=OuterRef("game"))
    own_room = RoomSeat.objects.filter(player__user=moderator).values("room")
    own_clubs = Member.objects.filter(player__user=moderator, left_at=None).values("club")
    own_tournament = _tournaments_of(moderator) | Tournament.objects.filter(club__in=own_clubs)
    out_of_reach = moderators().filter(pk=moderator.pk) if moderator.is_superuser else moderators()
    return (
        Report.objects.exclude(Exists(own_game))
        .exclude(room__in=own_room)
        .exclude(club__in=own_clubs)
        .exclude(Exists(own_tournament.filter(pk=OuterRef("tournament"))))
        .exclude(Exists(out_of_reach.filter(player=OuterRef("player"))))
    )


def refuse(conflict: Conflict | None) -> None:
    if conflict:
        raise ActRefusedError(conflict)


def _tournaments_of(moderator: User) -> QuerySet[Tournament]:
    """Only leaving before they were ever seated ends their part in one."""
    entered = Entrant.objects.filter(player__user=moderator).exclude(entry=None, removed=False)
    return Tournament.objects.filter(
        Q(organiser__user=moderator) | Exists(entered.filter(tournament=OuterRef("pk")))
    )


def _tables_of(moderator: User) -> QuerySet[Room]:
    """Giving up a seat does not make its game someone else's."""
    return Room.objects.filter(
        Q(pk__in=RoomSeat.objects.filter(player__user=moderator).values("room"))
        | Exists(Seat.objects.filter(player__user=moderator, game=OuterRef("game")))
    )
