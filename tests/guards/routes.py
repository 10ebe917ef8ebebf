"""Asking for every route as everyone, each time from the same state."""

import re
from copy import deepcopy
from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple
from unittest import mock
from urllib.parse import urlencode

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.middleware import SessionMiddleware
from django.core import mail
from django.core.cache import cache
from django.db import connection
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from accounts import addresses
from accounts.admin_site import site
from accounts.handles import handle_of
from accounts.models import User
from games.rooms.models import Room
from murlan_site.middleware import RenewingSessionMiddleware
from tests.guards.who_may import ROLES
from tests.guards.world import PASSWORD, contents, person, undone

_TOKEN = "t" * 32
_FORM = "application/x-www-form-urlencoded"
_WRITE = re.compile(r"\s*(?!SELECT|SAVEPOINT|RELEASE|ROLLBACK)\w")
# A day's first request renews its session. That is the one write which no route answers for.
_NO_RENEWAL = mock.patch.object(
    RenewingSessionMiddleware, "process_response", SessionMiddleware.process_response
)


class Request(NamedTuple):
    row: str
    """Of the table in `who_may`."""
    path: str
    form: dict


@dataclass(frozen=True)
class Answer:
    row: str
    path: str
    role: str
    method: str
    status: int
    policy: str | None
    body: str
    html: str | None
    templates: list[str]
    writes: list[str]
    had_effect: bool

    def __str__(self):
        return f"{self.method} {self.path} as {self.role}"


def requests_to(world):
    """One for each route that the site has now."""
    known = _arguments_and_forms(world)
    for route in _routes(get_resolver()):
        if isinstance(route, URLResolver):
            assert route.namespace == "admin", f"The guards do not walk {route.namespace}"
            yield from _to_admin(route)
            continue
        assert route.name, f"The route {route.pattern} has no name"
        args, form = known.get(route.name, ((), {}))
        needed = route.pattern.regex.groups
        assert len(args) == needed, f"Give {route.name} arguments here, and a row in who_may.py"
        yield Request(route.name, reverse(route.name, args=args), form)


def _routes(resolver):
    for route in resolver.url_patterns:
        if isinstance(route, URLResolver) and not route.namespace:
            yield from _routes(route)
        else:
            yield route


def _arguments_and_forms(world):
    culprit, outsider = world.culprit.player, User.objects.get(username="Bora")
    handle, ended = handle_of(culprit.pk), [world.ended.public_id]
    sit, why = {"give_up": world.table}, {"reason": "Rude", "term": "day", "text": "Be kind"}
    why["name"] = "A club"
    acts = {
        "room notice lock close": [world.table],
        "unlock": [world.locked],
        "remove": [world.table, world.guest.player.pk],
        "delete": [world.message.pk],
        "person warn mute ban reset_name reset_bio reset_link": [culprit.pk],
        "lift": [world.appeal.sanction_id],
        "resolve dismiss": [world.report.pk],
        "grant refuse": [world.appeal.pk],
        "club rename_club clear_note close_club": [world.club.public_id],
        "tournament close_tournament": [world.tournament.code],
    }
    club, tournament = [world.club.public_id], [world.tournament.code]
    plain = ("", "_notebook", "_games", "_games_csv", "_standings_csv", "_leave")
    return {
        **{f"moderation_{act}": (args, why) for row, args in acts.items() for act in row.split()},
        **{f"club{page}": (club, {}) for page in plain},
        "clubs": ([], {"name": "Kafja"}),
        "found_club": ([world.table], {}),
        "club_link": ([world.club.token], {}),
        "club_claim": ([world.lost.claim], {}),
        "club_sit": (club, sit),
        "club_strike": (club + ended, {}),
        "club_people": (club, {"name": "Kafja"}),
        "club_member": ([*club, world.lost.pk], {"act": "remove"}),
        **{
            f"tournament{page}": (tournament, {})
            for page in ("", "_enter", "_leave", "_projector", "_csv")
        },
        "tournaments": ([], {"name": "Kupa"}),
        "tournament_game": ([world.tournament_game.public_id], {}),
        "tournament_partner": ([*tournament, world.single.entry.token], {}),
        "tournament_run": (tournament, {"notice": "Coffee"}),
        "tournament_people": (tournament, {"remove": world.single.pk}),
        "tournament_round": ([*tournament, 1], {}),
        "daily_day": ([world.daily.day_id - timedelta(days=1)], {}),
        "daily_play_day": ([world.daily.day_id - timedelta(days=1)], {}),
        "daily_game": ([world.daily.game.public_id], {}),
        "daily_compare": ([world.daily.public_id], {}),
        "lesson_step": (["bombs"], {}),
        "choose_language": ([], {"language": "sq"}),
        "quick_play": ([], sit),
        "practice": ([], sit),
        "create_room": ([], sit),
        "join_by_code": ([], sit | {"code": world.waiting}),
        "join": ([world.waiting], sit),
        "leave": ([world.table], {}),
        "room": ([world.table], {}),
        "invite": ([handle_of(outsider.player.pk)], {}),
        "invitees": ([world.table], {}),
        "invite_here": ([world.waiting, handle_of(outsider.player.pk)], {}),
        "accept_invitation": ([world.invitation.pk], {}),
        "decline_invitation": ([world.invitation.pk], {}),
        "choose_name": ([], {"name": "Tjetër"}),
        "replay": (ended, {}),
        "record": (ended, {}),
        "result_picture": (ended, {}),
        "review": ([world.imported.public_id], {}),
        "review_progress": (ended, {}),
        "review_puzzles": (ended, {}),
        "try_it": (ended, sit | {"hand": 1, "move": 2}),
        "import_game": ([], {"record": world.record}),
        "profile": ([culprit.name], {}),
        "follow": ([culprit.name], {}),
        "privacy_choices": ([], {"history_for": "nobody"}),
        "account_signup": ([], {"username": "Luan", "password1": PASSWORD}),
        "account_login": ([], {"login": "Bora", "password": PASSWORD}),
        "account_reset_password": ([], {"email": outsider.email}),
        "account_choose_password": (
            [outsider.pk, default_token_generator.make_token(outsider)],
            {"new_password": "another password"},
        ),
        "account_confirm_email": ([outsider.pk, addresses.tokens.make_token(outsider)], {}),
        "account_settings": ([], {"bio": "Hello"}),
        "account_preference": ([], {"name": "theme", "value": "dark"}),
        "account_change_password": ([], {"password": PASSWORD, "new_password": "another password"}),
        "account_email": ([], {"password": PASSWORD, "email": "new@example.org"}),
        "account_delete": ([], {"password": PASSWORD}),
        "report": ([handle], {"complaint": "spam"}),
        "avoid": ([handle], {"distance": "block"}),
        "acknowledge": ([], {"sanction": world.ban.pk}),
        "rename": ([], {"name": "Tjetri"}),
        "appeal": ([world.ban.pk], {"text": "Sorry"}),
    }


def _to_admin(resolver):
    values = {
        "app_label": "play",
        "content_type_id": ContentType.objects.get_for_model(Room).pk,
        "object_id": Room.objects.first().pk,
        "url": "elsewhere/",
    }
    rows = {
        f"{model._meta.app_label}/{model._meta.model_name}/": model.objects.order_by("pk").last()
        for model in site._registry
    }
    for entry in resolver.url_patterns:
        if isinstance(entry, URLResolver):
            prefix, row = str(entry.pattern), rows[str(entry.pattern)]
            paths = [prefix + _filled(one, {"object_id": row.pk}) for one in entry.url_patterns]
        else:
            paths = [_filled(entry, values)]
        for path in paths:
            yield Request("admin", f"/{resolver.pattern}{path}", {"post": "yes", "language": "it"})


def _filled(route, values):
    parameter = r"\(\?P<(\w+)>[^)]*\)|<\w+:(\w+)>"
    text = str(route.pattern).strip("^$")
    return re.sub(parameter, lambda found: str(values[found[1] or found[2]]), text)


class Asker:
    def __init__(self, world):
        self._world = world
        self._client = Client(enforce_csrf_checks=True)
        self._before = contents()

    def ask(self, request, role, method="GET", *, token=True, **headers):
        """Whatever the request changes is undone."""
        client = self._client
        client.cookies = deepcopy(person(self._world, role).client.cookies)
        client.cookies[settings.CSRF_COOKIE_NAME] = _TOKEN
        cache.clear()
        mail.outbox, writes = [], []

        def note(execute, sql, *rest):
            if _WRITE.match(sql):
                writes.append(sql)
            return execute(sql, *rest)

        with undone(), _NO_RENEWAL:
            with connection.execute_wrapper(note):
                if method == "GET":
                    response = client.get(request.path, **headers)
                else:
                    form = request.form | ({"csrfmiddlewaretoken": _TOKEN} if token else {})
                    response = client.post(request.path, urlencode(form), _FORM, **headers)
                content = b"".join(response)  # A stream runs its queries only when read.
                body = "" if response.get("Content-Type") == "image/png" else content.decode()
            changed = bool(writes) and contents() != self._before
        gave = response.streaming or settings.LANGUAGE_COOKIE_NAME in response.cookies
        return Answer(
            request.row,
            request.path,
            role,
            method,
            response.status_code,
            response.get("Content-Security-Policy"),
            body,
            body if "html" in response.get("Content-Type", "") else None,
            [template.name for template in response.templates],
            writes,
            had_effect=changed or gave or bool(mail.outbox),
        )

    def walk(self, requests):
        return [
            self.ask(request, role, method)
            for request in requests
            for role in ROLES
            for method in ("GET", "POST")
        ]
