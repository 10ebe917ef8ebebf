"""Quick tables that are under way, and someone who presses Play."""

from games.live import presence
from games.rooms.models import Room
from games.rooms.snapshots import load_room
from tests.play.games import NOW, later, person
from tests.ratings.tables import table
from tests.rooms import buttons

SOON = later(seconds=20)


def running(*players, teams=True, target=21):
    """A quick table of its own, whatever others are running."""
    players = players or [person("Ana")]
    others = list(Room.objects.filter(locked=False).values_list("pk", flat=True))
    Room.objects.filter(pk__in=others).update(locked=True)
    code = table(*players, teams=teams, target=target)
    Room.objects.filter(pk__in=others).update(locked=False)
    for player in players:
        presence.connect(code, player.pk, NOW)
    return code


def press(player=None, now=SOON, **choices):
    return buttons.quick_play(player or person("Zana"), now, **{"teams": True, **choices})


def game_in(code):
    return load_room(code).game
