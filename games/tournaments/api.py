"""Making a tournament, entering and leaving it, and what its organiser can do."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from enum import Enum
from typing import Final

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from accounts import names
from accounts.limits import Limit, LimitReachedError, network_of
from accounts.models import Avoidance, Player
from accounts.standing import standing_of
from games.clubs.models import Club, memberships
from games.rooms import api as rooms
from games.rooms.models import Happening, Room
from games.rooms.snapshots import WRONG_CODES
from games.rules import Rules
from games.table.problems import RoomError
from games.tournaments import rounds
from games.tournaments.models import (
    MOST_PEOPLE,
    Close,
    Entrant,
    Entry,
    Round,
    Table,
    Tournament,
    new_code,
)
from games.tournaments.rounds import editing
from games.tournaments.standings import Field

NEW_TOURNAMENTS: Final = Limit("new-tournaments", most=10, seconds=3600)
CHANGES: Final = Limit("tournament-changes", most=600, seconds=3600)
MORE_TIME: Final = timedelta(minutes=5)


class Refusal(Enum):
    ENDED = _("This tournament has ended.")
    TOO_LATE = _("The last round has begun, so it is too late to enter.")
    FULL = _("This tournament is full: it has 256 people.")
    SHUT_OUT = _("You cannot enter this tournament.")
    DEAD_LINK = _("That pair is complete, or no longer there. Enter, and send a link of your own.")
    PARTNERED = _("You already have a partner in this tournament.")
    NOT_ORGANISER = _("Only the organiser can do that.")
    TOO_FEW = _("There are too few people for a round.")
    MOVED_ON = _("The tournament has moved on since. Look again.")
    ENOUGH_TIME = _("A round can have three hours left at most.")
    MUTED = _("You cannot name a tournament or send a notice while you are muted.")


class TournamentError(Exception):
    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal.name)
        self.refusal = refusal


@dataclass(frozen=True, kw_only=True)
class Plan:
    name: str
    rules: Rules
    """Of one round."""
    round_count: int
    duplicate: bool = False
    starts_at: datetime | None = None
    club: Club | None = None


def find_tournament(code: str, address: str | None, player_id: int | None) -> Tournament | None:
    """Its code guards it, as a room's does. A club's exists only for the club."""
    network = network_of(address)
    found = Tournament.objects.filter(code=code).first()
    try:
        WRONG_CODES.check(network)
    except LimitReachedError:
        own = found and player_id and involving(player_id).contains(found)
        if not own:
            raise
    if found is None:
        WRONG_CODES.spend_once(network, code)
    return found if found and found.is_open_to(player_id) else None


def involving(player_id: int) -> QuerySet[Tournament]:
    entered = Entrant.objects.filter(player=player_id, entry__isnull=False).values("tournament")
    every = Tournament.objects
    return every.filter(organiser=player_id) | every.filter(pk__in=entered)


def shown_to(player_id: int) -> QuerySet[Tournament]:
    """Those that they organise or have entered, and can still open."""
    own_clubs = memberships().filter(player=player_id).values("club")
    own = involving(player_id).filter(Q(club=None) | Q(club__in=own_clubs))
    return own.exclude(ending=Close.MODERATED)


@transaction.atomic
def create(organiser: Player, plan: Plan, now: datetime) -> Tournament:
    rooms.hold()
    _refuse_if_muted(organiser.pk, now)
    chosen = {
        "organiser": organiser,
        "name": plan.name,
        "switches": asdict(plan.rules),
        "round_count": plan.round_count,
        "duplicate": plan.duplicate,
        "starts_at": plan.starts_at,
        "club": plan.club,
    }
    if same := Tournament.objects.filter(**chosen, rounds=None, ended_at=None).first():
        return same  # They went Back, and sent the form again.
    NEW_TOURNAMENTS.spend(str(organiser.pk))
    return Tournament.objects.create(
        **chosen, code=new_code(), due_at=plan.starts_at, created_at=now, active_at=now
    )


def _refuse_if_muted(player_id: int, now: datetime) -> None:
    if standing_of(player_id, now).mute:
        raise TournamentError(Refusal.MUTED)


def closed_door(tournament: Tournament, begun: int, people: int) -> Refusal | None:
    """Why nobody can enter, after so many rounds have begun and with so many in it."""
    if tournament.ended_at:
        return Refusal.ENDED
    if begun == tournament.round_count:
        return Refusal.TOO_LATE
    return Refusal.FULL if people >= MOST_PEOPLE else None


def open_pair(tournament: Tournament, token: str) -> Entry | None:
    """The entry that this link completes."""
    entry = tournament.entries.filter(token=token, seatings=None).first()
    return entry if entry and entry.entrants.count() < tournament.entry_size else None


def enter(tournament_id: int, player: Player, now: datetime, token: str = "") -> None:
    """Someone who left finds their points again. With a `token`, they complete that pair."""
    CHANGES.spend(str(player.pk))
    with editing(tournament_id, now) as tournament:
        own = tournament.entrants.filter(player=player).select_related("entry").first()
        is_in = own is not None and own.left_at is None
        if own and is_in and (not token or (own.entry and own.entry.token == token)):
            tell_apart(tournament, player)  # They may have typed another name.
            return
        others = tournament.people().exclude(player=player)
        begun = tournament.rounds.count()
        if refusal := closed_door(tournament, begun, others.count()):
            raise TournamentError(refusal)
        if (own and own.removed) or not _is_welcome(tournament, player, now):
            raise TournamentError(Refusal.SHUT_OUT)
        own = own or Entrant(tournament=tournament, player=player, entered_at=now)
        if token:
            _join_pair(tournament, own, token, now)
        own.entry, own.left_at = own.entry or tournament.entries.create(), None
        own.save()
        tell_apart(tournament, player)
        if not begun:
            _start_if_overdue(tournament, now)


def _is_welcome(tournament: Tournament, player: Player, now: datetime) -> bool:
    blocks = Avoidance.objects.filter(player=tournament.organiser_id or 0, blocked=True)
    barred = blocks.filter(avoided=player).exists() or standing_of(player.pk, now).ban
    return tournament.is_open_to(player.pk) and not barred


def _join_pair(tournament: Tournament, own: Entrant, token: str, now: datetime) -> None:
    """Both may have entered already, each waiting for a partner."""
    pair, old = open_pair(tournament, token), own.entry
    if old and old.token == token:
        return
    if old and open_pair(tournament, old.token) is None:
        raise TournamentError(Refusal.PARTNERED)
    if pair is None:
        raise TournamentError(Refusal.DEAD_LINK)
    if old:
        rounds.take_out(own, now)
    own.entry = pair


def tell_apart(tournament: Tournament, player: Player) -> None:
    """Of two with one name, a guest gets a number: the later one, if both are guests."""
    others = Player.objects.filter(pk__in=tournament.entrants.values("player"))
    keys = {
        names.name_key(name): key
        for key, name in others.exclude(pk=player.pk).values_list("pk", "name")
    }
    if namesake := keys.get(names.name_key(player.name)):
        guest = player if player.is_guest else Player.objects.get(pk=namesake)
        if guest.is_guest:
            rooms.change_likeness(guest, name=names.numbered(guest.name, keys))


def _start_if_overdue(tournament: Tournament, now: datetime) -> None:
    """Its time came while too few had entered."""
    waits = tournament.starts_at and not (tournament.due_at or tournament.paused)
    if waits and rounds.has_enough(tournament, Field(tournament), begun=False):
        tournament.due_at = rounds.after_a_break(now)


def leave(tournament_id: int, player_id: int, now: datetime) -> None:
    with editing(tournament_id, now) as tournament:
        own = tournament.people().filter(player=player_id).first()
        if own and not tournament.ended_at:
            _take_out(tournament, own, Happening.LEFT, now)


def _take_out(tournament: Tournament, entrant: Entrant, why: Happening, now: datetime) -> None:
    """A bot plays out their round."""
    rounds.take_out(entrant, now)
    for room in open_rooms(tournament).filter(seats__player=entrant.player_id):
        rooms.unseat(room.code, entrant.player_id, now, why)


def open_rooms(tournament: Tournament) -> QuerySet[Room]:
    busy = Table.objects.filter(round__tournament=tournament, finished_at=None)
    return Room.objects.filter(pk__in=busy.values("room"), closed_at=None).order_by("pk")


def withdraw(player_id: int, now: datetime, *, for_good: bool) -> None:
    """They are banned, or gone. If it is `for_good`, what they organise goes on without them."""
    for key in involving(player_id).filter(ended_at=None).values_list("pk", flat=True):
        leave(key, player_id, now)
        with editing(key, now) as tournament:
            if for_good and tournament.organiser_id == player_id:
                go_on_alone(tournament, now)
    noticed = Tournament.objects.filter(organiser=player_id).exclude(notice="")
    noticed.update(notice="", revision=F("revision") + 1)


def go_on_alone(tournament: Tournament, now: datetime) -> None:
    """A pause ends. One that has not begun, and has no start time ahead, is called off."""
    last = tournament.last_round()
    if last is None and not (tournament.starts_at and tournament.starts_at > now):
        rounds.end(tournament, Close.LAPSED, now)
    elif not tournament.ended_at:
        _resume(tournament, last, now)


@contextmanager
def _organising(
    tournament_id: int, organiser_id: int, now: datetime, *, afterwards_too: bool = False
) -> Iterator[Tournament]:
    CHANGES.spend(str(organiser_id))
    with editing(tournament_id, now) as tournament:
        if tournament.organiser_id != organiser_id:
            raise TournamentError(Refusal.NOT_ORGANISER)
        if tournament.ending == Close.MODERATED or (tournament.ended_at and not afterwards_too):
            raise TournamentError(Refusal.ENDED)
        yield tournament


def start(tournament_id: int, organiser_id: int, number: int, now: datetime) -> None:
    """Round `number` begins now, if it has not. Naming it makes a second tap harmless."""
    with _organising(tournament_id, organiser_id, now) as tournament:
        last = tournament.last_round()
        if last and last.number >= number:
            return
        if number != (last.number + 1 if last else 1) or (last and not last.ended_at):
            raise TournamentError(Refusal.MOVED_ON)
        if not rounds.has_enough(tournament, rounds.eligible(tournament, now), begun=bool(last)):
            raise TournamentError(Refusal.TOO_FEW)
        tournament.paused, tournament.due_at = False, now


def set_pause(tournament_id: int, organiser_id: int, now: datetime, *, paused: bool) -> None:
    """A running round is played out, and the next waits."""
    with _organising(tournament_id, organiser_id, now) as tournament:
        last = tournament.last_round()
        if not paused:
            _resume(tournament, last, now)
            return
        tournament.paused = True
        if last is None or last.ended_at:
            tournament.due_at = None


def _resume(tournament: Tournament, last: Round | None, now: datetime) -> None:
    tournament.paused = False
    if tournament.due_at is None and (last or tournament.starts_at):
        planned = None if last else tournament.starts_at
        tournament.due_at = max(planned or now, rounds.after_a_break(now))


def add_time(tournament_id: int, organiser_id: int, number: int, now: datetime) -> None:
    with _organising(tournament_id, organiser_id, now) as tournament:
        running = tournament.rounds.filter(number=number, ended_at=None).exists()
        if not (running and tournament.due_at and tournament.due_at > now):
            raise TournamentError(Refusal.MOVED_ON)
        tournament.due_at += MORE_TIME
        if tournament.due_at > now + rounds.LONGEST_ROUND:
            raise TournamentError(Refusal.ENOUGH_TIME)
        _tell_tables(tournament)


def send_notice(tournament_id: int, organiser_id: int, text: str, now: datetime) -> None:
    """It stands until the next. An empty one takes it down."""
    with _organising(tournament_id, organiser_id, now, afterwards_too=True) as tournament:
        if text:
            _refuse_if_muted(organiser_id, now)
        tournament.notice, tournament.noticed_at = text, now
        _tell_tables(tournament)


def _tell_tables(tournament: Tournament) -> None:
    """They read it again once the edit is committed."""
    for code in open_rooms(tournament).values_list("code", flat=True):
        with suppress(RoomError), rooms.editing(code):
            pass


def set_removed(
    tournament_id: int, organiser_id: int, entrant_id: int, now: datetime, *, removed: bool
) -> Entrant:
    """They lose their seat and their line. If they are let back, they play from the next round."""
    with _organising(tournament_id, organiser_id, now) as tournament:
        entrant = tournament.entrants.filter(pk=entrant_id, player__deleted_at=None).first()
        if entrant is None:
            raise TournamentError(Refusal.MOVED_ON)
        if removed:
            entrant.removed = True
            _take_out(tournament, entrant, Happening.SHOWN_OUT, now)
        elif entrant.removed:
            if tournament.people().count() >= MOST_PEOPLE:
                raise TournamentError(Refusal.FULL)
            entrant.removed, entrant.left_at = False, None
            entrant.entry = entrant.entry or tournament.entries.create()
            entrant.save()
    return entrant


def end_early(tournament_id: int, organiser_id: int, now: datetime) -> None:
    with _organising(tournament_id, organiser_id, now) as tournament:
        rounds.end(tournament, Close.ORGANISER, now)


def close(tournament: Tournament, now: datetime) -> None:
    """For a moderator, in one that is being edited. Even one that has ended loses its podium."""
    ended_at = tournament.ended_at or now
    rounds.end(tournament, Close.MODERATED, now)
    tournament.ended_at, tournament.notice = ended_at, ""
    tournament.entries.update(place=None)
