"""A site with a row in every table, someone in every role, and markup in all that people type."""

import json
import random
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from types import SimpleNamespace
from unittest import mock

from django.db import connection, transaction
from django.test import Client, override_settings
from django.urls import reverse
from django.utils import timezone

from accounts.handles import handle_of
from accounts.models import Follow, Player, Presence, Sanction, SharedBrowser, Strike, User
from accounts.players import note_login, player_of
from games.bots.greedy import greedy_move
from games.chat import audience
from games.chat import messages as chat
from games.clubs import api as clubs
from games.clubs import notebook, places
from games.clubs.models import Club, Member
from games.daily.attempts import room_of
from games.invitations.models import Invitation
from games.live.models import Server
from games.lobby import tables
from games.moderation import roles
from games.moderation.audit import Warrant
from games.moderation.models import Appeal, Report
from games.play import log
from games.play.attendance import set_attendance
from games.play.copying import position_in
from games.play.models import Attendance, Game
from games.rooms import api
from games.rooms.models import ChatMessage, Happening, Room, RoomGame
from games.rooms.snapshots import load_room
from games.tournaments.models import TableGame
from tests.daily import deals
from tests.guards.who_may import ROLES
from tests.ratings.tables import play, table
from tests.reviews.reviewed import blame_every_seat
from tests.rooms import buttons
from tests.tournaments.events import Event

PASSWORD = "a long password"
MARKUP = "\"'xss=1><xss>"
"""Unescaped, it makes an element in text and an attribute inside either kind of quotes."""
OVERRIDE = "\u202e"
TYPED = ("bio", "chat", "aside", "details", "reason", "appeal", "answer", "notice", "seat")
TYPED += ("club", "note", "tournament", "word")
# No form accepts these names. They are stored all the same, so that escaping is tested by itself.
NAMED = ("Guest", "Host", "Culprit", "Keeper")


def typed(label):
    return f"{MARKUP}{OVERRIDE}{label}"


@dataclass
class Person:
    player: Player | None
    client: Client

    def submit(self, route, *args, query="", **fields):
        response = self.client.post(reverse(route, args=args) + query, fields)
        assert response.status_code == 302 or "data-sent" in response.text, route
        return response


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def contents():
    """Every row of every table."""
    with connection.cursor() as cursor:
        tables = connection.introspection.table_names(cursor)
        return {name: cursor.execute(f'SELECT * FROM "{name}"').fetchall() for name in tables}


def build(veterans=(None, None)):
    """`world.table` is still waiting; `begin` starts its game.

    On a site that has games already, the player and the culprit may take over two `veterans`.
    """
    rng = random.Random(1)
    with mock.patch("secrets.token_hex", lambda size: rng.randbytes(size).hex()):
        world = _people(*veterans)
        _games(world)
        _daily(world)
        _rooms(world)
        _moderation(world)
        _club(world)
        _tournament(world)
    return world


def begin(world):
    api.start(world.table, world.player.player.pk, timezone.now())
    chat.say(world.table, world.spectator.player.pk, timezone.now(), text=typed("aside"))
    return load_room(world.table).game


def person(world, role):
    return getattr(world, role)


def member(name, veteran=None, **columns):
    user = User.objects.create_user(name, password=PASSWORD, **columns)
    if veteran:
        Player.objects.filter(pk=veteran.pk).update(user=user, name=name)
    client = Client()
    client.force_login(user)
    note_login(user, client.session)
    return Person(player_of(user), client)


def _people(player, culprit):
    world = SimpleNamespace(
        anonymous=Person(None, Client()),
        player=member(f"{MARKUP}Host", player),
        spectator=member("Shikues"),
        banned=member("Dritan"),
        moderator=member(f"{MARKUP}Keeper"),
        admin=member("Era"),
        culprit=member(f"{MARKUP}Culprit", culprit),
        outsider=member("Bora", email="bora@example.org"),
        guest=Person(None, Client()),
    )
    assert all(hasattr(world, role) for role in ROLES)
    User.objects.update(pending_email="claimed@example.org")
    world.guest.submit("choose_name", name="Mysafir")
    Player.objects.filter(name="Mysafir").update(name=f"{MARKUP}Guest")
    world.guest.player = Player.objects.get(name=f"{MARKUP}Guest")
    world.culprit.submit("account_settings", bio=f"{MARKUP}bio")
    warrant = Warrant(None, "To look after the site", timezone.now())
    roles.appoint(warrant, world.moderator.player.user)
    roles.appoint(warrant, world.admin.player.user, admin=True)
    for one in (world.player, world.spectator):
        Follow.objects.create(follower=one.player, followed=world.outsider.player)
    return world


def _games(world):
    four = [one.player for one in (world.player, world.culprit, world.banned, world.outsider)]
    world.ended = Game.objects.get(pk=play(table(*four, target=3)).id)
    now = timezone.now()
    blame_every_seat(world.ended)
    Strike.objects.create(player=world.culprit.player, game=world.ended.public_id, at=now)
    world.ended.chores.create(name="ratings", due_at=now + timedelta(days=1))
    record = log.export_record(world.ended)
    world.record = json.dumps(record)
    text = world.record.replace(json.dumps("Bora"), json.dumps(typed("seat")))
    world.anonymous.submit("import_game", record=text)
    world.imported = Game.objects.get(kind="imported")


def _daily(world):
    """The player and the culprit have finished today's. Yesterday's is dealt, to save time."""
    deals.wait_out_midnight()
    for one, choose in ((world.player, greedy_move), (world.culprit, deals.timid_move)):
        world.daily = deals.finish(one.player, choose)
        api.leave(room_of(world.daily).code, one.player.pk, timezone.now())
    deals.scored(None, 5, world.daily.day_id - timedelta(days=1))


def _rooms(world):
    now = timezone.now()
    host, guest = world.player.player, world.guest.player
    world.table = buttons.create_room(host, now, teams=False, offer=tables.new_offer().token)
    for sitter in (guest, world.banned.player):
        api.join(world.table, sitter, now)
    chat.say(world.table, world.culprit.player.pk, now, text=typed("chat"))
    world.message = ChatMessage.objects.latest("pk")
    Room.objects.get(code=world.table).note(Happening.HOST, host.pk, now)
    Server.objects.create(name="first", beat_at=now)
    world.waiting = buttons.create_room(world.culprit.player, now, teams=False)
    Presence.objects.create(player=world.admin.player, seen_at=timezone.now())
    world.invitation = Invitation.objects.create(
        room=Room.objects.get(code=world.waiting),
        sender=world.culprit.player,
        recipient=world.spectator.player,
        sent_at=now,
    )
    audience.watch(world.table, "socket", world.outsider.player.pk, now)
    for one in (world.spectator, world.moderator, world.admin):
        Room.objects.get(code=world.table).let_in(one.player.pk, now)
    audience.set_welcome(world.table, host.pk, world.outsider.player.pk, now, welcome=False)
    trial = tables.trial(world.outsider.player, position_in(world.ended, 1, 2, None), "easy")
    world.locked = api.open_table(trial, now)
    set_attendance(load_room(world.locked).game.id, world.outsider.player.pk, Attendance.LEFT, now)


def _moderation(world):
    culprit, submit = world.culprit.player, world.moderator.submit
    complaint = {"complaint": "insult", "details": typed("details")}
    world.player.submit("report", handle_of(culprit.pk), query=f"?room={world.table}", **complaint)
    world.report = Report.objects.latest("pk")
    world.outsider.submit("avoid", handle_of(culprit.pk), distance="mute")
    submit("moderation_lock", world.locked, reason=typed("reason"))
    submit("moderation_notice", world.table, text=typed("notice"), reason=typed("reason"))
    for _ in range(2):
        submit("moderation_warn", culprit.pk, reason=typed("reason"))
        world.culprit.submit("appeal", Sanction.objects.first().pk, text=typed("appeal"))
    refused, world.appeal = Appeal.objects.filter(decided_at=None).order_by("pk")
    submit("moderation_refuse", refused.pk, reason=typed("answer"))
    SharedBrowser.objects.create(guest=world.guest.player, account=culprit, at=timezone.now())
    world.ban = Sanction.objects.create(
        player=world.banned.player, kind="ban", reason=f"{MARKUP}reason", given_at=timezone.now()
    )


def _club(world):
    """The player owns it. The guest and the banned are in it, and have played there."""
    now, host = timezone.now(), world.player
    host.submit("clubs", name=typed("club"))
    world.club = club = Club.objects.latest("pk")
    host.submit("club_people", club.public_id, note=typed("note"))
    for one in (world.guest, world.banned, world.culprit, world.outsider):
        clubs.join(club.pk, club.token, one.player, now)
    lost = club.members.create(player=Player.objects.create(name="Humbur"))
    places.offer_place(club.members.get(player=host.player), lost.pk, now)
    world.lost = Member.objects.get(pk=lost.pk)
    notebook.enter(club, world.ended)
    RoomGame.objects.create(room=club.room, game=world.ended)
    report = {"query": f"?club={club.public_id}", "complaint": "name"}
    world.outsider.submit("report", handle_of(host.player.pk), **report)


@override_settings(MURLAN_PACE=0)
def _tournament(world):
    """The player organises it. Two other pairs are in the second of its three duplicate rounds.

    The culprit, the guest and the banned have entered since, and each waits for a partner.
    """
    host, plan = world.player, {"rounds": 3, "hands": 2, "pairs": True, "duplicate": True}
    event = Event(name=f"{MARKUP}tournament", organiser=host.player, **plan)
    world.tournament = tournament = event.start().play_round().start().stored
    world.tournament_table = event.tables()[0].room
    world.tournament_game = TableGame.objects.first().game
    for one in (world.culprit, world.guest):
        one.submit("tournament_enter", tournament.code)
    tournament.entrants.create(player=world.banned.player, entry=tournament.entries.create())
    world.single = event.entrant(world.culprit.player)
    host.submit("tournament_run", tournament.code, notice=typed("word"))
    report = {"query": f"?tournament={tournament.code}", "complaint": "name"}
    world.outsider.submit("report", handle_of(host.player.pk), **report)
