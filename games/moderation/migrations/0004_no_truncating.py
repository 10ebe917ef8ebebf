"""PostgreSQL's TRUNCATE passes by the triggers on rows. SQLite has no such statement."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def guard(_apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    if editor.connection.vendor == "postgresql":
        editor.execute(
            "CREATE TRIGGER audit_no_truncate BEFORE TRUNCATE ON moderation_auditentry "
            "FOR EACH STATEMENT EXECUTE FUNCTION audit_refuse()"
        )


def unguard(_apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    if editor.connection.vendor == "postgresql":
        editor.execute("DROP TRIGGER audit_no_truncate ON moderation_auditentry")


class Migration(migrations.Migration):
    dependencies = [("moderation", "0003_append_only")]

    operations = [migrations.RunPython(guard, unguard)]
