"""Rooms in a few words."""

from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from accounts.models import Player
from games.membership import retention
from games.rooms import api
from games.rooms.models import Room
from games.rooms.screens import render_door, render_stage, screen_for
from games.rooms.snapshots import load_room
from games.table.problems import RoomError
from tests.play.games import NOW, person, play_until
from tests.rooms import buttons
from tests.rules.strategies import PLAYERS


def waiting_room(people=4):
    """A private room's code and its people by seat; the first is the host."""
    players = [person(name) for name in PLAYERS[:people]]
    code = buttons.create_room(players[0], NOW, teams=False)
    for player in players[1:]:
        api.join(code, player, NOW)
    return code, players


def playing_room(people=4, **columns):
    code, players = waiting_room(people)
    Room.objects.filter(code=code).update(**columns)
    api.start(code, players[0].pk, NOW)
    return code, players


def finished_room(people=4):
    """After a game of one hand."""
    code, players = playing_room(people, rules={"target": 3})
    play_until(load_room(code).game)
    return code, players


def stage(code, player):
    """The room as this player sees it."""
    room = load_room(code)
    screen = screen_for(room, player and player.pk)
    return render_stage(screen, room, "http://testserver", "en") + render_door(screen, "en")


def benched(code):
    return [seat.name for seat in load_room(code).bench]


def gathering(*names, **rules):
    """A private room for games of one hand. From the fifth on, people are on its bench."""
    players = [person(name) for name in names]
    code = buttons.create_room(players[0], NOW, teams=False)
    Room.objects.filter(code=code).update(rules={"hands": 1, **rules})
    for player in players[1:]:
        api.join(code, player, NOW)
    return code, players


def names(code):
    return [seat and seat.name for seat in load_room(code).seats]


@contextmanager
def refused(problem, code):
    """The block is refused for this reason and leaves the room as it was."""
    before = load_room(code)
    with pytest.raises(RoomError) as raised:
        yield
    assert raised.value.problem is problem
    assert load_room(code) == before


def press(client, path, **fields):
    """Post a form that leads to a room; returns the room's code."""
    response = client.post(path, fields)
    assert response.status_code == 302, response.status_code
    return response.url.split("/")[2]


def guest_at(path, **fields):
    """A new browser posts a form. Returns the browser, its guest and the room's code."""
    client = Client()
    code = press(client, path, **fields)
    return client, Player.objects.latest("pk"), code


def playing_in_person(code):
    return [seat.name for seat in load_room(code).game.seats if seat.person_plays]


def clean_in(**time):
    retention.clean(timezone.now() + timedelta(**time))
