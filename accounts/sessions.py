"""Which sessions are logged in to an account, so that all of them can be ended at once."""

from typing import Final

from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.models import Session
from django.db import transaction
from django.dispatch import Signal

from accounts.models import Login, User

sessions_ended: Final = Signal()
"""Sent with their `keys` after the commit, for the sake of sockets that are still open."""


def note_login(user: User, session: SessionBase) -> None:
    if session.session_key is None:  # It was another account's, and has just been emptied.
        session.save()
    Login.objects.update_or_create(session_id=session.session_key, defaults={"user": user})


def end_sessions(user: User) -> None:
    keys = list(Login.objects.filter(user=user).values_list("session", flat=True))
    Session.objects.filter(pk__in=keys).delete()
    transaction.on_commit(lambda: sessions_ended.send(User, keys=keys))
