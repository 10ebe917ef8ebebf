"""The secret key signs every session, so with any other key every guest would lose their games."""

from typing import Final

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core import signing
from django.core.management import CommandError
from django.db import connection
from django.db.models import Model

from accounts.models import Player, User
from murlan_site import data_folder, environment

_SESSIONS_TRIED: Final = 20
_WAY_ON: Final = (
    "To go on without it, run `murlan accept_new_key`: "
    "everyone is logged out, and guests lose their games."
)


def has_rows(*models: type[Model]) -> bool:
    """In a database of any version, or an empty one."""
    tables = connection.introspection.table_names()
    return any(m._meta.db_table in tables and m._default_manager.exists() for m in models)


def is_missing() -> bool:
    return not (environment.chosen_key() or data_folder.read_key(settings.DATA_DIR))


def establish() -> None:
    """Keep the key that a new site has started with. The caller has its turn to prepare."""
    if is_missing():
        _refuse_if_lost()
        data_folder.write_key(settings.DATA_DIR, settings.SECRET_KEY)
    # A server that started at the same moment may have been the one to write it.
    settings.SECRET_KEY = environment.secret_key(settings.DATA_DIR)


def verify() -> None:
    """Refuse any key but the one that the database's people have been using."""
    if is_missing():
        _refuse_if_lost()
    elif not _opens_sessions():
        chosen = environment.chosen_key()
        source = "MURLAN_SECRET_KEY" if chosen else settings.DATA_DIR / data_folder.KEY
        raise CommandError(
            f"The secret key in {source} is not the one that this database was used with. "
            f"Put the right key there. {_WAY_ON}"
        )


def _refuse_if_lost() -> None:
    if has_rows(Player, User):
        raise CommandError(
            f"The secret key, {settings.DATA_DIR / data_folder.KEY}, is missing or empty, and the "
            "database has players. Put the file back (every backup holds it), or set "
            f"MURLAN_SECRET_KEY to its text. {_WAY_ON}"
        )


def _opens_sessions() -> bool:
    if not has_rows(Session):
        return True
    signer = signing.TimestampSigner(salt=SessionStore().key_salt)
    newest = Session.objects.order_by("-expire_date").values_list("session_data", flat=True)
    for signed in newest[:_SESSIONS_TRIED]:
        try:
            signer.unsign(signed)
        except signing.BadSignature:
            continue
        return True
    return False


def is_lost() -> bool:
    return is_missing() or not _opens_sessions()


def start_afresh() -> None:
    """End every session, and go on with the key at hand, or a new one if that is too short."""
    if has_rows(Session):
        Session.objects.all().delete()
    kept = data_folder.read_key(settings.DATA_DIR)
    if not environment.chosen_key() and len(kept) < environment.SHORTEST_KEY:
        data_folder.write_key(settings.DATA_DIR, environment.new_key())
