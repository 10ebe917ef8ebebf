"""What follows from the end of a room's game, inside the transaction that ends it."""

from games.play.snapshots import GameSnapshot
from games.ratings.settling import settle
from games.rooms.cooling import review_ended_game
from games.rooms.models import Room
from games.table.broadcast import announce


def finish(game: GameSnapshot) -> None:
    settle(game.id)
    review_ended_game(game.id)
    # The result screen shows the new ratings, which are read with the room.
    for code in Room.objects.filter(game=game.id).values_list("code", flat=True):
        announce(code)
