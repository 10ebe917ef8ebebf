"""The home page's buttons, pressed without a browser."""

from games.live import presence
from games.lobby.tables import Press
from games.rooms import api


def quick_play(player, now, **choices):
    """Their page then loads."""
    code = Press(player, now, **choices).quick_play()
    presence.connect(code, player.pk, now)
    return code


def practise(player, now, **choices):
    return Press(player, now, **choices).practise()


def create_room(player, now, **choices):
    return Press(player, now, **choices).create_room()


def room_of(player):
    """For someone who has one seat at most."""
    (room,) = api.rooms_of(player) or [None]
    return room


def give_up(player, now, code):
    """Leave a seat for good, as one does: by sitting down elsewhere."""
    api.leave(create_room(player, now, teams=True, give_up=code), player.pk, now)
