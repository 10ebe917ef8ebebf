"""A removal from a room is a sanction, and a log-in on a guest's browser is noted."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0007_email_changed"),
    ]

    operations = [
        migrations.AddField(
            model_name="sanction",
            name="room_code",
            field=models.CharField(blank=True, help_text="Of a removal.", max_length=12),
        ),
        migrations.AlterField(
            model_name="sanction",
            name="kind",
            field=models.CharField(
                choices=[
                    ("warning", "Warning"),
                    ("mute", "Muted in chat"),
                    ("ban", "Ban"),
                    ("name", "Name reset"),
                    ("bio", "Bio reset"),
                    ("remove", "Removed from a room"),
                    ("cool-down", "Quick-play cool-down"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="sanction",
            name="seen_at",
            field=models.DateTimeField(blank=True, help_text="Or its appeal's answer.", null=True),
        ),
        migrations.CreateModel(
            name="SharedBrowser",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(help_text="The latest log-in.")),
                (
                    "account",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="accounts.player",
                    ),
                ),
                (
                    "guest",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="accounts.player",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("guest", "account"), name="shared_once")
                ],
            },
        ),
    ]
