"""Short games that are settled as the site settles them."""

from itertools import count

from accounts.models import User
from accounts.players import player_of
from games.play.deadlines import serve_deadline
from games.play.models import Mover
from games.play.moves import record_move
from games.ratings.models import Result
from games.rooms import opening, seating, starting
from games.rooms.finishing import finish
from games.rooms.models import Room
from games.rooms.snapshots import load_room
from tests.play.games import NOW, own_move

_numbers = count()


def member(name=None):
    return player_of(User.objects.create_user(name or f"Member{next(_numbers)}"))


def table(*players, opener=opening.quick_play, teams=True, target=7):
    """A running game with these people in the first seats; returns the room's code."""
    code = opener(players[0], NOW, teams=teams)
    Room.objects.filter(code=code).update(rules={"teams": teams, "target": target})
    for player in players[1:]:
        seating.join(code, player, NOW)
    starting.start(code, players[0].pk, NOW)
    return code


def play(code, until=lambda game: False, on_finish=finish):
    game = load_room(code).game
    while not (game.ending or until(game)):
        if game.waits_for_person:
            move, now = own_move(game), game.turn_began_at
            game = record_move(
                game.id, game.seq, move, by=Mover.PLAYER, now=now, on_finish=on_finish
            ).game
        else:
            game = serve_deadline(game.id, game.deadline, on_finish)
    return game


def result_of(player):
    return Result.objects.filter(player=player).latest("settlement")
