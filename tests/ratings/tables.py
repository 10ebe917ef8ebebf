"""Short games that are settled as the site settles them."""

from itertools import count
from unittest import mock

from accounts.models import User
from accounts.players import player_of
from games.play import chores
from games.play.deadlines import serve_deadline
from games.play.models import Mover
from games.play.moves import record_move
from games.ratings.models import MonthlyGain, Pairing, Rating, Result, Rivalry, Settlement, Tally
from games.rooms import api
from games.rooms.models import Room
from games.rooms.snapshots import load_room
from tests.caching import cached_between_moves
from tests.play.games import NOW, own_move, row
from tests.rooms import buttons

_serial = count()


def member(name=None):
    return player_of(User.objects.create_user(name or f"Member{next(_serial)}"))


def table(*players, opener=buttons.quick_play, teams=True, target=7):
    """A running game with these people in the first seats; returns the room's code."""
    code = opener(players[0], NOW, teams=teams)
    Room.objects.filter(code=code).update(rules={"teams": teams, "target": target})
    for number, player in enumerate(players[1:], 1):
        api.join(code, player, NOW, number=number)
    if load_room(code).game is None:  # A full quick table starts by itself.
        api.start(code, players[0].pk, NOW)
    return code


@cached_between_moves()
def play(code, until=lambda game: False):
    game = load_room(code).game
    while not (game.ending or until(game)):
        if game.waits_for_person:
            move, now = own_move(game), game.turn_began_at
            game = record_move(game.id, game.seq, move, by=Mover.PLAYER, now=now).game
        else:
            game = serve_deadline(game.id, game.deadline)
    return game


def result_of(player):
    return Result.objects.filter(player=player).latest("settlement")


def play_unsettled(code):
    with mock.patch.object(chores, "follow_ending"):
        return row(play(code))


def numbers():
    """Everything that is counted, without the ids that a rebuild changes."""

    def rows(model, *order):
        return [
            {name: value for name, value in row.items() if name not in ("id", "settlement_id")}
            for row in model.objects.order_by(*order).values()
        ]

    return [
        rows(Settlement, "pk"),
        rows(Result, "settlement", "seat"),
        rows(Tally, "player", "seats", "rated"),
        rows(Pairing, "player", "other"),
        rows(Rating, "player", "teams"),
        rows(Rivalry, "player", "teams", "other"),
        rows(MonthlyGain, "player", "teams", "month"),
    ]
