"""Which player a request or a session is, and which sessions are an account's."""

from typing import Final

from django.contrib import auth
from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core.cache import cache
from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.models import Q
from django.dispatch import Signal
from django.http import HttpRequest
from django.utils import timezone

from accounts import locks, names
from accounts.limits import Limit, network_of
from accounts.models import Login, Player, User

NEW_GUESTS: Final = Limit("new-guests", most=600, seconds=3600)
_GUEST_KEY: Final = "guest"
sessions_ended: Final = Signal()
"""Sent with their `keys` after the commit, for the sake of sockets that are still open."""


def find_player(request: HttpRequest) -> Player | None:
    """The visitor's player, if they have one. Merely looking at a page never makes one."""
    if isinstance(request.user, User):
        return Player.objects.filter(user=request.user).first()
    return guest_of(request.session)


def is_visitor(request: HttpRequest, field: str) -> Q | None:
    """Finds the visitor's rows with no query for their player. None if they can have none."""
    if isinstance(request.user, User):
        return Q(**{f"{field}__user": request.user})
    guest_id = request.session.get(_GUEST_KEY)
    return Q(**{field: guest_id, f"{field}__user": None}) if guest_id else None


def require_player(request: HttpRequest, name: str = "") -> Player:
    """The visitor's player; a stranger becomes a guest, with this `name` if there is one."""
    if isinstance(request.user, User):
        return player_of(request.user)
    if guest := guest_of(request.session):
        return guest
    guest = _new_guest(request, name)
    if request.session.session_key:
        request.session.cycle_key()
    remember_guest(request.session, guest)
    return guest


@transaction.atomic
def _new_guest(request: HttpRequest, name: str) -> Player:
    # A double tap sends two requests before either has a session. They share the browser's CSRF
    # secret, so the second finds the first one's guest, and no ghost is left at the table.
    browser = request.META.get("CSRF_COOKIE")
    key = f"new-guest:{browser}"
    locks.take(locks.Lock.NEW_GUEST, browser)
    if browser and (guest := _guest(cache.get(key))):
        return guest
    NEW_GUESTS.spend(network_of(request.META.get("REMOTE_ADDR")))
    guest = Player.objects.create(name=name or names.friendly_name())
    cache.set(key, guest.pk, 10)
    return guest


def player_of(user: User) -> Player:
    return Player.objects.get_or_create(user=user, defaults={"name": user.username})[0]


def guest_of(session: SessionBase) -> Player | None:
    return _guest(session.get(_GUEST_KEY))


def _guest(guest_id: int | None) -> Player | None:
    return (
        Player.objects.filter(pk=guest_id, user=None, deleted_at=None).first() if guest_id else None
    )


def remember_guest(session: SessionBase, guest: Player) -> None:
    session[_GUEST_KEY] = guest.pk


def forget_guest(session: SessionBase) -> None:
    session.pop(_GUEST_KEY, None)


def player_in_session(session_key: str) -> Player | None:
    """The player behind a socket's session cookie, with the checks that a page would make."""
    request = HttpRequest()
    request.session = SessionStore(session_key)
    request.user = auth.get_user(request)
    return find_player(request)


def session_is_live(session_key: str) -> bool:
    # Every move asks this, and the ORM would take several times longer to build the statement.
    database = connections[DEFAULT_DB_ALIAS]
    with database.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM django_session WHERE session_key = %s AND expire_date > %s",
            [session_key, database.ops.adapt_datetimefield_value(timezone.now())],
        )
        return cursor.fetchone() is not None


def note_login(user: User, session: SessionBase) -> None:
    if session.session_key is None:  # It was another account's, and has just been emptied.
        session.save()
    Login.objects.update_or_create(session_id=session.session_key, defaults={"user": user})


def end_sessions(user: User) -> None:
    keys = list(Login.objects.filter(user=user).values_list("session", flat=True))
    Session.objects.filter(pk__in=keys).delete()
    transaction.on_commit(lambda: sessions_ended.send(User, keys=keys))
