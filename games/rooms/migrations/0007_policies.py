import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0005_strikes"),
        ("rooms", "0006_earlier_visits"),
    ]

    operations = [
        migrations.AddField(
            model_name="room",
            name="damaged",
            field=models.BooleanField(default=False, help_text="It or its game could not be read."),
        ),
        migrations.AddField(
            model_name="room",
            name="reveal_at",
            field=models.DateTimeField(blank=True, help_text="For its games.", null=True),
        ),
        migrations.AddField(
            model_name="room",
            name="seeds",
            field=models.JSONField(blank=True, help_text="Empty: the browsers'.", null=True),
        ),
        migrations.AddField(
            model_name="roomseat",
            name="slot",
            field=models.CharField(blank=True, help_text="Of the room's policy.", max_length=10),
        ),
        migrations.AlterField(
            model_name="room",
            name="kind",
            field=models.CharField(max_length=10),
        ),
        migrations.AlterField(
            model_name="roomseat",
            name="player",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                to="accounts.player",
            ),
        ),
        migrations.AddConstraint(
            model_name="roomseat",
            constraint=models.UniqueConstraint(
                fields=("player", "slot"), name="one_seat_in_a_slot"
            ),
        ),
    ]
