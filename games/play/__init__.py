"""Stored games: their seats, hands and move logs, and the one path that a move takes."""

from typing import Final

from django.db import InterfaceError, InternalError, OperationalError

OUTAGES: Final = (OperationalError, InterfaceError, InternalError)
"""The database is away, full or read-only. No row is to blame, so nothing is set aside."""
