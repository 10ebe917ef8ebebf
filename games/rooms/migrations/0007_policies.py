from django.db import migrations, models

from games.play.policies import kind_choices


class Migration(migrations.Migration):
    dependencies = [("accounts", "0005_strikes"), ("rooms", "0006_earlier_visits")]

    operations = [
        migrations.AddField(
            "room",
            "damaged",
            models.BooleanField(default=False, help_text="It or its game could not be read."),
        ),
        migrations.AddField(
            "room",
            "reveal_at",
            models.DateTimeField(null=True, blank=True, help_text="For its games."),
        ),
        migrations.AddField(
            "room",
            "seeds",
            models.JSONField(null=True, blank=True, help_text="Empty: the browsers'."),
        ),
        migrations.AlterField(
            "room", "kind", models.CharField(max_length=10, choices=kind_choices)
        ),
        migrations.AddField(
            "roomseat",
            "slot",
            models.CharField(max_length=10, blank=True, help_text="Of the room's policy."),
        ),
        migrations.AlterField(
            "roomseat",
            "player",
            models.ForeignKey(
                "accounts.player", models.CASCADE, null=True, blank=True, db_index=False
            ),
        ),
        migrations.AddConstraint(
            "roomseat",
            models.UniqueConstraint(fields=("player", "slot"), name="one_seat_in_a_slot"),
        ),
        migrations.RunSQL(
            "UPDATE rooms_roomseat SET slot = CASE WHEN room_id IN "
            "(SELECT id FROM rooms_room WHERE kind IN ('practice', 'trial')) "
            "THEN 'alone' ELSE 'company' END WHERE player_id IS NOT NULL",
            migrations.RunSQL.noop,
        ),
    ]
