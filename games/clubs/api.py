"""Founding a club, coming and going, and running it.

Every change holds the seating lock, so that no two race and tables can be changed along with it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from enum import Enum
from typing import Final

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts import names
from accounts.limits import Limit
from accounts.models import Avoidance, Player
from accounts.standing import banned, standing_of
from games.clubs import notebook, standings
from games.clubs.models import (
    CLUB,
    MOST_CLUBS,
    MOST_MEMBERS,
    Club,
    Entry,
    Member,
    Role,
    memberships,
    new_token,
)
from games.play.models import Ending
from games.rooms import api as rooms
from games.rooms.models import Room
from games.rules import STANDARD

NEW_CLUBS: Final = Limit("new-clubs", most=10, seconds=3600)
CHANGES: Final = Limit("club-changes", most=600, seconds=3600)


class Refusal(Enum):
    NOT_IN = _("You are not in that club.")
    DEAD_LINK = _("This link no longer works. Ask whoever sent it for a new one.")
    FULL = _("This club is full: it has 500 people.")
    TOO_MANY = _("You are in 20 clubs, which is the most. Leave one first.")
    NO_ACCOUNT = _("It takes an account to found a club.")
    NOT_ALLOWED = _("Your role in this club does not allow that.")
    MUTED = _("You cannot write a club’s name or note while you are muted.")
    GONE = _("They are no longer in the club.")
    NO_GUEST = _("They have an account, so they get their place back by logging in.")
    BANNED = _("They are banned, so their place cannot be given back now.")
    OWN_PLACE = _("This link is for the person who lost their phone. Send it to them.")


class ClubError(Exception):
    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal.name)
        self.refusal = refusal


def keep_of(room_id: int) -> rooms.Keep | None:
    club = Club.objects.filter(room=room_id, closed_at=None).first()
    if club is None:
        return None
    people = frozenset(club.people().values_list("player", flat=True))
    evening = standings.last_evening(club, timezone.now())
    tally = evening.lines if evening and evening.is_tonight else ()
    return rooms.Keep(club.name, club.get_absolute_url(), club.link, people, tally)


@contextmanager
def editing(club_id: int) -> Iterator[Club]:
    """Save it as its next revision, which its tables show at once."""
    with transaction.atomic():
        rooms.hold()
        club = Club.objects.select_related("room").get(pk=club_id)
        yield club
        club.revision += 1
        club.save()
        rooms.refresh_tables(club.room)


@contextmanager
def acting(member: Member, *, running_it: bool = True) -> Iterator[tuple[Club, Member]]:
    """Their place is read again under the lock, since it may just have been lost."""
    CHANGES.spend(str(member.player_id))
    with editing(member.club_id) as club:
        actor = memberships().filter(pk=member.pk, player=member.player_id).first()
        if actor is None:
            raise ClubError(Refusal.NOT_IN)
        if running_it and not actor.runs_it:
            raise ClubError(Refusal.NOT_ALLOWED)
        yield club, actor


@transaction.atomic
def found(founder: Player, name: str, zone: str, now: datetime) -> Club:
    rooms.hold()
    if own := memberships().filter(player=founder, role=Role.OWNER, club__name=name).first():
        return own.club  # They went Back, and sent the form again.
    _refuse_if_muted(founder.pk, now)
    _check_founder(founder)
    return _found(founder, name, zone, _new_room(founder, now), now)


@transaction.atomic
def found_from(founder: Player, code: str, name: str, zone: str, now: datetime) -> Club:
    """Make a club of a private room, with tonight's people and games. Raises RoomError too."""
    rooms.hold()
    link_id = Room.objects.get(code=code).link_id
    if own := memberships().filter(player=founder, club__room=link_id).first():
        return own.club  # Another tab, or another person, came first.
    _check_founder(founder)
    evening = rooms.convert(code, founder.pk, CLUB, now)
    club = _found(founder, name, zone, evening.room, now)
    for player in evening.people:
        if player != founder:
            barred = _is_blocked(club, player) or in_too_many(player)
            club.members.create(player=player, joined_at=now, left_at=now if barred else None)
    for game in evening.games:
        notebook.enter(club, game)
    rooms.refresh_tables(club.room)
    return club


def _check_founder(founder: Player) -> None:
    if founder.user_id is None:
        raise ClubError(Refusal.NO_ACCOUNT)
    if in_too_many(founder):
        raise ClubError(Refusal.TOO_MANY)
    NEW_CLUBS.spend(str(founder.pk))


def _found(founder: Player, name: str, zone: str, room: Room, now: datetime) -> Club:
    club = Club.objects.create(name=name, named_by=founder, zone=zone, room=room, founded_at=now)
    club.members.create(player=founder, role=Role.OWNER, joined_at=now)
    return club


def _new_room(host: Player, now: datetime) -> Room:
    rules, clock = replace(STANDARD, teams=True), rooms.clock_for(host)
    spec = rooms.TableSpec(policy=CLUB, rules=rules, reserved={}, clock=clock)
    return Room.objects.get(code=rooms.open_table(spec, now))


def table_of(member: Member, now: datetime) -> str:
    """The code under which they can sit down. Only damage to the club's room changes it."""
    room = member.club.room
    if room.damaged:
        with editing(member.club_id) as club:
            if club.room.damaged:
                rooms.close_tables(club.room, Ending.DAMAGED, now)
                club.room = _new_room(member.player, now)
        return club.room.code
    if room.closed_at:
        rooms.rouse(room, now)
    return room.code


def is_welcome(club: Club, player: Player | None) -> bool:
    """Not someone who was removed, or whom one of those who run it has blocked."""
    if player is None:
        return True
    return not (club.members.filter(player=player, removed=True) or _is_blocked(club, player))


def _is_blocked(club: Club, player: Player) -> bool:
    running_it = club.people().exclude(role=Role.MEMBER).values("player")
    return Avoidance.objects.filter(player__in=running_it, avoided=player, blocked=True).exists()


def in_too_many(player: Player) -> bool:
    return memberships().filter(player=player).count() >= MOST_CLUBS


def join(club_id: int, token: str, player: Player, now: datetime) -> None:
    """Whoever left, and comes back, finds their results. A guest's namesake gets a number."""
    CHANGES.spend(str(player.pk))
    with editing(club_id) as club:
        if memberships().filter(club=club, player=player).exists():
            return
        if club.closed_at or club.token != token or not is_welcome(club, player):
            raise ClubError(Refusal.DEAD_LINK)
        if club.people().count() >= MOST_MEMBERS:
            raise ClubError(Refusal.FULL)
        if in_too_many(player):
            raise ClubError(Refusal.TOO_MANY)
        afresh = {"joined_at": now, "left_at": None, "moved_to": None}
        club.members.update_or_create(player=player, defaults=afresh)
        others = club.people().exclude(player=player).values_list("player__name", flat=True)
        taken = set(map(names.name_key, others))
        if player.is_guest and names.name_key(player.name) in taken:
            rooms.change_likeness(player, name=names.numbered(player.name, taken))


def leave(member: Member, now: datetime) -> None:
    with acting(member, running_it=False) as (club, actor):
        end_place(club, actor, now)


def remove(admin: Member, member_id: int, now: datetime, *, new_link: bool) -> None:
    """With `new_link`, they cannot come back as another guest either."""
    with acting(admin) as (club, actor):
        member = below(actor, member_id)
        if not member.removed:
            end_place(club, member, now, removed=True)
            if new_link:
                _new_link(club)


def forgive(admin: Member, member_id: int) -> None:
    """The link lets them in again."""
    with acting(admin) as (club, _actor):
        club.members.filter(pk=member_id).update(removed=False)


def below(actor: Member, member_id: int) -> Member:
    member = Member.objects.filter(club=actor.club_id, pk=member_id).first()
    if member is None:
        raise ClubError(Refusal.GONE)
    if not actor.outranks(member):
        raise ClubError(Refusal.NOT_ALLOWED)
    return member


def end_place(club: Club, member: Member, now: datetime, *, removed: bool = False) -> None:
    """In a club that is being edited. Their results stay, and their role and seat do not."""
    if member.runs_it:
        _end_claims(club)
    member.left_at, member.removed, member.role = member.left_at or now, removed, Role.MEMBER
    member.claim, member.seen_at = "", None
    member.save()
    rooms.show_out(club.room, member.player_id, now)
    pass_on(club, now)


def pass_on(club: Club, now: datetime) -> None:
    """A club without an owner goes to an admin, or else to an account, by how long they are in.

    With its last person it closes.
    """
    people = club.people()
    if club.closed_at or people.filter(role=Role.OWNER).exists():
        return
    heirs = people.annotate(banned=banned(now)).select_related("player")
    heir = min(
        heirs,
        key=lambda one: (one.banned, not one.runs_it, one.player.is_guest, one.joined_at, one.pk),
        default=None,
    )
    if heir:
        people.filter(pk=heir.pk).update(role=Role.OWNER)
    else:
        close(club, Ending.DESERTED, now)


def close(club: Club, ending: Ending, now: datetime) -> None:
    """In a club that is being edited."""
    club.closed_at = now
    rooms.close_tables(club.room, ending, now)


def end_roles(player: Player, now: datetime) -> None:
    """They are banned for good, and could run no club again."""
    for member in memberships().filter(player=player).exclude(role=Role.MEMBER):
        with editing(member.club_id) as club:
            club.members.filter(pk=member.pk).update(role=Role.MEMBER)
            _end_claims(club)
            pass_on(club, now)


def set_role(owner: Member, member_id: int, role: Role) -> None:
    """An owner who names another becomes an admin."""
    with acting(owner) as (club, actor):
        if actor.role != Role.OWNER:
            raise ClubError(Refusal.NOT_ALLOWED)
        member = below(actor, member_id)
        if member.left_at:
            raise ClubError(Refusal.GONE)
        if role is Role.OWNER:
            club.members.filter(pk=actor.pk).update(role=Role.ADMIN)
        if club.members.filter(pk=member.pk).exclude(role=role).update(role=role):
            _end_claims(club)  # Nor may a link that was made for a plain member hand over a role.


def rename(admin: Member, name: str, now: datetime) -> None:
    with acting(admin) as (club, actor):
        if name != club.name:
            _refuse_if_muted(actor.player_id, now)
            club.name, club.named_by_id, club.moderated = name, actor.player_id, False


def pin(admin: Member, note: str, now: datetime) -> None:
    with acting(admin) as (club, actor):
        if note and note != club.note:
            _refuse_if_muted(actor.player_id, now)
            club.noted_by_id = actor.player_id
        club.note, club.note_removed = note, False


def _refuse_if_muted(player_id: int, now: datetime) -> None:
    if standing_of(player_id, now).mute:
        raise ClubError(Refusal.MUTED)


def replace_link(admin: Member, old_token: str) -> None:
    """Naming the old one makes a second tap harmless."""
    with acting(admin) as (club, _actor):
        if club.token == old_token:
            _new_link(club)


def _new_link(club: Club) -> None:
    club.token = new_token()
    _end_claims(club)


def _end_claims(club: Club) -> None:
    """Also whenever a role ends, since its holder may have made a link to a place for later."""
    club.members.exclude(claim="").update(claim="")


def set_struck(admin: Member, entry: Entry, now: datetime, *, struck: bool) -> None:
    with acting(admin) as (_club, actor):
        notebook.set_struck(entry, actor, now, struck=struck)
