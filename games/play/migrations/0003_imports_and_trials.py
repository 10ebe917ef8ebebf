import django.db.models.deletion
from django.db import migrations, models

import games.play.models


class Migration(migrations.Migration):
    dependencies = [
        ("play", "0002_left"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="has_proof",
            field=models.BooleanField(default=True, help_text="The deals follow from the secret."),
        ),
        migrations.AlterField(
            model_name="game",
            name="ending",
            field=models.CharField(
                blank=True,
                choices=[
                    ("won", "won"),
                    ("deserted", "deserted"),
                    ("idle", "idle"),
                    ("damaged", "damaged"),
                    ("unfinished", "unfinished"),
                    ("tried", "tried"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="game",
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
        migrations.AlterField(
            model_name="game",
            name="secret",
            field=models.TextField(default=games.play.models.new_secret),
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                (
                    "game",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="play.game",
                    ),
                ),
                ("hand", models.PositiveSmallIntegerField()),
                ("move", models.PositiveSmallIntegerField()),
                ("seat", models.PositiveSmallIntegerField()),
                (
                    "origin",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="play.game",
                    ),
                ),
            ],
        ),
    ]
