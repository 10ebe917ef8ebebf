"""Why a process may not use the database."""

from typing import Final

from django.core.management import CommandError

TAKEN: Final = (
    "Another Murlan process is using this database. Stop it first; or, to run several servers, "
    "set the same REDIS_URL for all of them."
)
OTHER_KEY: Final = (
    "A server with another secret key is using this database. "
    "Set the same MURLAN_SECRET_KEY for all of them."
)


class InUseError(CommandError):
    """Another process stands in the way."""
