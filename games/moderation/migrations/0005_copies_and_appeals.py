"""Reports copy the name and bio, and the log has appeals."""

from datetime import timedelta

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.utils import timezone

SECOND_TAP = timedelta(minutes=5)


def lift_twins(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """A form sent twice gave two bans or mutes, and a granted appeal lifted only one of them."""
    now, alias = timezone.now(), editor.connection.alias
    sanctions = apps.get_model("accounts", "Sanction").objects.using(alias)
    log = apps.get_model("moderation", "AuditEntry").objects.using(alias)
    running = sanctions.filter(models.Q(until=None) | models.Q(until__gt=now), lifted_at=None)
    for freed in sanctions.filter(kind__in=("ban", "mute"), appeal__granted=True):
        around = (freed.given_at - SECOND_TAP, freed.given_at + SECOND_TAP)
        alike = running.filter(player=freed.player_id, kind=freed.kind, reason=freed.reason)
        for twin in alike.filter(given_at__range=around):
            sanctions.filter(pk=twin.pk).update(lifted_at=now)
            log.create(
                at=now,
                act="lift",
                player_id=twin.player_id,
                player_name=twin.player.name,
                sanction_id=twin.pk,
                reason=f"The twin of #{freed.pk}, whose appeal was granted",
                detail=twin.kind,
            )


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0005_strikes"),
        ("moderation", "0004_no_truncating"),
    ]

    operations = [
        migrations.AddField(
            model_name="report",
            name="bio",
            field=models.CharField(blank=True, help_text="A copy.", max_length=200),
        ),
        migrations.AddField(
            model_name="report",
            name="name",
            field=models.CharField(blank=True, help_text="A copy.", max_length=20),
        ),
        migrations.AlterField(
            model_name="auditentry",
            name="act",
            field=models.CharField(
                choices=[
                    ("notice", "Notice sent"),
                    ("delete-message", "Message deleted"),
                    ("lock", "Room locked"),
                    ("unlock", "Room unlocked"),
                    ("close", "Room closed"),
                    ("remove", "Removed from a room"),
                    ("warning", "Warning"),
                    ("mute", "Muted in chat"),
                    ("ban", "Ban"),
                    ("name", "Name reset"),
                    ("bio", "Bio reset"),
                    ("lift", "Sanction lifted"),
                    ("resolve", "Report resolved"),
                    ("dismiss", "Report dismissed"),
                    ("appeal", "Appeal filed"),
                    ("grant", "Appeal granted"),
                    ("refuse", "Appeal refused"),
                    ("reset-link", "Password link issued"),
                    ("appoint", "Moderator appointed"),
                    ("appoint-admin", "Admin appointed"),
                    ("revoke", "Role revoked"),
                ],
                db_index=True,
                max_length=20,
            ),
        ),
        migrations.RunPython(lift_twins, migrations.RunPython.noop),
    ]
