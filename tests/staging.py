"""Puts a running server's game into a chosen position, by writing its log."""

from contextlib import contextmanager
from dataclasses import asdict
from datetime import timedelta

from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from games.play.models import Game, Hand, Move, Mover, Seat
from games.play.saving import save
from games.play.snapshots import lock_game
from games.rooms.models import Room, RoomSeat
from games.rules import replay


@contextmanager
def database_of(server, blocker):
    """Point this thread's queries at a server's database. `blocker` is django_db_blocker."""
    own = connection.settings_dict["NAME"]
    with blocker.unblock():
        connection.close()
        connection.settings_dict["NAME"] = server.data_dir / "murlan.sqlite3"
        try:
            yield
        finally:
            connection.close()
            connection.settings_dict["NAME"] = own


@transaction.atomic
def write_log(game_id, record):
    """Replace a running game's rules and log with those of an unfinished record.

    Seats beyond the record's are taken away, and their people watch.
    """
    assert replay(record).fault is None, replay(record).fault
    now = timezone.now()
    Hand.objects.filter(game=game_id).delete()
    Move.objects.filter(game=game_id).delete()
    Seat.objects.filter(game=game_id, number__gte=record.rules.seats).delete()
    RoomSeat.objects.filter(room__game=game_id, number__gte=record.rules.seats).delete()
    Room.objects.filter(game=game_id).update(revision=F("revision") + 1)
    seq = write_moves(game_id, record, now)
    Game.objects.filter(pk=game_id).update(
        rules=asdict(record.rules), seq=seq, revision=F("revision") + 1, turn_began_at=now
    )
    return save(lock_game(game_id), now)


def write_moves(game_id, record, began, thinking=timedelta(0)):
    """A record's hands and moves, as rows. Returns how many moves there are."""
    moves = []
    for number, hand in enumerate(record.hands, 1):
        deal = [[card.code for card in cards] for cards in hand.deal]
        dealt_at = began + len(moves) * thinking
        Hand.objects.create(game_id=game_id, number=number, deal=deal, dealt_at=dealt_at)
        moves += [(number, move) for move in hand.moves]
    Move.objects.bulk_create(
        Move(
            game_id=game_id,
            seq=seq,
            hand_number=number,
            seat=move.seat,
            action=move.action,
            cards=" ".join(card.code for card in move.cards),
            by=Mover.PLAYER,
            made_at=began + seq * thinking,
        )
        for seq, (number, move) in enumerate(moves, 1)
    )
    return len(moves)


def game_in(code):
    return Room.objects.get(code=code).game_id
