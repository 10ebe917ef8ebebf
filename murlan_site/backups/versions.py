"""Which migrations a database has had."""

from typing import NamedTuple

from django.core.management import CommandError
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.loader import MigrationLoader


class Migrations(NamedTuple):
    """Each in an order in which they can be applied."""

    applied: list[tuple[str, str]]
    pending: list[tuple[str, str]]


def migrations_of(database: BaseDatabaseWrapper, name: str) -> Migrations:
    """A database that has had one which this version lacks is refused."""
    loader = MigrationLoader(database)
    applied = loader.applied_migrations or {}
    if applied.keys() - loader.disk_migrations.keys():
        raise CommandError(f"{name} is from a newer version of Murlan. Upgrade first.")
    graph = loader.graph
    plan = dict.fromkeys(step for leaf in graph.leaf_nodes() for step in graph.forwards_plan(leaf))
    return Migrations(
        [step for step in plan if step in applied], [step for step in plan if step not in applied]
    )
