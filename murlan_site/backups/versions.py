"""Which migrations a database has had."""

from django.core.management import CommandError
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.loader import MigrationLoader


def applied_to(database: BaseDatabaseWrapper, name: str) -> list[tuple[str, str]]:
    """In an order in which they can be applied. One that this version lacks is refused."""
    loader = MigrationLoader(database)
    applied = loader.applied_migrations or {}
    if applied.keys() - loader.disk_migrations.keys():
        raise CommandError(f"{name} is from a newer version of Murlan. Upgrade first.")
    graph = loader.graph
    plan = dict.fromkeys(step for leaf in graph.leaf_nodes() for step in graph.forwards_plan(leaf))
    return [step for step in plan if step in applied]
