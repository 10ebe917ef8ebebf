from django.db import migrations, models

from games.play.policies import kind_choices


class Migration(migrations.Migration):
    dependencies = [("play", "0004_moderated")]

    operations = [
        # Games that exist keep the version that they began under.
        migrations.AddField("game", "ratings_version", models.PositiveSmallIntegerField(default=1)),
        migrations.AlterField(
            "game", "ratings_version", models.PositiveSmallIntegerField(default=2)
        ),
        migrations.AddField(
            "game",
            "reveal_at",
            models.DateTimeField(null=True, blank=True, help_text="Empty: as it ends."),
        ),
        migrations.AlterField(
            "game", "kind", models.CharField(max_length=10, choices=kind_choices)
        ),
        migrations.CreateModel(
            "Chore",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=40)),
                ("due_at", models.DateTimeField(db_index=True)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("game", models.ForeignKey("play.game", models.CASCADE, related_name="chores")),
            ],
        ),
    ]
