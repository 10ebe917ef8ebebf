"""What the commands that use the site's database share."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection, connections

from accounts.models import User
from accounts.names import name_key
from murlan_site import claims, keys, stores
from murlan_site.backups.versions import migrations_of
from murlan_site.claims import advisory
from murlan_site.claims.refusals import InUseError


@contextmanager
def failing_as(summary: str) -> Iterator[None]:
    """What a disk or a database refuses is the host's to mend: it gets a line, not a traceback."""
    try:
        yield
    except (OSError, DatabaseError, sqlite3.Error) as error:
        reason = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise CommandError(f"{summary}: {reason}.") from error


@contextmanager
def with_servers_stopped(advice: str) -> Iterator[None]:
    try:
        claim = claims.sole_use()
    except InUseError:
        raise CommandError(f"A server is using this database. {advice}") from None
    with claim:
        yield


@cache
def open_site() -> None:
    """Bring the database up to date, and claim it for this process to serve."""
    call_command("migrate", interactive=False, verbosity=0)
    with failing_as(f"Cannot open {stores.describe(connection)}"):
        claims.claim_for_serving()
        keys.verify()
    connections.close_all()


def require_database() -> None:
    """With a setting left out, a command would otherwise make an empty one and work on that."""
    if connection.vendor == "postgresql":
        advisory.connect().close()  # It says why, if the database cannot be reached.
    elif not Path(connection.settings_dict["NAME"]).exists():
        raise CommandError(
            f"There is no database at {connection.settings_dict['NAME']}. "
            "Check MURLAN_DATA_DIR and DATABASE_URL."
        )
    if not connection.introspection.table_names():
        raise CommandError(f"There is no site in {stores.describe(connection)}.")


def require_site() -> None:
    """The database is of this very version, and the secret key is its own."""
    require_database()
    if migrations_of(connection, "The database").pending:
        raise CommandError("The database is from an older version. Run `murlan migrate` first.")
    keys.verify()


def account_called(name: str) -> User:
    user = User.objects.filter(name_key=name_key(name)).first()
    if user is None:
        raise CommandError(f"No account is called {name}. Sign up on the site first.")
    # Names that look alike share a key, and powers must not go to a look-alike.
    if user.username.casefold() != name.casefold():
        raise CommandError(f"No account is called {name}. The nearest is {user.username}.")
    return user
