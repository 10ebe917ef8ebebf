"""Games in which a seat changes hands, at a table of strangers without a room."""

from dataclasses import replace

from games.play import policies
from games.play.attendance import set_attendance, take_seat
from games.play.lifecycle import start_game
from games.play.models import Attendance
from games.rules import STANDARD
from tests.play.games import NOW, play_until, row


def begun_by(*people, hands=3, teams=True):
    rules = replace(STANDARD, hands=hands, teams=teams)
    return start_game(policies.QUICK, rules, [*people, *["medium"] * (4 - len(people))], 15, NOW)


def into_hand(game, number, moves=8):
    """By then every seat has moved in it."""
    return play_until(
        game, lambda game: game.state.hand_number == number and len(game.state.hand.moves) >= moves
    )


def sit(game, player, seat=1):
    return take_seat(game.id, seat, player, game.turn_began_at)


def go(game, player, how=Attendance.GONE):
    return set_attendance(game.id, player.pk, how, game.turn_began_at)


def changed_hands(*people):
    """An ended game, in whose second hand the last of these took seat 1 from a bot or a person."""
    *first, latecomer = people
    game = into_hand(begun_by(*first), 2)
    game = go(game, first[1]) if first[1:] else game
    return row(play_until(sit(game, latecomer)))
