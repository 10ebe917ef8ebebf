"""Filing a report, with its room, its position in a game and copies of the chat, name and bio."""

from datetime import datetime, timedelta
from typing import Any, Final, NamedTuple

from django.core import signing
from django.db import transaction
from django.db.models import Count, Q

from accounts import locks
from accounts.limits import Limit
from accounts.models import Player
from games.clubs.models import Club, memberships
from games.moderation.models import Report
from games.play.models import Game
from games.rooms.models import ChatMessage, Room, RoomSeat
from games.tournaments.api import find_tournament
from games.tournaments.models import Close, Tournament

LINES: Final = 50
OWN_LINES: Final = 20
"""Of the reported player, however much has been said since."""
LOOKED_BACK: Final = 200
"""Of the reporter's games and messages, for where they last met."""
_PARTING_WORDS: Final = timedelta(minutes=10)
_SEAL_LASTS: Final = timedelta(hours=2)
REPORTS: Final = Limit("reports", most=10, seconds=3600)
REPORTS_FROM_A_NETWORK: Final = Limit("reports-from", most=120, seconds=3600)


class Setting(NamedTuple):
    """Where the reported player was met."""

    room_id: int | None = None
    game_id: int | None = None
    hand: int | None = None
    move: int | None = None
    club_id: int | None = None
    tournament_id: int | None = None


class Sighting(NamedTuple):
    """What the reporter saw as the form opened. All of it can change while they type."""

    setting: Setting
    name: str
    bio: str
    club_name: str = ""
    club_note: str = ""
    tournament_name: str = ""
    tournament_notice: str = ""

    @classmethod
    def of(cls, player: Player, setting: Setting) -> "Sighting":
        seen = cls(setting, player.name, player.user.bio if player.user else "")
        if club := _club_of(setting):
            return seen._replace(club_name=club.name, club_note=club.note)
        if held := _tournament_of(setting):
            return seen._replace(tournament_name=held.name, tournament_notice=held.notice)
        return seen


def _club_of(setting: Setting) -> Club | None:
    return Club.objects.filter(pk=setting.club_id).first() if setting.club_id else None


def _tournament_of(setting: Setting) -> Tournament | None:
    key = setting.tournament_id
    return Tournament.objects.filter(pk=key).first() if key else None


def in_club(player: Player, reporter: Player, public_id: str) -> Setting | None:
    """Only its own people see a club, so only they can report what is written there."""
    own = memberships().filter(player=reporter, club__public_id=public_id)
    club_id = own.filter(club__members__player=player).values_list("club", flat=True).first()
    return Setting(club_id=club_id) if club_id else None


def in_tournament(
    player: Player, reporter: Player | None, code: str, address: str | None
) -> Setting | None:
    """Whoever can open a tournament can report its organiser for what is written there."""
    found = find_tournament(code, address, reporter.pk if reporter else None)
    if found is None or found.ending == Close.MODERATED or found.organiser_id != player.pk:
        return None
    return Setting(tournament_id=found.pk)


def at_table(player: Player, code: str) -> Setting | None:
    """The room as it stands; None if the player has had no part in it."""
    room = Room.objects.select_related("game").get(code=code)
    took_part = (
        room.seats.filter(player=player).exists()
        or room.messages.filter(player=player).exists()
        or room.visits.filter(player=player).exists()
        or room.removals.filter(player=player).exists()
        or (room.game is not None and room.game.seats.filter(player=player).exists())
    )
    if not took_part:
        return None
    return Setting(room.pk, room.game.pk, *_position(room.game)) if room.game else Setting(room.pk)


def in_game(player: Player, public_id: str, hand: int | None, move: int | None) -> Setting | None:
    game = Game.objects.filter(public_id=public_id, seats__player=player).first()
    return Setting(_room_of(game), game.pk, *_position(game, hand, move)) if game else None


def last_shared(player: Player, reporter: Player) -> Setting:
    """The latest game of the two, or a room where they have been together since."""
    seat = RoomSeat.objects.filter(player=player, room__seats__player=reporter).first()
    if seat and (setting := at_table(player, seat.room.code)):
        return setting
    played = reporter.seats.order_by("-game").values("game")[:LOOKED_BACK]
    shared = Game.objects.filter(pk__in=played, seats__player=player)
    game = shared.order_by("-started_at", "-pk").first()
    spoke = ChatMessage.objects.filter(player=reporter).order_by("-pk")[:LOOKED_BACK]
    seated = RoomSeat.objects.filter(player=reporter)
    rooms = {room for own in (spoke, seated) for room in own.values_list("room", flat=True)}
    heard = ChatMessage.objects.filter(room__in=rooms, player=player).last()
    room_id = _room_of(game) if game else None
    if heard and (game is None or (heard.sent_at > game.started_at and heard.room_id != room_id)):
        return Setting(heard.room_id)
    return Setting(room_id, game.pk, *_position(game)) if game else Setting()


def seal(sighting: Sighting, player: Player) -> str:
    return signing.dumps(sighting, salt=f"sighting:{player.pk}")


def unseal(sealed: str, player: Player) -> Sighting | None:
    try:
        setting, *words = signing.loads(sealed, salt=f"sighting:{player.pk}", max_age=_SEAL_LASTS)
    except signing.BadSignature:
        return None
    return Sighting(Setting(*setting), *words)


def copy_chat(setting: Setting, player: Player) -> list[dict[str, Any]]:
    said = ChatMessage.objects.filter(room=setting.room_id).select_related("player").order_by("-pk")
    # While a room still shows a game's result, all that is said there is about that game.
    game = Game.objects.filter(pk=setting.game_id, room=None).first() if setting.game_id else None
    if game and game.ended_at:
        said = said.filter(sent_at__lte=game.ended_at + _PARTING_WORDS)
    lines = {*said[:LINES], *said.filter(player=player)[:OWN_LINES]}
    return [
        {
            "player": line.player_id,
            "name": line.player.name if line.player else "",
            "phrase": line.phrase,
            "text": line.text,
            "sent_at": line.sent_at.isoformat(),
        }
        for line in sorted(lines, key=lambda line: line.pk)
    ]


def _position(game: Game, hand: int | None = None, move: int | None = None) -> tuple[int, int]:
    """The nearest position that the log has; without a hand, its last."""
    hands = game.hands.count()
    if hand is None or hand > hands:
        hand, move = hands, None
    hand = max(hand, 1)
    moves = game.moves.filter(hand_number=hand).count()
    return hand, moves if move is None else min(move, moves)


def _room_of(game: Game) -> int | None:
    """A room knows only its latest game, so an earlier one's is where its players were talking."""
    if room := Room.objects.filter(game=game).first():
        return room.pk
    if game.ended_at is None:
        return None
    said = ChatMessage.objects.filter(
        player__seats__game=game,
        room__kind=game.kind,
        aside_in=None,
        sent_at__range=(game.started_at, game.ended_at + _PARTING_WORDS),
    )
    during = Count("pk", filter=Q(sent_at__lte=game.ended_at))
    rooms = said.values("room").annotate(during=during).order_by("-during", "room")
    return rooms.values_list("room", flat=True).first()


@transaction.atomic
def file_report(
    reporter: Player, player: Player, complaint: str, details: str, seen: Sighting, now: datetime
) -> Report:
    """A report is never rewritten. One that adds nothing to an open one is that one."""
    # The lock makes a double tap one report.
    locks.take(locks.Lock.REPORTS, reporter.pk)
    setting, chat = seen.setting, copy_chat(seen.setting, player)
    told = {
        "reporter": reporter,
        "player": player,
        "complaint": complaint,
        "details": details,
        "name": seen.name,
        "bio": seen.bio,
        "room_id": setting.room_id,
        "game_id": setting.game_id,
        "club": _club_of(setting),
        "club_name": seen.club_name,
        "club_note": seen.club_note,
        "tournament": _tournament_of(setting),
        "tournament_name": seen.tournament_name,
        "tournament_notice": seen.tournament_notice,
    }
    for earlier in Report.objects.filter(**told, closed_at=None):
        if all(line in earlier.chat for line in chat if line["player"] == player.pk):
            return earlier
    return Report.objects.create(
        **told, chat=chat, hand=setting.hand, move=setting.move, created_at=now
    )
