"""People joining a game, leaving it, returning to it and changing their names in it."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Final

from django.db import transaction
from django.db.models import Exists, F, OuterRef

from accounts.models import Player
from games.play.lifecycle import DEFAULT_BOT, is_contest, new_seat
from games.play.log import seats_of
from games.play.models import Attendance, Game, Mover
from games.play.saving import save, write_seat
from games.play.snapshots import GameSnapshot, lock_game

PATIENCE: Final = timedelta(minutes=1)
"""With a move, at a table without a clock. Then the others may hand the seat to a bot."""
CROSSING: Final = timedelta(seconds=10)


@transaction.atomic
def set_attendance(
    game_id: int, player_id: int, attendance: Attendance, now: datetime
) -> GameSnapshot:
    """Nothing changes in a game that has ended, or for someone who holds no seat in it."""
    game = lock_game(game_id)
    number = game.seat_of(player_id)
    if game.ending or number is None or game.seats[number].attendance is attendance:
        return game
    if attendance is Attendance.AWAY and game.seats[number].attendance is Attendance.LEFT:
        return game
    return save(write_seat(game, number, attendance, now), now)


@transaction.atomic
def take_seat(game_id: int, number: int, player: Player, now: datetime) -> GameSnapshot:
    """Give a seat that has no owner to a latecomer, or back to the one who gave it up."""
    game, row = lock_game(game_id), Game.objects.get(pk=game_id)
    assert not game.seats[number].has_owner
    if game.seats[number].player_id == player.pk:
        return save(write_seat(game, number, Attendance.PRESENT, now), now)
    row.seats.filter(number=number).update(replaced=True)
    seat = new_seat(row, number, player)
    seat.joined_at, seat.after_seq = now, game.seq
    seat.save()
    refresh_seats(game_id)
    game = lock_game(game_id)
    return save(replace(game, turn_began_at=now) if game.state.turn == number else game, now)


@transaction.atomic
def start_clock_afresh(game_id: int, player_id: int, now: datetime) -> bool:
    """If it is their move. Not after leaving, which would be a way to hold a table up."""
    game = lock_game(game_id)
    number = game.seat_of(player_id)
    if game.ending or number is None or number != game.state.turn or game.was_absent(number):
        return False
    save(replace(game, turn_began_at=now), now)
    return True


@transaction.atomic
def wait_for_deal(game_id: int, player_id: int, now: datetime) -> bool:
    """A latecomer leaves this hand to the bot. Not once it has become theirs by a move."""
    game = lock_game(game_id)
    number = game.seat_of(player_id)
    if number is None:
        return False
    if game.is_new_to(number):
        game = set_attendance(game_id, player_id, Attendance.WAITING, now)
    return game.seats[number].attendance is Attendance.WAITING


@transaction.atomic
def withdraw(game_id: int, player_id: int, now: datetime) -> bool:
    """Their Leave crossed with the deal, so the seat is a bot's as if it had been from the start.

    Not once they have moved or had time to, or it would be a way out of any game.
    """
    game, row = lock_game(game_id), Game.objects.get(pk=game_id)
    number = game.seat_of(player_id)
    if number is None or game.ending or now - row.started_at > CROSSING:
        return False
    if game.seats[number].joined or row.moves.filter(seat=number, by=Mover.PLAYER).exists():
        return False
    level = next((seat.bot_level for seat in game.seats if seat.bot_level), DEFAULT_BOT)
    row.seats.filter(number=number).delete()
    new_seat(row, number, level).save()
    occupants = [seat.player or seat.bot_level for seat in seats_of(row)]
    row.rated = row.rated and is_contest(game.state.rules, occupants)
    row.revision += 1
    row.save(update_fields=["rated", "revision"])
    save(lock_game(game_id), now)
    return True


def refresh_seats(game_id: int) -> None:
    """Make every process read this game's seats again."""
    Game.objects.filter(pk=game_id).update(revision=F("revision") + 1)


def transfer_seats(guest: Player, heir: Player) -> None:
    """Give a guest's seats to the account that they logged in to, except where both played."""
    seats = guest.seats.exclude(Exists(heir.seats.filter(game=OuterRef("game"))))
    Game.objects.filter(pk__in=seats.values("game")).update(revision=F("revision") + 1)
    seats.update(player=heir)
