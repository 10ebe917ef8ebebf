"""A place changes hands: back to a guest who lost their phone, or to a guest's account."""

from datetime import datetime, timedelta
from typing import Final

from django.db.models import QuerySet

from accounts.models import Player
from accounts.standing import banned, standing_of
from games.clubs import api, notebook
from games.clubs.api import ClubError, Refusal
from games.clubs.models import Club, Member, Role, memberships, new_token
from games.rooms import api as rooms

CLAIM_LASTS: Final = timedelta(days=7)


def offer_place(admin: Member, member_id: int, now: datetime) -> None:
    """Make the link that gives a guest their place back, unless one is still good."""
    with api.acting(admin) as (_club, actor):
        member = api.below(actor, member_id)
        if refusal := _why_not_offered(member, now):
            raise ClubError(refusal)
        if not claims(now).filter(pk=member.pk).exists():
            member.claim, member.claim_until = new_token(), now + CLAIM_LASTS
            member.save()


def _why_not_offered(member: Member, now: datetime) -> Refusal | None:
    if member.left_at:
        return Refusal.GONE
    if not member.player.is_guest:
        return Refusal.NO_GUEST
    return Refusal.BANNED if standing_of(member.player_id, now).ban else None


def claims(now: datetime) -> QuerySet[Member]:
    """The places that can be had back. Signing up, or a ban, ends that."""
    offered = memberships().filter(~banned(now), claim_until__gt=now, player__user=None)
    return offered.exclude(claim="")


def claim(club_id: int, token: str, player: Player, now: datetime) -> None:
    """The place and its results go to this player, and nothing else of the old guest's does."""
    with api.editing(club_id) as club:
        place = claims(now).filter(club=club, claim=token).first()
        if place is None or not api.is_welcome(club, player):
            raise ClubError(Refusal.DEAD_LINK)
        own = club.people().filter(player=player).first()
        if own == place:
            return
        if own and _is_someone_else(own, place):
            raise ClubError(Refusal.OWN_PLACE)
        if own is None and api.in_too_many(player):
            raise ClubError(Refusal.TOO_MANY)
        old_id = place.player_id
        move_place(club, place, player, now)
        # Whoever has the old phone is kept out, and a game that it was in still finds the place.
        barred = {"left_at": now, "removed": True, "moved_to": club.members.get(player=player)}
        club.members.update_or_create(player_id=old_id, defaults=barred)
        rooms.show_out(club.room, old_id, now)


def _is_someone_else(own: Member, place: Member) -> bool:
    """The link may land in the family's chat. A new phone came after the old one's last game."""
    met = place.scores.filter(entry__game__started_at__gt=own.joined_at)
    return own.runs_it or own.joined_at <= place.joined_at or met.exists()


def move_place(club: Club, place: Member, player: Player, now: datetime) -> None:
    """In a club that is being edited. If they have a place already, the two become one.

    Someone who was removed stays out, unless the other place is in good standing and their own.
    """
    own = club.members.filter(player=player).exclude(pk=place.pk).first()
    place.claim, place.seen_at = "", None
    if own is None:
        place.player = player
        place.save()
        return
    notebook.merge(place, own)
    role, was_in = min(place.role, own.role, key=Role.values.index), place.left_at is None
    if own.left_at and not own.removed:
        own.left_at, own.removed, own.moved_to = place.left_at, place.removed, None
    place.left_at, place.role = place.left_at or now, Role.MEMBER
    place.save()
    own.role = Role.MEMBER if own.left_at else role
    own.joined_at = min(own.joined_at, place.joined_at)
    own.save()
    club.members.filter(moved_to=place).update(moved_to=own)
    if not place.scores.exists():
        place.delete()
    if own.left_at and was_in:
        rooms.show_out(club.room, player.pk, now)
    api.pass_on(club, now)
