from django.apps.registry import Apps
from django.db import migrations, models

import games.play.models


def give_each_room_its_own_secret(apps: Apps, _editor: object) -> None:
    # A new column's default is computed once, for all rows.
    rooms = apps.get_model("rooms", "Room").objects
    for pk in list(rooms.filter(closed_at=None).values_list("pk", flat=True)):
        rooms.filter(pk=pk).update(secret=games.play.models.new_secret())


class Migration(migrations.Migration):
    dependencies = [
        ("rooms", "0002_bot_level"),
    ]

    operations = [
        migrations.CreateModel(
            name="SpentOffer",
            fields=[
                ("commitment", models.CharField(max_length=64, primary_key=True, serialize=False)),
            ],
        ),
        migrations.AddField(
            model_name="room",
            name="secret",
            field=models.CharField(
                default=games.play.models.new_secret, help_text="For the next game.", max_length=64
            ),
        ),
        migrations.AddField(
            model_name="roomseat",
            name="seed",
            field=models.CharField(blank=True, help_text="For the next game.", max_length=32),
        ),
        migrations.AlterField(
            model_name="room",
            name="kind",
            field=models.CharField(
                choices=[
                    ("quick", "quick"),
                    ("private", "private"),
                    ("practice", "practice"),
                    ("imported", "imported"),
                    ("trial", "trial"),
                ],
                max_length=10,
            ),
        ),
        migrations.RunPython(give_each_room_its_own_secret, migrations.RunPython.noop),
    ]
